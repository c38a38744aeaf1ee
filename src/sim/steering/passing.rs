//! How squads of one flock that are bound for different places get past each other.
//!
//! A crowded body goes with its neighbours. If those were bound the other way, their mean velocity
//! would be zero and both squads would stop for good. So a body flocks only with its mates, whose
//! targets are near its own, and the rest are strangers that it merely dodges.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::spacing::repulsion;
use crate::math::{Mask, PortableLanes, Vectors};

/// Two targets are one place if they are no farther apart than this share of the way there, which
/// is about 15° as the body sees them. So missiles that chase a far group of enemies fly as one.
const SAME_WAY: f32 = 0.25;
/// Strangers push each other within this share of the personal space. It is less than all of it, so
/// that a body fits between two strangers that are side by side.
const PASSING_SPACE: f32 = 0.75;
/// A body looks ahead for this many times as long as it needs to move one passing space.
const FORESIGHT: f32 = 3.0;
/// A stranger is taken to be this share of the passing space to the left of where it is, so two
/// that meet exactly head on both keep right.
const KEEP_RIGHT: f32 = 0.05;
/// A crowded body whose way is blocked keeps this share of its own goal. That is enough to get
/// solid bodies past each other, and more would press mates together.
const INSISTENCE: f32 = 0.2;

/// Where one body is bound, in every lane.
#[derive(Clone, Copy)]
pub(super) struct Destination<S: Simd> {
    target: Vectors<S>,
    /// The squared distance from it within which a mate's target is.
    tolerance_squared: f32,
}

impl<S: Simd> Destination<S> {
    #[inline(always)]
    pub fn new(simd: S, position: Vec3, target: Vec3, space: f32) -> Self {
        Self {
            target: Vectors::splat(simd, target),
            tolerance_squared: (SAME_WAY * SAME_WAY * position.distance_squared(target))
                .max(space * space),
        }
    }

    /// Which of the neighbours that have these `targets` are strangers. A body with no target has
    /// NaN for one, which makes it everybody's mate.
    #[inline(always)]
    pub fn strangers(&self, targets: Vectors<S>) -> Mask<S> {
        (targets - self.target)
            .length_squared()
            .simd_gt(self.tolerance_squared)
    }
}

/// How one body dodges strangers.
pub(super) struct Dodge<S: Simd> {
    velocity: Vectors<S>,
    course: Vectors<S>,
    /// What is added to the offset of each stranger.
    bias: Vectors<S>,
    space: f32,
    /// The seconds that it looks ahead.
    horizon: f32,
}

impl<S: Simd> Dodge<S> {
    /// `course` points to its target, and it keeps right about `up`. `accel` and the personal
    /// `space` are at its scale.
    #[inline(always)]
    pub fn new(simd: S, velocity: Vec3, course: Vec3, up: Vec3, accel: f32, space: f32) -> Self {
        let space = space * PASSING_SPACE;
        // A course that is along `up` keeps right about the next axis instead.
        let left = up.cross(course).try_normalize().unwrap_or_else(|| {
            Vec3::new(up.z, up.x, up.y)
                .cross(course)
                .normalize_or_zero()
        });
        Self {
            velocity: Vectors::splat(simd, velocity),
            course: Vectors::splat(simd, course),
            bias: Vectors::splat(simd, left * (KEEP_RIGHT * space)),
            space,
            // From rest, a distance d takes the time sqrt(2 d / a).
            horizon: FORESIGHT * (2.0 * space / accel).sqrt(),
        }
    }

    /// Which of the strangers at these `offsets` stand in its way: those ahead of it, and within
    /// the personal space.
    #[inline(always)]
    pub fn blockers(&self, offsets: Vectors<S>) -> Mask<S> {
        let space = self.space / PASSING_SPACE;
        offsets.dot(self.course).simd_gt(0.0) & offsets.length_squared().simd_lt(space * space)
    }

    /// The pushes of strangers at these `offsets`, as strong as those of mates that are as far into
    /// the personal space.
    ///
    /// Each pushes from where it will be when it is nearest. For one that is coming on, that is
    /// straight across its path, so a dodge never brakes.
    #[inline(always)]
    pub fn pushes(&self, offsets: Vectors<S>, velocities: Vectors<S>) -> Vectors<S> {
        let offsets = offsets + self.bias;
        let relative = velocities - self.velocity;
        // The length of offset + relative t is least at t = -offset · relative / relative².
        let seconds = -offsets.dot(relative) / (relative.length_squared() + f32::MIN_POSITIVE);
        let miss = offsets + relative * seconds.at_least(0.0).at_most(self.horizon);
        let strength = repulsion(miss.length_squared(), self.space);
        miss * (strength * (-1.0 / PASSING_SPACE))
    }
}

/// What a crowded body wants when strangers block its way. It would otherwise `follow` its mates,
/// who may have stopped too. `travel` is the velocity that its goal asks for, and it bears 45° to
/// the right of that, so that two squads that are pressed together slide apart.
#[inline(always)]
pub(super) fn push_past<S: Simd>(follow: Vectors<S>, travel: Vectors<S>, up: Vec3) -> Vectors<S> {
    let right = travel.cross(Vectors::splat(travel.x.simd, up));
    follow + (travel + right - follow) * INSISTENCE
}
