//! Colours and directions in the few bytes that an instance has for them.

use glam::{Vec3, Vec4};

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
