//! The ground's levels of detail: which square patches to draw, so that their number follows the screen, not the map.

use super::{Projection, Quality};
use fogwright_runtime::{Cell, CellRect, Terrain};
use glam::DVec3;

/// Along a patch's side, as in `ground.wgsl`.
const QUADS: i32 = 32;
/// A ring of quads around the patch is its skirt.
const SIDE_VERTICES: u16 = QUADS as u16 + 3;
pub const INDEX_COUNT: u32 = 6 * (QUADS as u32 + 2).pow(2);

pub fn indices() -> Vec<u16> {
    let corners =
        (0..SIDE_VERTICES - 1).flat_map(|row| (0..SIDE_VERTICES - 1).map(move |column| row * SIDE_VERTICES + column));
    corners
        .flat_map(|corner| [0, SIDE_VERTICES, 1, 1, SIDE_VERTICES, SIDE_VERTICES + 1].map(|offset| corner + offset))
        .collect()
}

pub struct Patch {
    pub cells: CellRect,
    pub has_props: bool,
}

impl Patch {
    pub fn instance(&self) -> [f32; 4] {
        [
            self.cells.min.x as f32,
            self.cells.min.y as f32,
            (self.cells.columns() as i32 / QUADS) as f32,
            self.has_props.into(),
        ]
    }
}

/// The lowest and highest ground of each patch, at each level up to one patch for the whole map.
pub struct Relief {
    levels: Vec<(CellRect, Vec<[u16; 2]>)>,
}

impl Relief {
    pub fn new(terrain: &Terrain) -> Self {
        // Vertices lie on cell centres, so the mesh needs one quad more than the map has cells.
        let finest = CellRect::new(Cell::default(), terrain.rect().max + Cell::new(1, 1)).in_blocks(QUADS);
        let rects = std::iter::successors(Some(finest), |rect| (rect.area() > 1).then(|| rect.in_blocks(2)));
        let mut relief = Self { levels: rects.map(|rect| (rect, vec![[0; 2]; rect.area()])).collect() };
        relief.update(terrain, terrain.rect());
        relief
    }

    pub fn update(&mut self, terrain: &Terrain, changed: CellRect) {
        let widen =
            |[low, high]: [u16; 2], [other_low, other_high]: [u16; 2]| [low.min(other_low), high.max(other_high)];
        for level in 0..self.levels.len() {
            let rect = self.levels[level].0;
            for patch in changed.expand(1).in_blocks(QUADS << level).intersect(rect).cells() {
                self.levels[level].1[rect.index_of(patch)] = if level == 0 {
                    let cells = CellRect::of_block(patch, QUADS).expand(1).intersect(terrain.rect());
                    let row =
                        |y| &terrain.ground()[terrain.rect().index_of(Cell::new(cells.min.x, y))..][..cells.columns()];
                    (cells.min.y..cells.max.y).flat_map(row).map(|&height| [height; 2]).fold([u16::MAX, 0], widen)
                } else {
                    self.children(level, patch).map(|child| self.range(level - 1, child)).fold([u16::MAX, 0], widen)
                };
            }
        }
    }

    /// Of the whole map, in steps.
    pub fn extremes(&self) -> [u16; 2] {
        self.range(self.levels.len() - 1, Cell::default())
    }

    fn range(&self, level: usize, patch: Cell) -> [u16; 2] {
        let (rect, ranges) = &self.levels[level];
        ranges[rect.index_of(patch)]
    }

    fn children(&self, level: usize, patch: Cell) -> impl Iterator<Item = Cell> + use<> {
        CellRect::of_block(patch, 2).intersect(self.levels[level - 1].0).cells()
    }

    /// `headroom` is the tallest obstacle, and `floor` the foot of the skirts, both in cells.
    pub fn patches(
        &self,
        projection: &Projection,
        quality: &Quality,
        cells_per_step: f64,
        floor: f64,
        headroom: f64,
    ) -> Vec<Patch> {
        let (mut open, mut chosen) = (vec![(self.levels.len() - 1, Cell::default())], Vec::new());
        while let Some((level, patch)) = open.pop() {
            let cells = CellRect::of_block(patch, QUADS << level);
            let [low, high] = self.range(level, patch).map(|steps| f64::from(steps) * cells_per_step);
            let around = cells.expand(2);
            let (min, max) = (
                DVec3::new(around.min.x.into(), low, around.min.y.into()),
                DVec3::new(around.max.x.into(), high + headroom, around.max.y.into()),
            );
            if !projection.may_see(min.with_y(floor), max) {
                continue;
            }
            let cell_pixels = projection.pixels_per_cell(projection.eye.clamp(min, max));
            if level > 0 && cell_pixels * f64::from(1 << level) > quality.quad_pixels {
                open.extend(self.children(level, patch).map(|child| (level - 1, child)));
            } else {
                chosen.push(Patch { cells, has_props: cell_pixels >= quality.prop_pixels });
            }
        }
        chosen
    }
}
