//! Boxes in world axes.

use fearless_simd::prelude::*;
use glam::Vec3A;
use rapier3d::geometry::Aabb as RapierAabb;

use super::Vectors;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb {
    pub const EMPTY: Self = Self {
        min: Vec3A::INFINITY,
        max: Vec3A::NEG_INFINITY,
    };

    #[inline(always)]
    pub fn around(centre: impl Into<Vec3A>, radius: f32) -> Self {
        let centre = centre.into();
        Self {
            min: centre - radius,
            max: centre + radius,
        }
    }

    /// All that it covers as it moves by `travel`.
    #[inline(always)]
    pub fn swept(self, travel: impl Into<Vec3A>) -> Self {
        let travel = travel.into();
        Self {
            min: self.min + travel.min(Vec3A::ZERO),
            max: self.max + travel.max(Vec3A::ZERO),
        }
    }

    #[inline(always)]
    pub fn padded(self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// A bit for each lane whose box, from its low corner to its high one, overlaps this.
    #[inline(always)]
    pub fn overlaps_lanes<S: Simd>(&self, [low, high]: [Vectors<S>; 2]) -> u64 {
        let below =
            low.x.simd_le(self.max.x) & low.y.simd_le(self.max.y) & low.z.simd_le(self.max.z);
        let above =
            high.x.simd_ge(self.min.x) & high.y.simd_ge(self.min.y) & high.z.simd_ge(self.min.z);
        (below & above).to_bitmask()
    }

    #[inline(always)]
    pub fn size(&self) -> Vec3A {
        self.max - self.min
    }

    pub fn distance_squared(&self, point: Vec3A) -> f32 {
        point.distance_squared(point.max(self.min).min(self.max))
    }
}

impl From<RapierAabb> for Aabb {
    #[inline]
    fn from(aabb: RapierAabb) -> Self {
        Self {
            min: aabb.mins.into(),
            max: aabb.maxs.into(),
        }
    }
}

impl From<Aabb> for RapierAabb {
    #[inline]
    fn from(bounds: Aabb) -> Self {
        Self::new(bounds.min.into(), bounds.max.into())
    }
}
