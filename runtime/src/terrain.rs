use crate::patches::Patches;
use crate::{Cell, CellRect, Error, Mask, limits, require};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Does not exist for sight: water, a fence, or no obstacle at all.
    #[default]
    Clear,
    /// Hides what is in it from revealers outside its patch.
    Brush,
    Solid,
}

/// What the sight rule knows of an obstacle.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Material {
    pub kind: Kind,
    /// Height steps above the cell's ground; 0 is unlimited.
    pub height: u16,
    /// From 1 to 30.
    pub layer: u8,
}

impl Material {
    pub fn validate(&self, id: u8) -> Result<(), Error> {
        require!(id != 0, "material id 0 is kept for cells without an obstacle");
        require!(
            (1..=limits::MAX_LAYER).contains(&self.layer),
            "material {id} is on layer {}, but layers run from 1 to {}",
            self.layer,
            limits::MAX_LAYER
        );
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    LineOfSight,
    Levels { level_height: NonZeroU16 },
}

impl Rule {
    /// The lowest ground whose level is above that of `ground`. Under line of sight no ground reaches it.
    pub fn next_level_above(self, ground: u16) -> i32 {
        match self {
            Self::LineOfSight => i32::MAX,
            Self::Levels { level_height } => {
                let height = i32::from(level_height.get());
                ((i32::from(ground) + height / 2) / height + 1) * height - height / 2
            }
        }
    }
}

/// Everything that blocks sight. Grids are row-major from the north-west.
#[derive(Debug, Clone)]
pub struct Terrain {
    rect: CellRect,
    rule: Rule,
    materials: Box<[Material; 256]>,
    ground: Vec<u16>,
    obstacles: Vec<u8>,
    patches: Patches,
}

impl Terrain {
    /// `materials` pairs each id that `obstacles` uses with its material.
    pub fn new(
        columns: u32,
        rows: u32,
        rule: Rule,
        materials: &[(u8, Material)],
        ground: Vec<u16>,
        obstacles: Vec<u8>,
    ) -> Result<Self, Error> {
        limits::check_size(columns.into(), rows.into())?;
        limits::check_count("materials", materials.len(), limits::MAX_MATERIALS)?;
        let rect = CellRect::of_size(columns, rows);
        for (name, length) in [("ground", ground.len()), ("obstacles", obstacles.len())] {
            require!(
                length == rect.area(),
                "{name} has {length} cells, but a {columns} x {rows} map has {}",
                rect.area()
            );
        }
        let mut table = Box::new([Material::default(); 256]);
        let mut defined = [false; 256];
        for &(id, material) in materials {
            material.validate(id)?;
            require!(!defined[usize::from(id)], "two materials have the id {id}");
            defined[usize::from(id)] = true;
            table[usize::from(id)] = material;
        }
        defined[0] = true;
        if let Some(id) = obstacles.iter().find(|&&id| !defined[usize::from(id)]) {
            return Err(Error(format!("obstacles uses material {id}, which is not among the materials")));
        }
        let mut patches = Patches::new(rect);
        patches.relabel(rect, &obstacles, &table);
        Ok(Self { rect, rule, materials: table, ground, obstacles, patches })
    }

    pub fn rect(&self) -> CellRect {
        self.rect
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// By id. Ids that were never defined are clear.
    pub fn materials(&self) -> &[Material; 256] {
        &self.materials
    }

    pub fn ground(&self) -> &[u16] {
        &self.ground
    }

    pub fn obstacles(&self) -> &[u8] {
        &self.obstacles
    }

    /// A label per cell: equal within a brush patch, distinct between patches, and 0 outside brush.
    pub fn patches(&self) -> &[u32] {
        self.patches.labels()
    }

    pub fn ground_at(&self, cell: Cell) -> u16 {
        self.ground[self.rect.index_of(cell)]
    }

    pub fn obstacle_at(&self, cell: Cell) -> u8 {
        self.obstacles[self.rect.index_of(cell)]
    }

    pub fn material_at(&self, cell: Cell) -> Material {
        self.materials[usize::from(self.obstacle_at(cell))]
    }

    pub fn patch_at(&self, cell: Cell) -> u32 {
        self.patches()[self.rect.index_of(cell)]
    }

    /// The cells whose material passes a test. One without an obstacle is clear.
    pub fn cells_where(&self, test: impl Fn(Material) -> bool) -> Mask {
        let passes = self.materials.map(|material| u64::from(test(material)));
        let word = |ids: &[u8]| ids.iter().rev().fold(0, |word, &id| word << 1 | passes[usize::from(id)]);
        let words = self.obstacles.chunks(self.rect.columns()).flat_map(|row| row.chunks(64).map(word));
        Mask::from_words(self.rect, words.collect())
    }

    /// Replaces the cells of `rect`, which is on the map, with row-major values.
    ///
    /// Returns the cells that changed for sight. That covers each brush patch that was joined or split.
    pub fn write(&mut self, rect: CellRect, ground: &[u16], obstacles: &[u8]) -> CellRect {
        assert_eq!(self.rect.intersect(rect), rect, "the rectangle is not on the map");
        assert_eq!([ground.len(), obstacles.len()], [rect.area(); 2]);
        let (mut changed, mut changed_brush) = (CellRect::EMPTY, CellRect::EMPTY);
        for (cell, (&height, &id)) in rect.cells().zip(ground.iter().zip(obstacles)) {
            let index = self.rect.index_of(cell);
            let old_height = std::mem::replace(&mut self.ground[index], height);
            let old_id = std::mem::replace(&mut self.obstacles[index], id);
            if (old_height, old_id) != (height, id) {
                changed = changed.union(CellRect::of_cell(cell));
            }
            if old_id != id && [old_id, id].iter().any(|&id| self.materials[usize::from(id)].kind == Kind::Brush) {
                changed_brush = changed_brush.union(CellRect::of_cell(cell));
            }
        }
        changed.union(self.patches.relabel(
            changed_brush.expand(1).intersect(self.rect),
            &self.obstacles,
            &self.materials,
        ))
    }
}
