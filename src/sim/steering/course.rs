//! The velocity that each goal asks for, before flocks, obstacles and limits have their say.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::laws::{LaneLimits, arrival_velocity};
use crate::math::{Lanes, Mask, PortableLanes, Vectors, upright};

/// A body with `Forward` thrust plans to brake with this share of its acceleration, since its nose
/// is never quite on the line.
const FORWARD_BRAKING: f32 = 0.9;
/// A body counts on this share of its acceleration even if gravity takes it all, so that it still
/// tries to steer.
pub(super) const LEAST_STEERING: f32 = 0.1;
/// The most of its spare acceleration that an orbit may take. The rest corrects errors.
const ORBIT_SHARE: f32 = 0.8;
/// The smallest orbit, in metres, which keeps a small scale from dividing by zero.
const SMALLEST_ORBIT: f32 = 1e-3;

/// The rounds of Newton's method for a meeting point. It is found again in each step, so what error
/// is left does not last.
const MEETING_ROUNDS: usize = 5;
/// A round changes the time by no more than this factor, which keeps a flat slope from throwing it
/// far off.
const MOST_MEETING_CHANGE: f32 = 4.0;
/// A body that gains on its target by fewer m/s than this cannot catch it yet, so a later time is
/// tried.
const LEAST_GAIN: f32 = 1e-3;
/// A meeting point whose squared distance is past this has run away, and the target is used.
const FARTHEST_MEETING_SQUARED: f32 = 1e30;

/// A body that is flying straight turns again once its target is this many radii from the centre
/// of its turning circle. The margin keeps it from flickering between the two.
const CLEAR_OF_CIRCLE: f32 = 1.15;
/// A target that is inside the turning circle by less than this share of `reach` is still reached.
const REACH_SHARE: f32 = 0.8;

/// A guided body in each lane, at the start of a step and with its limits scaled.
pub(super) struct Agents<S: Simd> {
    pub position: Vectors<S>,
    pub velocity: Vectors<S>,
    pub target: Vectors<S>,
    pub target_velocity: Vectors<S>,
    /// Gravity and steady forces.
    pub pull: Vectors<S>,
    pub limits: LaneLimits<S>,
    pub scale: Lanes<S>,
    /// Radians a second; 0 for no limit.
    pub turn_rate: f32,
    /// Seconds that it needs to turn round before it can brake; 0 unless its thrust is `Forward`.
    pub turnaround: f32,
    pub dt: f32,
}

impl<S: Simd> Agents<S> {
    #[inline(always)]
    pub fn arrive(&self) -> Vectors<S> {
        self.approach(self.target - self.position, self.target_velocity, self.pull)
    }

    #[inline(always)]
    fn approach(
        &self,
        offset: Vectors<S>,
        goal_velocity: Vectors<S>,
        pull: Vectors<S>,
    ) -> Vectors<S> {
        if self.turnaround == 0.0 {
            return arrival_velocity(offset, goal_velocity, pull, self.limits, self.dt);
        }
        // It coasts for the time T that it needs to turn round, and then brakes at a. From the
        // speed v that takes the distance v T + v² / 2a, which is solved for v.
        let (toward, distance) = offset.normalize_and_length();
        let braking = FORWARD_BRAKING * self.left_after(pull);
        let coasting = braking * self.turnaround;
        let safe = (coasting * coasting + 2.0 * braking * distance).sqrt() - coasting;
        (goal_velocity + toward * safe).clamp_length_max(self.limits.max_speed)
    }

    /// The acceleration that it can count on while it holds against `pull`.
    #[inline(always)]
    fn left_after(&self, pull: Vectors<S>) -> Lanes<S> {
        (self.limits.max_accel - pull.length()).at_least(LEAST_STEERING * self.limits.max_accel)
    }

