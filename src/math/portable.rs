//! Stand-ins for the operations that give other bits on other platforms. `clippy.toml` refuses
//! those wherever gameplay is decided.
//!
//! `f32::min` and `f32::max` may give either of 0 and -0, and the sign of a NaN depends on the
//! processor. They are too useful to refuse, so nothing may tell those signs apart. Adding 0 turns
//! -0 into 0, and leaves every other number as it is.

#![allow(
    clippy::disallowed_methods,
    reason = "this is where they are made safe"
)]

use std::cmp::Ordering;

use fearless_simd::prelude::*;
use glam::{DVec3, Vec3, Vec3A};

use super::Lanes;

/// Signs, for which zero is always positive.
pub(crate) trait Signed {
    /// As `copysign`.
    fn with_sign_of(self, other: Self) -> Self;
    /// As `signum`.
    fn sign(self) -> Self;
}

macro_rules! impl_signed {
    ($($type:ty),*) => {$(
        impl Signed for $type {
            #[inline(always)]
            fn with_sign_of(self, other: Self) -> Self {
                self.copysign(other + 0.0)
            }

            #[inline(always)]
            fn sign(self) -> Self {
                (self + 0.0).signum()
            }
        }
    )*};
}
impl_signed!(f32, f64, Vec3, Vec3A, DVec3);

/// Numbers with one zero and one NaN, which comes after infinity.
pub(crate) trait Canonical: Copy {
    /// As `to_bits`.
    fn canonical_bits(self) -> u64;
    /// As `total_cmp`.
    fn compare(&self, other: &Self) -> Ordering;
}

macro_rules! impl_canonical {
    ($($type:ty: $nan:literal),*) => {$(
        impl Canonical for $type {
            #[inline(always)]
            fn canonical_bits(self) -> u64 {
                if self.is_nan() { $nan } else { (self + 0.0).to_bits().into() }
            }

            #[inline(always)]
            fn compare(&self, other: &Self) -> Ordering {
                self.partial_cmp(other)
                    .unwrap_or_else(|| self.is_nan().cmp(&other.is_nan()))
            }
        }
    )*};
}
impl_canonical!(f32: 0x7fc0_0000, f64: 0x7ff8_0000_0000_0000);

/// Two unit vectors at right angles to the unit vector `axis`, and to each other.
#[inline]
pub(crate) fn perpendiculars(axis: Vec3) -> (Vec3, Vec3) {
    (axis + 0.0).any_orthonormal_pair()
}

/// Operations on lanes that give what x86-64 gives, on any processor.
pub(crate) trait PortableLanes<S: Simd>: Sized {
    /// As `max`. It gives `least` if either is NaN.
    fn at_least(self, least: impl SimdInto<Self, S>) -> Self;
    /// As `min`. It gives `most` if either is NaN.
    fn at_most(self, most: impl SimdInto<Self, S>) -> Self;
    /// As `copysign`, but zero is always positive.
    fn with_sign_of(self, other: Self) -> Self;
}

impl<S: Simd> PortableLanes<S> for Lanes<S> {
    #[inline(always)]
    fn at_least(self, least: impl SimdInto<Self, S>) -> Self {
        let least = least.simd_into(self.simd);
        if cfg!(target_arch = "x86_64") {
            self.max(least)
        } else {
            self.simd_gt(least).select(self, least)
        }
    }

    #[inline(always)]
    fn at_most(self, most: impl SimdInto<Self, S>) -> Self {
        let most = most.simd_into(self.simd);
        if cfg!(target_arch = "x86_64") {
            self.min(most)
        } else {
            self.simd_lt(most).select(self, most)
        }
    }

    #[inline(always)]
    fn with_sign_of(self, other: Self) -> Self {
        self.copysign(other + 0.0)
    }
}

/// Sorting that allocates nothing, for orders in which no two items are equal. Where std leaves a
/// tie depends on the size of an item and on the version of Rust.
pub(crate) trait Untied<T> {
    /// As `sort_unstable_by`.
    fn sort_untied_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);
    /// Moves the least `count` items to the front, which must leave some behind. The order within
    /// each side must decide nothing.
    fn partition_untied_by(&mut self, count: usize, compare: impl Fn(&T, &T) -> Ordering);
}

impl<T> Untied<T> for [T] {
    #[inline]
    fn sort_untied_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        self.sort_unstable_by(&compare);
        debug_assert!(self.is_sorted_by(|a, b| compare(a, b).is_lt()), "a tie");
    }

    #[inline]
    fn partition_untied_by(&mut self, count: usize, compare: impl Fn(&T, &T) -> Ordering) {
        let (least, next, _) = self.select_nth_unstable_by(count, &compare);
        debug_assert!(
            least.iter().all(|item| compare(item, next).is_lt()),
            "a tie"
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::with_simd;

    #[test]
    fn the_signs_of_zero_and_nan_decide_nothing() {
        assert_eq!((-0.0_f32).sign(), 1.0);
        assert_eq!(
            Vec3::splat(2.0).with_sign_of(Vec3::new(-0.0, 0.0, -1e-40)),
            Vec3::new(2.0, 2.0, -2.0)
        );
        assert_eq!(
            perpendiculars(Vec3::new(1.0, 0.0, -0.0)),
            perpendiculars(Vec3::X)
        );
        assert_eq!((-0.0_f64).canonical_bits(), 0);
        assert_eq!((-f32::NAN).canonical_bits(), f32::NAN.canonical_bits());
        assert!((-0.0_f32).compare(&0.0).is_eq());
        assert!((-f32::NAN).compare(&f32::NAN).is_eq());
        assert!((-f32::NAN).compare(&f32::INFINITY).is_gt());
        assert!(1.0_f32.compare(&-f32::NAN).is_lt());
    }

    #[test]
    fn a_lane_that_is_no_number_takes_its_bound() {
        with_simd!(simd => {
            let lanes = Lanes::from_fn(simd, |lane| [f32::NAN, -3.0, 3.0, 0.5][lane % 4]);
            assert_eq!(lanes.at_least(-1.0).to_array()[..4], [-1.0, -1.0, 3.0, 0.5]);
            assert_eq!(lanes.at_most(1.0).to_array()[..4], [1.0, -3.0, 1.0, 0.5]);
        });
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic = "a tie"]
    fn a_tie_is_caught() {
        [(1, 'a'), (0, 'b'), (1, 'c')].sort_untied_by(|a, b| a.0.cmp(&b.0));
    }
}
