//! The viewer, and what it can see.

use fearless_simd::prelude::*;
use glam::{Mat4, Vec3, Vec3A, Vec4};

use crate::math::{Aabb, Lanes, Mask, Vectors};

/// The viewer, whom alpha batches are sorted for and ribbons are turned to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// In metres.
    pub position: Vec3,
    /// The unit direction that it looks in.
    pub forward: Vec3,
    /// Whether its lines of sight are all along `forward`. Default: false.
    pub is_orthographic: bool,
    pub(crate) frustum: Option<Frustum>,
    /// With this, blended batches are interleaved.
    pub(crate) max_batches: Option<usize>,
}

impl Camera {
    /// A camera at `position` that looks along `forward`. A zero or non-finite direction means -Z,
    /// and a position that is not finite means the origin.
    pub fn new(position: Vec3, forward: Vec3) -> Self {
        let position = if position.is_finite() {
            position
        } else {
            Vec3::ZERO
        };
        Self {
            position,
            forward: forward.normalize_or(Vec3::NEG_Z),
            is_orthographic: false,
            frustum: None,
            max_batches: None,
        }
    }

    /// Says that it is orthographic, so that ribbons turn to its direction and not to its position.
    #[must_use]
    pub fn orthographic(self) -> Self {
        Self {
            is_orthographic: true,
            ..self
        }
    }

    /// Leaves what is out of view out of the batches. `view_projection` takes the world to clip
    /// space, with any convention for depth, and also says whether the camera is
    /// [orthographic](Self::orthographic). A matrix that is not finite hides nothing.
    #[must_use]
    pub fn with_frustum(self, view_projection: Mat4) -> Self {
        Self {
            is_orthographic: view_projection.row(3).truncate() == Vec3::ZERO,
            frustum: Some(Frustum::new(view_projection)),
            ..self
        }
    }

    /// Asks for blended batches to be cut and interleaved by depth, so that a far system does not
    /// cover a near one. A higher `order` is still drawn on top.
    ///
    /// There are then at most `max_batches`, or as many as without this if that is more. When they
    /// are too few, particles at about the same depth keep the order of their systems. A few
    /// hundred are enough for a busy scene.
    #[must_use]
    pub fn interleaved(self, max_batches: usize) -> Self {
        Self {
            max_batches: Some(max_batches),
            ..self
        }
    }

    /// Whether any of a box may be in view.
    #[inline]
    pub(crate) fn may_see(&self, bounds: &Aabb) -> bool {
        self.frustum
            .as_ref()
            .is_none_or(|frustum| frustum.overlaps(bounds))
    }
}

/// Each plane is a unit normal that points inward, and the height of the origin above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frustum {
    pub planes: [Vec4; 6],
}

impl Frustum {
    fn new(view_projection: Mat4) -> Self {
        // Depth runs from 0 or from -w up to w, either way round, so -w is safe for all of them.
        let [x, y, z, w] = [0, 1, 2, 3].map(|index| view_projection.row(index));
        let planes = [w + x, w - x, w + y, w - y, w + z, w - z].map(|plane| {
            let unit = plane / plane.truncate().length();
            // A plane at infinity has no normal, and hides nothing.
            if unit.is_finite() { unit } else { Vec4::W }
        });
        Self { planes }
    }

    /// It may also say yes for a box that is just off one of its edges.
    #[inline]
    pub fn overlaps(&self, bounds: &Aabb) -> bool {
        !self
            .planes
            .iter()
            .any(|&plane| height_of_corner(plane, bounds.max, bounds.min) < 0.0)
    }

    #[inline]
    pub fn contains(&self, bounds: &Aabb) -> bool {
        self.planes
            .iter()
            .all(|&plane| height_of_corner(plane, bounds.min, bounds.max) >= 0.0)
    }

    /// As [`overlaps`](Self::overlaps), for a ball in each lane.
    #[inline(always)]
    pub fn overlaps_balls<S: Simd>(&self, centre: Vectors<S>, radius: Lanes<S>) -> Mask<S> {
        let mut lowest = Lanes::splat(radius.simd, f32::INFINITY);
        for plane in &self.planes {
            lowest = lowest
                .min((centre.x * plane.x + centre.y * plane.y) + (centre.z * plane.z + plane.w));
        }
        lowest.simd_ge(-radius)
    }
}

/// The height above `plane` of the corner that is at `ahead` along each axis where the plane's
/// normal is positive, and at `behind` along the others.
#[inline]
fn height_of_corner(plane: Vec4, ahead: Vec3A, behind: Vec3A) -> f32 {
    let normal = Vec3A::from_vec4(plane);
    normal.dot(Vec3A::select(normal.cmpgt(Vec3A::ZERO), ahead, behind)) + plane.w
}
