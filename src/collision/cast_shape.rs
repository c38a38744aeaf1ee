//! What is swept, and along what.

use glam::{Quat, Vec3};
use rapier3d::parry::shape::{Ball, Shape};

use super::SKIN;
use super::geometry::{Geometry, Placed, rounding_at};
use crate::math::Corridor;

/// A particle's shape, turned as it is for the whole sweep.
#[derive(Clone, Copy)]
pub(crate) struct CastShape<'a> {
    /// The ball itself where there is no `shape`; otherwise one that holds it.
    pub radius: f32,
    pub shape: Option<(&'a dyn Shape, Quat)>,
}

/// A straight stretch of a particle's path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub start: Vec3,
    pub travel: Vec3,
    /// When it begins and ends, in seconds into the step.
    pub span: [f32; 2],
}

impl Leg {
    #[inline(always)]
    pub fn position(&self, share: f32) -> Vec3 {
        self.start + self.travel * share
    }

    /// Seconds into the step.
    #[inline(always)]
    pub fn offset(&self, share: f32) -> f32 {
        self.span[0] + (self.span[1] - self.span[0]) * share
    }

    /// Undoes [`offset`](Self::offset).
    #[inline(always)]
    pub fn share_at(&self, offset: f32) -> f32 {
        (offset - self.span[0]) / (self.span[1] - self.span[0]).max(1e-9)
    }

    /// What a ball of this radius covers along it.
    #[inline(always)]
    pub fn corridor(&self, radius: f32) -> Corridor {
        Corridor::of_ball(self.start, self.travel, radius)
    }
}

impl<'a> CastShape<'a> {
    pub fn ball(radius: f32) -> Self {
        Self {
            radius,
            shape: None,
        }
    }

    #[inline(always)]
    pub(super) fn at(&self, position: Vec3) -> Placed<'a> {
        match self.shape {
            None => Placed::ball(position, self.radius),
            Some((shape, rotation)) => Placed::new(shape, position, rotation, self.radius),
        }
    }

    /// Calls `query` with it as a thing to be hit, and its rotation.
    #[inline]
    pub(super) fn with_geometry<T>(&self, query: impl FnOnce(Geometry<'_>, Quat) -> T) -> T {
        match self.shape {
            Some((shape, rotation)) => query(Geometry::plain(shape), rotation),
            None => query(Geometry::plain(&Ball::new(self.radius)), Quat::IDENTITY),
        }
    }

    /// How far the shape reaches from its position along a unit `direction`.
    pub fn extent(&self, direction: Vec3) -> f32 {
        self.at(Vec3::ZERO).extent(direction)
    }

    /// From its position to a point well inside it.
    pub fn centre(&self) -> Vec3 {
        self.at(Vec3::ZERO).centre()
    }

    /// Half its width where it is thinnest.
    pub fn thickness(&self) -> f32 {
        self.shape
            .map_or(self.radius, |(shape, _)| shape.ccd_thickness())
    }

    /// The metres to leave between it and a surface. That is less than [`SKIN`] for a tiny shape,
    /// which would be pushed through the other side of a corner, and more far from the origin,
    /// where an `f32` is coarse.
    #[inline]
    pub fn skin(&self, position: Vec3) -> f32 {
        (self.thickness() / 2.0).clamp(SKIN / 5.0, SKIN) + rounding_at(position)
    }
}
