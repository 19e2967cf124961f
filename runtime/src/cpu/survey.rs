//! What the backend keeps about a terrain between calls: about 0.16 bytes a cell.

use crate::{Cell, CellRect, Kind, Mask, Terrain};

/// Half a word of a mask.
const TILE_SIDE: i32 = 32;

#[derive(Debug)]
pub struct Survey {
    pub solids: Solids,
    tiles: CellRect,
    summaries: Vec<Summary>,
    /// Everything that any tile has ever held.
    widest: Summary,
}

/// The cells that hold a solid, on whatever layer.
#[derive(Debug)]
pub struct Solids {
    pub words_per_row: usize,
    /// Laid out as in a mask, with a spare word at each end so that any word can be read with either neighbour.
    words: Vec<u64>,
}

impl Solids {
    /// Two words from `index`, counted from the map's first. Those off the map read as anything.
    #[inline(always)]
    pub fn pair(&self, index: isize) -> [u64; 2] {
        let pairs = self.words.len().checked_sub(2).expect("there are spare words");
        let index = ((index + 1) as usize).min(pairs);
        [self.words[index], self.words[index + 1]]
    }
}

/// What an area holds.
#[derive(Debug, Clone, Copy, PartialEq)]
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
        let summaries = vec![Summary::EMPTY; tiles.area()];
        let words_per_row = Mask::words_per_row(terrain.rect());
        let solids = Solids { words_per_row, words: vec![0; words_per_row * terrain.rect().rows() + 2] };
        let mut survey = Self { solids, tiles, summaries, widest: Summary::EMPTY };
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
            let word = &mut self.solids.words[1 + y as usize * self.solids.words_per_row + first.x as usize / 64];
            let shift = first.x % 64;
            *word = *word & !(u64::from(u32::MAX) << shift) | solids << shift;
        }
        self.summaries[self.tiles.index_of(tile)] = summary;
        self.widest = self.widest.union(&summary);
    }

    /// Covers the window, and up to a tile around it.
    #[inline]
    pub fn summary(&self, window: CellRect) -> Summary {
        let tile_of = |cell: Cell| [cell.x, cell.y].map(|at| at as usize / TILE_SIDE as usize);
        let ([west, north], [east, south]) = (tile_of(window.min), tile_of(window.max - Cell::new(1, 1)));
        let mut summary = Summary::EMPTY;
        for y in north..south + 1 {
            summary = self.summaries[y * self.tiles.columns()..][west..east + 1].iter().fold(summary, Summary::union);
            if summary == self.widest {
                break;
            }
        }
        summary
    }
}
