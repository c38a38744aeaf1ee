//! Numbers and vectors for several particles at once, one in each SIMD lane.

use std::ops::{Add, Mul, Neg, Sub};

use super::PortableLanes;
use fearless_simd::prelude::*;
use glam::{Mat3A, Vec3};

pub(crate) const LANES: usize = 8;
pub(crate) type Lanes<S> = fearless_simd::f32x8<S>;
pub(crate) type Mask<S> = fearless_simd::mask32x8<S>;

/// Calls `visit` with the index of each bit that is set, lowest first.
#[inline(always)]
pub(crate) fn each_bit(mut bits: u64, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(bits.trailing_zeros() as usize);
        bits &= bits - 1;
    }
}

/// A [`Vec3`] in each lane. Its methods do what glam's of the same name do.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd> {
    pub x: Lanes<S>,
    pub y: Lanes<S>,
    pub z: Lanes<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        Self {
            x: x.simd_into(simd),
            y: y.simd_into(simd),
            z: z.simd_into(simd),
        }
    }

    #[inline(always)]
    pub fn from_fn(simd: S, of_lane: impl Fn(usize) -> Vec3) -> Self {
        Self {
            x: Lanes::from_fn(simd, |lane| of_lane(lane).x),
            y: Lanes::from_fn(simd, |lane| of_lane(lane).y),
            z: Lanes::from_fn(simd, |lane| of_lane(lane).z),
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: Vec3) {
        [self.x[lane], self.y[lane], self.z[lane]] = value.to_array();
    }

    /// Itself in the lanes of `mask`, and `other` in the rest.
    #[inline(always)]
    pub fn if_else(self, mask: Mask<S>, other: Self) -> Self {
        Self {
            x: mask.select(self.x, other.x),
            y: mask.select(self.y, other.y),
            z: mask.select(self.z, other.z),
        }
    }

    /// Itself in the lanes of `mask`, and zero in the rest.
    #[inline(always)]
    pub fn only_if(self, mask: Mask<S>) -> Self {
        Self {
            x: only_if(self.x, mask),
            y: only_if(self.y, mask),
            z: only_if(self.z, mask),
        }
    }

    #[inline(always)]
    pub fn is_finite(self) -> Mask<S> {
        (self.x + self.y + self.z).is_finite()
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self {
            x: self.x.at_most(other.x),
            y: self.y.at_most(other.y),
            z: self.z.at_most(other.z),
        }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self {
            x: self.x.at_least(other.x),
            y: self.y.at_least(other.y),
            z: self.z.at_least(other.z),
        }
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self {
            x: self.x.abs(),
            y: self.y.abs(),
            z: self.z.abs(),
        }
    }

    /// Each lane multiplied by one matrix.
    #[inline(always)]
    pub fn transformed(self, matrix: &Mat3A) -> Self {
        let simd = self.x.simd;
        Self::splat(simd, matrix.x_axis.into()) * self.x
            + Self::splat(simd, matrix.y_axis.into()) * self.y
            + Self::splat(simd, matrix.z_axis.into()) * self.z
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Lanes<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn length_squared(self) -> Lanes<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> Lanes<S> {
        self.length_squared().sqrt()
    }

    /// Unlike glam's, this gives a zero vector the direction zero.
    #[inline(always)]
    pub fn normalize_and_length(self) -> (Self, Lanes<S>) {
        let length = self.length();
        (self * only_if(1.0 / length, length.simd_gt(0.0)), length)
    }

    #[inline(always)]
    pub fn normalize_or_zero(self) -> Self {
        self.normalize_and_length().0
    }

    #[inline(always)]
    pub fn clamp_length_max(self, most: Lanes<S>) -> Self {
        let squared = self.length_squared();
        self * squared
            .simd_gt(most * most)
            .select(most / squared.sqrt(), 1.0.simd_into(most.simd))
    }
}

/// `value` in the lanes of `mask`, and zero in the rest.
#[inline(always)]
pub(crate) fn only_if<S: Simd>(value: Lanes<S>, mask: Mask<S>) -> Lanes<S> {
    (mask.to_vector() & value.to_bits().cast_signed()).bitcast()
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
            z: self.z + other.z,
        }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
            z: self.z - other.z,
        }
    }
}

impl<S: Simd> Neg for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self {
            x: -self.x,
            y: -self.y,
            z: -self.z,
        }
    }
}

impl<S: Simd> Mul<Lanes<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Lanes<S>) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
            z: self.z * factor,
        }
    }
}

impl<S: Simd> Mul<f32> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self * Lanes::splat(self.x.simd, factor)
    }
}
