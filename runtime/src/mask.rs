use crate::{Cell, CellRect};

/// One bit per cell over a rectangle of the map; cells outside it read as unset.
///
/// Rows are runs of `u64` aligned to the map, so column `x` is always bit `x % 64` and masks merge without shifts.
/// Bits outside the rectangle are zero.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Mask {
    rect: CellRect,
    words: Vec<u64>,
}

impl Mask {
    /// All unset. `rect` has no negative coordinate.
    pub fn new(rect: CellRect) -> Self {
        Self::from_words(rect, vec![0; Self::words_per_row(rect) * rect.rows()])
    }

    /// Takes rows laid out as [`Mask::words`] gives them.
    pub fn from_words(rect: CellRect, words: Vec<u64>) -> Self {
        assert_eq!(words.len(), Self::words_per_row(rect) * rect.rows());
        Self { rect, words }
    }

    pub fn words_per_row(rect: CellRect) -> usize {
        rect.in_blocks(64).columns()
    }

    pub fn rect(&self) -> CellRect {
        self.rect
    }

    /// Every row, from the north. A row starts with the word that holds the rectangle's first column.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The caller keeps the bits outside the rectangle zero.
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// The word that holds `cell`, which is inside the rectangle.
    pub(crate) fn word_mut(&mut self, cell: Cell) -> &mut u64 {
        let index = self.word_index(cell);
        &mut self.words[index]
    }

    fn word_index(&self, cell: Cell) -> usize {
        (cell.y - self.rect.min.y) as usize * Self::words_per_row(self.rect)
            + (cell.x / 64 - self.rect.min.x / 64) as usize
    }

    pub fn get(&self, cell: Cell) -> bool {
        self.rect.contains(cell) && self.words[self.word_index(cell)] >> (cell.x % 64) & 1 != 0
    }

    /// Sets a cell inside the rectangle.
    pub fn set(&mut self, cell: Cell) {
        assert!(self.rect.contains(cell));
        *self.word_mut(cell) |= 1 << (cell.x % 64);
    }

    pub fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Adds the cells of `other`, whose rectangle lies inside this one.
    pub fn merge(&mut self, other: &Self) {
        if other.words.is_empty() {
            return;
        }
        assert_eq!(self.rect.intersect(other.rect), other.rect);
        let start = self.word_index(other.rect.min);
        let rows = self.words[start..].chunks_mut(Self::words_per_row(self.rect));
        for (row, added) in rows.zip(other.words.chunks_exact(Self::words_per_row(other.rect))) {
            row.iter_mut().zip(added).for_each(|(word, added)| *word |= added);
        }
    }
}
