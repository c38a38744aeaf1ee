//! Angles and rotations in SIMD lanes. All is plain arithmetic, so it is the same on any processor.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Mul;

use fearless_simd::prelude::*;

use super::{Lanes, PortableLanes, ROUNDER, Vectors};

/// A unit quaternion in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Rotations<S: Simd> {
    pub xyz: Vectors<S>,
    pub w: Lanes<S>,
}

impl<S: Simd> Rotations<S> {
    #[inline(always)]
    pub fn new((xyz, w): (Vectors<S>, Lanes<S>)) -> Self {
        Self { xyz, w }
    }

    #[inline(always)]
    pub fn about(axis: Vectors<S>, radians: Lanes<S>) -> Self {
        let (sine, cosine) = sin_cos(radians * 0.5);
        Self::new((axis * sine, cosine))
    }

    #[inline(always)]
    pub fn rotate(self, vector: Vectors<S>) -> Vectors<S> {
        let across = self.xyz.cross(vector);
        let twice = across + across;
        vector + twice * self.w + self.xyz.cross(twice)
    }

    /// Where it takes +Y.
    #[inline(always)]
    pub fn up(self) -> Vectors<S> {
        let Vectors { x, y, z } = self.xyz;
        Vectors {
            x: (x * y - z * self.w) * 2.0,
            y: 1.0 - (x * x + z * z) * 2.0,
            z: (y * z + x * self.w) * 2.0,
        }
    }

    /// Where it takes -Z.
    #[inline(always)]
    pub fn forward(self) -> Vectors<S> {
        let Vectors { x, y, z } = self.xyz;
        Vectors {
            x: (x * z + y * self.w) * -2.0,
            y: (x * self.w - y * z) * 2.0,
            z: (x * x + y * y) * 2.0 - 1.0,
        }
    }

    /// One step of Newton's method, which undoes the rounding of a product.
    #[inline(always)]
    pub fn renormalized(self) -> Self {
        let factor = 1.5 - (self.xyz.length_squared() + self.w * self.w) * 0.5;
        Self::new((self.xyz * factor, self.w * factor))
    }
}

impl<S: Simd> Mul for Rotations<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            xyz: other.xyz * self.w + self.xyz * other.w + self.xyz.cross(other.xyz),
            w: self.w * other.w - self.xyz.dot(other.xyz),
        }
    }
}

/// How far a number is past the nearest whole one, if it is under 2²².
#[inline(always)]
pub(crate) fn past_nearest<S: Simd>(number: Lanes<S>) -> Lanes<S> {
    number - ((number + ROUNDER) - ROUNDER)
}

#[inline(always)]
pub(crate) fn sin_cos<S: Simd>(radians: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    // The series are exact to an `f32` within an eighth of a turn, and doubling the angle twice
    // covers the rest.
    let angle = past_nearest(radians * (1.0 / TAU))
        .at_least(-0.5)
        .at_most(0.5)
        * FRAC_PI_2;
    let square = angle * angle;
    let sine =
        angle * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0))));
    let cosine = 1.0
        - square
            * (0.5 - square * (1.0 / 24.0 - square * (1.0 / 720.0 - square * (1.0 / 40_320.0))));
    doubled(doubled((sine, cosine)))
}

#[inline(always)]
fn doubled<S: Simd>((sine, cosine): (Lanes<S>, Lanes<S>)) -> (Lanes<S>, Lanes<S>) {
    ((sine + sine) * cosine, 1.0 - (sine + sine) * sine)
}

/// The angle of `(x, y)`, to within 0.0001 radians.
#[inline(always)]
pub(crate) fn atan2<S: Simd>(y: Lanes<S>, x: Lanes<S>) -> Lanes<S> {
    let ratio = y.abs().at_most(x.abs()) / y.abs().at_least(x.abs()).at_least(1e-30);
    let square = ratio * ratio;
    let angle = ratio
        * (0.999_866
            - square
                * (0.330_299_5 - square * (0.180_141 - square * (0.085_133 - square * 0.020_835))));
    let angle = y.abs().simd_gt(x.abs()).select(FRAC_PI_2 - angle, angle);
    x.simd_lt(0.0).select(PI - angle, angle).with_sign_of(y)
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;
    use crate::math::with_simd;

    #[test]
    fn angles_and_rotations_match_the_maths_library() {
        let axis = Vec3::new(2.0, -3.0, 6.0) / 7.0;
        for step in -300..300 {
            let radians = step as f32 * 0.037;
            let want = Quat::from_axis_angle(axis, radians) * Quat::from_rotation_x(1.0);
            with_simd!(simd => {
                let (sine, cosine) = sin_cos(Lanes::splat(simd, radians));
                assert!((sine[0] - radians.sin()).abs() < 3e-6);
                assert!((cosine[0] - radians.cos()).abs() < 3e-6);
                assert!((atan2(sine, cosine)[0] - radians.sin().atan2(radians.cos())).abs() < 1e-4);
                let got = Rotations::about(Vectors::splat(simd, axis), Lanes::splat(simd, radians))
                    * Rotations::about(Vectors::splat(simd, Vec3::X), Lanes::splat(simd, 1.0));
                assert!(got.up().lane(0).distance(want * Vec3::Y) < 1e-5);
                assert!(got.forward().lane(0).distance(want * Vec3::NEG_Z) < 1e-5);
                let turned = got.rotate(Vectors::splat(simd, Vec3::ONE));
                assert!(turned.lane(0).distance(want * Vec3::ONE) < 1e-5);
            });
        }
    }
}
