use super::{Export, NamedBudget};
use crate::table::TableBackend;
use crate::{Backend, Cpu, Error, Fog};

/// Ticks a fog on the backend and the threads that a budget names. The fog itself obeys the budget's other levers.
pub struct Driver {
    backend: Box<dyn Backend + Send + Sync>,
    /// Without it, rayon's own pool serves.
    threads: Option<rayon::ThreadPool>,
}

impl Driver {
    /// For a budget on the table it takes the tables out of the export, since they are large.
    pub fn new(export: &mut Export, budget: &NamedBudget) -> Result<Self, Error> {
        let backend: Box<dyn Backend + Send + Sync> = if budget.uses_table() {
            let tables = std::mem::take(&mut export.tables);
            Box::new(TableBackend::new(Export { tables, ..export.clone() })?)
        } else {
            Box::new(Cpu::default())
        };
        Ok(Self { backend, threads: (budget.threads > 0).then(|| budget.thread_pool()).transpose()? })
    }

    pub fn tick(&mut self, fog: &mut Fog) -> Result<(), Error> {
        match &self.threads {
            Some(threads) => threads.install(|| fog.tick(&mut *self.backend)),
            None => fog.tick(&mut *self.backend),
        }
    }
}
