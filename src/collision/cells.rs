//! Bricks of 4 × 4 × 4 cells, with one bit of a `u64` for each: x counts in ones, y in fours and z
//! in sixteens.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use glam::{IVec3, Vec3A};

use crate::math::{Lanes, PortableLanes, ROUNDER};

/// The bits of a brick's cells from `low` to `high`, which count from its corner and may lie
/// outside it.
#[inline(always)]
pub(super) fn bits_between(low: IVec3, high: IVec3) -> u64 {
    /// For each axis, the cells from each place onward.
    const FROM: [[u64; 5]; 3] = [
        [
            !0,
            0xeeee_eeee_eeee_eeee,
            0xcccc_cccc_cccc_cccc,
            0x8888_8888_8888_8888,
            0,
        ],
        [
            !0,
            0xfff0_fff0_fff0_fff0,
            0xff00_ff00_ff00_ff00,
            0xf000_f000_f000_f000,
            0,
        ],
        [!0, !0 << 16, !0 << 32, !0 << 48, 0],
    ];
    let from = |axis: usize, place: i32| FROM[axis][place.clamp(0, 4) as usize];
    let along = |axis: usize| from(axis, low[axis]) & !from(axis, high[axis] + 1);
    along(0) & along(1) & along(2)
}

/// Rounds down parts that are under 4,000,000, to no less than 0, sooner than a cast does. A part
/// that is whole already may come out one lower.
#[inline(always)]
pub(super) fn whole_part(point: Vec3A) -> IVec3 {
    let rounded = (point - 0.5).max(Vec3A::ZERO) + ROUNDER;
    let whole = |part: f32| (part.to_bits() - ROUNDER.to_bits()) as i32;
    IVec3::new(whole(rounded.x), whole(rounded.y), whole(rounded.z))
}

/// [`whole_part`], in lanes.
#[inline(always)]
pub(super) fn whole_lanes<S: Simd>(parts: Lanes<S>) -> u32x8<S> {
    ((parts - 0.5).at_least(0.0) + ROUNDER).to_bits() - ROUNDER.to_bits()
}

#[inline(always)]
pub(super) fn each_cell(low: IVec3, high: IVec3, mut visit: impl FnMut(IVec3)) {
    for x in low.x..high.x + 1 {
        for y in low.y..high.y + 1 {
            (low.z..high.z + 1).for_each(|z| visit(IVec3::new(x, y, z)));
        }
    }
}
