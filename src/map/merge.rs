//! Joining two people's edits of one map.

use super::{Catalog, Grid, Map, Sample};

impl Map {
    /// With the edits that each has made to `base`. `None` if both changed a cell, an object or a list differently.
    pub fn merged(&self, theirs: &Self, base: &Self) -> Option<Self> {
        // Under other settings a cell is another place or height.
        if self.settings != base.settings || theirs.settings != base.settings {
            return None;
        }
        let mut objects = self.objects.clone();
        for id in theirs.changed_objects(base) {
            match either([base, self, theirs].map(|map| map.objects.get(&id)))? {
                Some(object) => objects.insert(id, object.clone()),
                None => objects.remove(&id),
            };
        }
        macro_rules! catalog {
            ($($part:ident),+) => {
                Catalog { $($part: either([base, self, theirs].map(|map| &map.catalog.$part))?.clone()),+ }
            };
        }
        let catalog = catalog!(
            materials,
            layers,
            teams,
            types,
            checks,
            presets,
            reference,
            crowd,
            heat,
            tracks,
            export,
            ground_picture,
            sources
        );
        let merged = Self {
            settings: base.settings,
            catalog: catalog.into(),
            objects,
            ground: merged_grid([base, self, theirs].map(|map| &map.ground))?,
            obstacles: merged_grid([base, self, theirs].map(|map| &map.obstacles))?,
            imported: either([base, self, theirs].map(|map| &map.imported))?.clone(),
        };
        merged.validate().is_ok().then_some(merged)
    }
}

/// The one that changed, unless both did and differ.
fn either<T: PartialEq>([base, mine, theirs]: [T; 3]) -> Option<T> {
    if mine == base { Some(theirs) } else { (theirs == base || theirs == mine).then_some(mine) }
}

fn merged_grid<T: Sample>([base, mine, theirs]: [&Grid<T>; 3]) -> Option<Grid<T>> {
    let mut merged = mine.clone();
    for rect in theirs.changes_since(base) {
        let values = [base, mine, theirs].map(|grid| grid.read(rect));
        let cells = (0..rect.area()).map(|index| either(values.each_ref().map(|values| values[index])));
        merged.write(rect, &cells.collect::<Option<Vec<T>>>()?);
    }
    Some(merged)
}
