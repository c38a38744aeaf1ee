//! Colours and directions in the few bytes that an instance has for them.

use fearless_simd::prelude::*;
use glam::{Vec3, Vec4};

use super::{Lanes, PortableLanes, Words};

/// Rounds to half floats. What is under the smallest normal one, 0.00006, becomes 0.
#[inline]
pub(crate) fn packed_color(color: Vec4) -> [u16; 4] {
    let half = |part: f32| {
        if part < 6.11e-5 {
            0
        } else {
            ((part.to_bits() + 0x1000 - (112 << 23)) >> 13) as u16
        }
    };
    color.min(Vec4::splat(65_504.0)).to_array().map(half)
}

#[inline]
pub(crate) fn packed_axis(unit: Vec3) -> [i16; 3] {
    (unit * 32_767.0).to_array().map(|part| part as i16)
}

/// Two half floats in each lane, in the order of their bytes in memory. What is under 0.00003
/// becomes 0.
#[inline(always)]
pub(crate) fn packed_halves<S: Simd>(first: Lanes<S>, second: Lanes<S>) -> Words<S> {
    half_bits(first) | half_bits(second) << 16
}

#[inline(always)]
fn half_bits<S: Simd>(number: Lanes<S>) -> Words<S> {
    let bits: Words<S> = number.at_least(1.0 / 32_768.0).at_most(65_504.0).bitcast();
    (bits - ((112 << 23) - 0x1000)) >> 13
}
