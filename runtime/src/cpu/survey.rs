//! What the backend keeps about a terrain between calls: about 0.16 bytes a cell.

use crate::{Cell, CellRect, Kind, Mask, Terrain};

/// Half a word of a mask.
const TILE_SIDE: i32 = 32;

#[derive(Debug)]
pub struct Survey {
    /// The cells that hold a solid, on whatever layer.
    pub solids: Mask,
    tiles: CellRect,
    summaries: Vec<Summary>,
}

/// What an area holds.
#[derive(Debug, Clone, Copy)]
pub struct Summary {
    pub lowest_ground: u16,
    pub highest_ground: u16,
    /// A bit for each id that is not clear.
    materials: [u64; 4],
}

impl Summary {
    const EMPTY: Self = Self { lowest_ground: u16::MAX, highest_ground: 0, materials: [0; 4] };

    #[inline]
    fn union(self, other: &Self) -> Self {
        Self {
            lowest_ground: self.lowest_ground.min(other.lowest_ground),
            highest_ground: self.highest_ground.max(other.highest_ground),
            materials: std::array::from_fn(|word| self.materials[word] | other.materials[word]),
        }
    }

    /// The ids of the solids and the brush.
    #[inline]
    pub fn materials(&self) -> impl Iterator<Item = u8> + use<> {
        let (mut words, mut word) = (self.materials, 0);
        std::iter::from_fn(move || {
            while *words.get(word)? == 0 {
                word += 1;
            }
            let id = 64 * word + words[word].trailing_zeros() as usize;
            words[word] &= words[word] - 1;
            Some(id as u8)
        })
    }
}

impl Survey {
    pub fn new(terrain: &Terrain) -> Self {
        let tiles = terrain.rect().in_blocks(TILE_SIDE);
        let mut survey =
            Self { solids: Mask::new(terrain.rect()), tiles, summaries: vec![Summary::EMPTY; tiles.area()] };
        survey.update(terrain, terrain.rect());
        survey
    }

    pub fn update(&mut self, terrain: &Terrain, changed: CellRect) {
        for tile in changed.intersect(terrain.rect()).in_blocks(TILE_SIDE).cells() {
            self.read_tile(terrain, tile);
        }
    }

    fn read_tile(&mut self, terrain: &Terrain, tile: Cell) {
        let map = terrain.rect();
        let area = CellRect::of_block(tile, TILE_SIDE).intersect(map);
        let mut summary = Summary::EMPTY;
        for y in area.min.y..area.max.y {
            let first = Cell::new(area.min.x, y);
            let row = map.index_of(first)..map.index_of(first) + area.columns();
            for &ground in &terrain.ground()[row.clone()] {
                summary.lowest_ground = summary.lowest_ground.min(ground);
                summary.highest_ground = summary.highest_ground.max(ground);
            }
            let mut solids = 0;
            for (column, &id) in terrain.obstacles()[row].iter().enumerate() {
                let kind = terrain.materials()[usize::from(id)].kind;
                if kind != Kind::Clear {
                    summary.materials[usize::from(id / 64)] |= 1 << (id % 64);
                    solids |= u64::from(kind == Kind::Solid) << column;
                }
            }
            let (word, shift) = (self.solids.word_mut(first), first.x % 64);
            *word = *word & !(u64::from(u32::MAX) << shift) | solids << shift;
        }
        self.summaries[self.tiles.index_of(tile)] = summary;
    }

    /// Covers the window, and up to a tile around it.
    #[inline]
    pub fn summary(&self, window: CellRect) -> Summary {
        let tiles = window.in_blocks(TILE_SIDE);
        let mut summary = Summary::EMPTY;
        for y in tiles.min.y..tiles.max.y {
            let row = &self.summaries[self.tiles.index_of(Cell::new(tiles.min.x, y))..][..tiles.columns()];
            summary = row.iter().fold(summary, Summary::union);
        }
        summary
    }
}