    /// It arrives at the nearest point of the ring, in a frame that goes round with the ring.
    #[inline(always)]
    pub fn orbit(&self, radius: f32, speed: f32, world_up: Vec3) -> Vectors<S> {
        let simd = self.scale.simd;
        let from_centre = self.position - self.target;
        let up = Vectors::splat(simd, world_up);
        let (out, distance) = (from_centre - up * from_centre.dot(up)).normalize_and_length();
        let any_side = Vectors::splat(simd, upright(world_up) * Vec3::X);
        let out = out.if_else(distance.simd_gt(0.0), any_side);
        let radius = (radius * self.scale).at_least(SMALLEST_ORBIT);
        let LaneLimits {
            max_accel,
            max_speed,
        } = self.limits;
        // It flies no faster than lets it hold the circle: v² / r is its inward acceleration.
        let spare = (max_accel * max_accel - self.pull.length_squared())
            .at_least(0.0)
            .sqrt();
        let fastest = (ORBIT_SHARE * spare * radius).sqrt().at_most(max_speed);
        let speed = (speed * self.scale).at_least(-fastest).at_most(fastest);
        let inward = speed * speed / radius;
        // A step is a chord, which points half the step's angle inward of the tangent.
        let along = up.cross(out) * speed - out * (inward * (self.dt / 2.0));
        self.approach(
            out * radius - from_centre,
            self.target_velocity + along,
            self.pull + out * inward,
        )
    }

    /// Where it will meet its target, if it speeds up all the way there.
    #[inline(always)]
    pub fn meeting_point(&self) -> Vectors<S> {
        let offset = self.target - self.position;
        let accel = self.limits.max_accel;
        let top = self.limits.max_speed;
        let speed = self.velocity.length().at_most(top);
        let target_speed = self.target_velocity.length();
        if target_speed.simd_eq(0.0).all_true() {
            return self.target;
        }
        // Newton's method on the distance flown less the distance to be flown, from a guess that is
        // too soon.
        let closing = speed + target_speed;
        let distance = offset.length();
        let mut seconds =
            2.0 * distance / (closing + (closing * closing + 2.0 * accel * distance).sqrt());
        for _ in 0..MEETING_ROUNDS {
            let speeding = seconds.at_most((top - speed) / accel);
            let last_speed = speed + accel * speeding;
            let flown = (speed + last_speed) * 0.5 * speeding + last_speed * (seconds - speeding);
            let (toward, needed) = (offset + self.target_velocity * seconds).normalize_and_length();
            let gaining = last_speed - toward.dot(self.target_velocity);
            let next = gaining
                .simd_gt(LEAST_GAIN)
                .select(seconds + (needed - flown) / gaining, 2.0 * seconds);
            seconds = next
                .at_most(MOST_MEETING_CHANGE * seconds)
                .at_least(seconds / MOST_MEETING_CHANGE);
        }
        let point = self.target + self.target_velocity * seconds;
        point.if_else(
            point.length_squared().simd_lt(FARTHEST_MEETING_SQUARED),
            self.target,
        )
    }

    /// Heads for `point`, as fast as it can be going in `horizon` seconds.
    #[inline(always)]
    pub fn intercept(&self, point: Vectors<S>, horizon: f32) -> Vectors<S> {
        let (heading, speed) = self.velocity.normalize_and_length();
        let (toward, distance) = (point - self.position).normalize_and_length();
        toward.if_else(distance.simd_gt(0.0), heading)
            * (speed + self.limits.max_accel * horizon).at_most(self.limits.max_speed)
    }

    /// Whether `point` is so far inside its turning circle that turning would only orbit it. Once
    /// that is so, it stays so until the point is well outside again. There must be a `turn_rate`.
    #[inline(always)]
    pub fn cannot_turn_to(&self, point: Vectors<S>, reach: f32, could_not: Mask<S>) -> Mask<S> {
        let (heading, speed) = self.velocity.normalize_and_length();
        let offset = point - self.position;
        let (inward, aside) = (offset - heading * offset.dot(heading)).normalize_and_length();
        let radius = (speed / self.turn_rate).at_least(speed * speed / self.left_after(self.pull));
        let inside = could_not.select(
            CLEAR_OF_CIRCLE * radius,
            radius - REACH_SHARE * reach * self.scale,
        );
        aside.simd_gt(0.0).select(
            (offset - inward * radius).length().simd_lt(inside),
            could_not,
        )
    }
}
