use super::Lookup;
use crate::export::{Export, Level};
use crate::{Backend, Budget, CellRect, Cpu, Error, Mask, Revealer, Terrain};

/// Reads sight from an export's tables, and computes on the CPU what they cannot say: that of other revealers, that on
/// a coarse grid, and that near any cell which is not as it was baked.
#[derive(Debug)]
pub struct TableBackend {
    lookup: Lookup<'static>,
    cpu: Cpu,
    baked: Terrain,
    /// Between them they hold every cell whose sight a change may affect.
    changed: Vec<CellRect>,
    lookups: u64,
}

impl TableBackend {
    pub fn new(export: Export) -> Result<Self, Error> {
        let baked = Level::without_units(&export, Budget::default())?.fog.terrain().clone();
        Ok(Self { lookup: Lookup::owning(export), cpu: Cpu::default(), baked, changed: Vec::new(), lookups: 0 })
    }

    /// How many masks the tables have given so far.
    pub fn lookups(&self) -> u64 {
        self.lookups
    }

    /// The tables, their inflated blocks, and the terrain that they are of.
    pub fn bytes(&self) -> usize {
        let terrain = &self.baked;
        self.lookup.bytes() + size_of_val(terrain.ground()) + terrain.obstacles().len() + size_of_val(terrain.patches())
    }
}

impl Backend for TableBackend {
    fn masks(&mut self, terrain: &Terrain, revealers: &[Revealer]) -> Vec<Mask> {
        let map = terrain.rect();
        let look_up = |revealer: &Revealer| {
            let is_as_baked =
                map == self.baked.rect() && !self.changed.iter().any(|rect| rect.overlaps(revealer.window(map)));
            is_as_baked.then(|| self.lookup.mask(revealer).ok())?
        };
        let found: Vec<Option<Mask>> = revealers.iter().map(look_up).collect();
        let others: Vec<Revealer> =
            revealers.iter().zip(&found).filter(|(_, mask)| mask.is_none()).map(|(other, _)| *other).collect();
        self.lookups += (revealers.len() - others.len()) as u64;
        let mut computed = self.cpu.masks(terrain, &others).into_iter();
        found.into_iter().filter_map(|mask| mask.or_else(|| computed.next())).collect()
    }

    fn terrain_changed(&mut self, terrain: &Terrain, changed: CellRect) {
        self.cpu.terrain_changed(terrain, changed);
        let baked = &self.baked;
        if terrain.rect() == baked.rect() {
            let differs = |cell| {
                (terrain.ground_at(cell), terrain.obstacle_at(cell)) != (baked.ground_at(cell), baked.obstacle_at(cell))
            };
            self.changed.retain(|&rect| rect.union(changed) != changed);
            self.changed.push(changed);
            self.changed.retain(|rect| !rect.overlaps(changed) || rect.cells().any(differs));
        }
    }
}
