use crate::{Cell, CellRect};
use fearless_simd::{Level, dispatch};
use std::ops::Range;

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

    /// With these cells set, which are inside `rect`.
    pub fn of_cells(rect: CellRect, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut mask = Self::new(rect);
        cells.into_iter().for_each(|cell| mask.set(cell));
        mask
    }

    /// Takes rows laid out as [`Mask::words`] gives them.
    pub fn from_words(rect: CellRect, words: Vec<u64>) -> Self {
        assert_eq!(words.len(), Self::words_per_row(rect) * rect.rows());
        Self { rect, words }
    }

    #[inline]
    pub fn words_per_row(rect: CellRect) -> usize {
        if rect.is_empty() { 0 } else { (((rect.max.x - 1) >> 6) - (rect.min.x >> 6) + 1) as usize }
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
        let index = self.word_index(cell);
        self.words[index] |= 1 << (cell.x % 64);
    }

    pub fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The number of cells that are set in both.
    pub fn count_common(&self, other: &Self) -> u32 {
        // Counting a word's bits is one instruction only among the processor's later features.
        dispatch!(Level::new(), _ => self.count_common_words(other))
    }

    #[inline(always)]
    fn count_common_words(&self, other: &Self) -> u32 {
        let (rect, mut count) = (self.rect.intersect(other.rect), 0);
        let (own_stride, other_stride) = (Self::words_per_row(self.rect), Self::words_per_row(other.rect));
        // Rows are a few words long, so the inner loop goes down a column.
        for column in 0..Self::words_per_row(rect) {
            let own = &self.words[self.word_index(rect.min) + column..];
            let others = &other.words[other.word_index(rect.min) + column..];
            for row in 0..rect.rows() {
                count += (own[row * own_stride] & others[row * other_stride]).count_ones();
            }
        }
        count
    }

    /// Adds the cells of `other`, whose rectangle lies inside this one.
    pub fn merge(&mut self, other: &Self) {
        if other.words.is_empty() {
            return;
        }
        assert_eq!(self.rect.intersect(other.rect), other.rect);
        let (stride, width) = (Self::words_per_row(self.rect), Self::words_per_row(other.rect));
        let rows = other.rows_in_use();
        if rows.is_empty() {
            return;
        }
        let start = self.word_index(other.rect.min) + rows.start * stride;
        let (words, added) = (&mut self.words[start..], &other.words[rows.start * width..rows.end * width]);
        // A revealer's rows are a few words long, and a loop of unknown length costs more than they do.
        match width {
            1 => merge_rows(words, stride, added, 1),
            2 => merge_rows(words, stride, added, 2),
            3 => merge_rows(words, stride, added, 3),
            4 => merge_rows(words, stride, added, 4),
            5 => merge_rows(words, stride, added, 5),
            _ => merge_rows(words, stride, added, width),
        }
    }

    /// Rows, counted from the first, that hold every set cell. Among walls most of a large window is empty.
    fn rows_in_use(&self) -> Range<usize> {
        const BLOCK: usize = 32;
        let is_empty = |block: &&[u64; BLOCK]| block.iter().fold(0, |any, word| any | word) == 0;
        let start = BLOCK * self.words.as_chunks().0.iter().take_while(is_empty).count();
        let end =
            self.words.len() - BLOCK * self.words[start..].as_rchunks().1.iter().rev().take_while(is_empty).count();
        let width = Self::words_per_row(self.rect);
        start / width..end.div_ceil(width)
    }
}

#[inline(always)]
fn merge_rows(words: &mut [u64], stride: usize, added: &[u64], width: usize) {
    for (row, added) in added.chunks_exact(width).enumerate() {
        words[row * stride..][..width].iter_mut().zip(added).for_each(|(word, added)| *word |= added);
    }
}
