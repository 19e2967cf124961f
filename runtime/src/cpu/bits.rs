//! Small steps on words and runs of cells, which both methods take.

use std::hint::select_unpredictable;

/// The bits of a strip's word that stand for column `x` and those beyond it.
#[inline(always)]
pub fn columns_from(x: usize, strip: usize) -> u64 {
    static FROM: [u64; 65] = {
        let (mut masks, mut bit) = ([0; 65], 0);
        while bit < 64 {
            masks[bit] = !0 << bit;
            bit += 1;
        }
        masks
    };
    let bit = x.saturating_sub(64 * strip);
    FROM[select_unpredictable(bit < 64, bit, 64)]
}

/// The places of the ones in a word, lowest first.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// `N` values from the index `start`, which may have wrapped below zero. Those outside the grid are zero.
#[inline(always)]
pub fn run_at<T: Copy + Default, const N: usize>(grid: &[T], start: usize) -> [T; N] {
    #[cold]
    #[inline(never)]
    fn pad<T: Copy + Default>(grid: &[T], start: usize, run: &mut [T]) {
        for (offset, value) in run.iter_mut().enumerate() {
            *value = grid.get(start.wrapping_add(offset)).copied().unwrap_or_default();
        }
    }
    let mut padded;
    *match grid.len().checked_sub(N) {
        Some(last_start) if start <= last_start => grid[start..].first_chunk().expect("the run is inside"),
        _ => {
            padded = [T::default(); N];
            pad(grid, start, &mut padded);
            &padded
        }
    }
}
