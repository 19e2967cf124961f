//! The cells that the horizon's bounds leave open, and the few steps of their lines that must be taken exactly.
//!
//! Which blocks and steps those are follows no pattern. So each stage leaves a set of bits for every doubt before
//! the next stage branches on any, and a wrong guess by the processor is found out at once.

use super::bits::set_bits;
use super::octants::{Lanes, Octants};
use super::ray::{Ray, Walk};
use super::seen::Seen;
use super::wedge::{BLOCK, Wedge};
use fearless_simd::{f32x8, i32x8, prelude::*};

/// The steps that one word of bits stands for.
const STRETCH: usize = BLOCK * BLOCK;

#[derive(Default)]
pub struct Doubts {
    /// One for each stretch of each line, from its last.
    stretches: Vec<Stretch>,
}

#[derive(Clone, Copy)]
struct Stretch {
    /// A gradient that cannot stop the line. It is infinite in the octants that are settled.
    harmless: Lanes,
    ray: Ray,
    /// How many stretches of the line come before it.
    index: usize,
    /// The blocks that may stop the line, and then the steps.
    suspects: u64,
}

impl Doubts {
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, wedge: &Wedge, ray: Ray, harmless: f32x8<S>) {
        let steps = ray.n() - 1;
        for (index, uppers) in wedge.block_uppers().as_chunks().0[..steps.div_ceil(STRETCH)].iter().enumerate().rev() {
            let blocks = (steps - index * STRETCH).div_ceil(BLOCK).min(BLOCK);
            let suspects = above(uppers.each_ref(), harmless) & !(!0 << blocks);
            self.stretches.push(Stretch { harmless: Lanes(harmless.into()), ray, index, suspects });
        }
    }

    /// Finds which of the doubtful octants are clear, and adds them to `seen`.
    #[inline(always)]
    pub fn settle<S: Simd, const GROUND: bool, const OBSTACLES: bool>(
        &mut self,
        simd: S,
        wedge: &Wedge,
        octants: &Octants,
        seen: &mut Seen,
    ) {
        for stretch in &mut self.stretches {
            let blocks = &wedge.steps().as_chunks::<STRETCH>().0[stretch.index].as_chunks().0;
            let (harmless, mut steps) = (stretch.harmless.get(simd), 0);
            for block in set_bits(stretch.suspects) {
                steps |= above(blocks[block % BLOCK].each_ref().map(|step| &step.upper), harmless) << (block * BLOCK);
            }
            stretch.suspects = steps & !0 >> (STRETCH * (stretch.index + 1) + 1).saturating_sub(stretch.ray.n());
        }
        let mut rest = &self.stretches[..];
        while let Some(Stretch { harmless, ray, index, .. }) = rest.first() {
            let mut walk = Walk::new::<OBSTACLES>(simd, octants, *ray);
            for stretch in rest.split_off(..index + 1).expect("a line has all its stretches") {
                for step in set_bits(stretch.suspects) {
                    let crossing = ray.crossing(stretch.index * STRETCH + step + 1, octants.stride);
                    walk.step::<GROUND, OBSTACLES>(octants, &crossing);
                }
            }
            seen.add(*ray, walk.clear() & harmless.get(simd).simd_lt(f32::INFINITY).to_bitmask() as u8);
        }
        self.stretches.clear();
    }
}

/// A bit for each upper bound that is above `harmless` in any octant.
#[inline(always)]
fn above<S: Simd>(uppers: [&Lanes; BLOCK], harmless: f32x8<S>) -> u64 {
    let mut bits = i32x8::splat(harmless.simd, 0);
    for (at, upper) in uppers.into_iter().enumerate() {
        bits |= upper.get(harmless.simd).simd_gt(harmless).to_vector() & (1 << at);
    }
    let (low, high) = bits.split();
    let four = low | high;
    let two = four | four.rotate_elements_left::<2>();
    (two | two.rotate_elements_left::<1>())[0] as u32 as u64
}
