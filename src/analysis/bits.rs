//! Masks as sets of cells, a word at a time.

use fogwright_runtime::{Cell, CellRect, Mask};

/// The words of one of the mask's rows. The first holds the cells from [`first_column`] on.
pub fn row(mask: &Mask, y: i32) -> &[u64] {
    let width = Mask::words_per_row(mask.rect());
    &mask.words()[(y - mask.rect().min.y) as usize * width..][..width]
}

pub fn first_column(mask: &Mask) -> i32 {
    mask.rect().min.x & !63
}

/// The places of the set bits, lowest first.
pub fn ones(mut word: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as i32)?;
        word &= word - 1;
        Some(place)
    })
}

/// Row by row.
pub fn cells(mask: &Mask) -> impl Iterator<Item = Cell> + '_ {
    (mask.rect().min.y..mask.rect().max.y).flat_map(move |y| {
        let words = (first_column(mask)..).step_by(64).zip(row(mask, y));
        words.flat_map(move |(x, &word)| ones(word).map(move |bit| Cell::new(x + bit, y)))
    })
}

/// For each row of `rect`, which lies inside the mask's, the words that it touches.
fn rows_in(mask: &Mask, rect: CellRect) -> impl Iterator<Item = &[u64]> {
    let (stride, width) = (Mask::words_per_row(mask.rect()), Mask::words_per_row(rect));
    let start = || (rect.min.y - mask.rect().min.y) as usize * stride + (rect.min.x - first_column(mask)) as usize / 64;
    let words = if rect.is_empty() { &[] } else { &mask.words()[start()..] };
    words.chunks(stride.max(1)).take(rect.rows()).map(move |row| &row[..width])
}

/// The cells that are in both, over the rectangle that the two share.
pub fn common(one: &Mask, other: &Mask) -> Mask {
    let rect = one.rect().intersect(other.rect());
    let mut words = Vec::with_capacity(Mask::words_per_row(rect) * rect.rows());
    for (one, other) in rows_in(one, rect).zip(rows_in(other, rect)) {
        words.extend(one.iter().zip(other).map(|(one, other)| one & other));
    }
    Mask::from_words(rect, words)
}

/// The cells of `mask` that are not in `taken`.
pub fn without(mask: &Mask, taken: &Mask) -> Mask {
    let mut both = Mask::new(mask.rect());
    both.merge(&common(mask, taken));
    Mask::from_words(mask.rect(), mask.words().iter().zip(both.words()).map(|(word, both)| word ^ both).collect())
}
