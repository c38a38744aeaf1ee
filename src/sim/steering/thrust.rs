//! Turns a wanted velocity into this step's velocity, within the body's limits.

use fearless_simd::prelude::*;

use super::controller::Controller;
use super::course::{Agents, LEAST_STEERING};
use super::laws::spend;
use crate::defs::Goal;
use crate::math::{Lanes, PortableLanes, Vectors};

/// Under this squared speed, which is 1 mm/s, a body has no heading for `max_turn_rate` to hold.
const AT_REST_SQUARED: f32 = 1e-6;
/// Under these m/s the nose stops following the velocity, so that a body does not spin as it
/// settles. The second is for a missile that is coasting.
const SLOWEST_FACED: f32 = 0.02;
const SLOWEST_CRUISE: f32 = 0.1;
/// Separation may take just under all of the acceleration, so that rounding leaves it within the
/// limit when the goal's share is added.
const MOST_SEPARATION: f32 = 0.999;

/// `Forward` thrust starts when the cosine between the nose and the wanted push is this, at 32°.
/// Thrust that is farther off the line would do more harm than good.
const THRUST_COSINE: f32 = 0.85;
/// It is in full when the cosine is this much more, at 11°.
const THRUST_RAMP: f32 = 0.13;
/// A body does not turn for a push that is under this share of its acceleration.
const LEAST_PUSH: f32 = 0.002;
/// Keeps a nose that is along the heading from dividing by zero.
const LEAST_SINE: f32 = 1e-6;

/// What a body is to do in this step.
pub(super) struct Desired<S: Simd> {
    pub velocity: Vectors<S>,
    /// The acceleration that separation asks for, which has first call after holding against
    /// `drift`.
    pub apart: Vectors<S>,
    /// The change of velocity that gravity and drag will make.
    pub drift: Vectors<S>,
}

impl Controller<'_> {
    /// Returns the new velocity, and the way for the nose to point, which is zero if any will do.
    #[inline(always)]
    pub fn thrust_any_way<S: Simd>(
        &self,
        agents: &Agents<S>,
        desired: &Desired<S>,
    ) -> (Vectors<S>, Vectors<S>) {
        let &Desired {
            velocity: mut wanted,
            apart,
            drift,
        } = desired;
        let velocity = agents.velocity;
        let budget = agents.limits.max_accel * self.dt;
        let is_moving = velocity.length_squared().simd_gt(AT_REST_SQUARED);
        if self.def.goal == Goal::Intercept {
            if let Some(bend) = self.bend {
                wanted = bend.limit(velocity, wanted).if_else(is_moving, wanted);
            }
            wanted = sideways_first(
                velocity,
                wanted,
                (budget - drift.length()).at_least(LEAST_STEERING * budget),
            );
        }
        let mut change = wanted - velocity;
        let mut against = drift;
        let is_crowded = apart.length_squared().simd_gt(0.0);
        if is_crowded.any_true() {
            let left = (budget - apart.length() * self.dt).at_least(0.0);
            change = change.clamp_length_max(left).if_else(is_crowded, change);
            against = (-spend(apart * self.dt, drift, budget * MOST_SEPARATION))
                .if_else(is_crowded, drift);
        }
        let mut next = velocity + drift + spend(change, against, budget);
        if let Some(bend) = self.bend {
            // It takes the nearest velocity that is within the limit, so a body that must turn
            // sharply slows down to do it.
            let heading = bend.limit(velocity, next).normalize_or_zero();
            next = (heading * next.dot(heading).at_least(0.0))
                .if_else(is_moving & drift.length().simd_lt(budget), next);
        }
        let (heading, speed) = next.normalize_and_length();
        (
            next,
            heading.only_if(speed.simd_gt(SLOWEST_FACED * agents.scale)),
        )
    }

    /// Returns the same, for a body that can push only along its `nose`.
    #[inline(always)]
    pub fn thrust_forward<S: Simd>(
        &self,
        agents: &Agents<S>,
        desired: &Desired<S>,
        nose: Vectors<S>,
    ) -> (Vectors<S>, Vectors<S>) {
        let budget = agents.limits.max_accel * self.dt;
        let accel = (desired.velocity - agents.velocity) * (1.0 / self.horizon) + desired.apart;
        let (direction, needed) =
            spend(accel * self.dt, desired.drift, budget).normalize_and_length();

        let on_line = direction.dot(nose);
        let mut thrust = needed
            * ((on_line - THRUST_COSINE) / THRUST_RAMP)
                .at_least(0.0)
                .at_most(1.0)
            * on_line.at_least(0.0);
        let (heading, speed) = agents.velocity.normalize_and_length();
        if agents.turn_rate > 0.0 {
            let most = speed * (agents.turn_rate * self.dt)
                / nose.cross(heading).length().at_least(LEAST_SINE);
            thrust = speed.simd_gt(budget).select(thrust.at_most(most), thrust);
        }
        let cruises = speed.simd_gt(
            if self.def.goal == Goal::Intercept {
                SLOWEST_CRUISE
            } else {
                f32::INFINITY
            } * agents.scale,
        );
        let bearing = direction.if_else(
            needed.simd_gt(LEAST_PUSH * budget),
            heading.only_if(cruises),
        );
        (agents.velocity + desired.drift + nose * thrust, bearing)
    }
}

/// A velocity on the way to `wanted` that puts the heading right before the speed, which is what
/// makes a hit.
#[inline(always)]
fn sideways_first<S: Simd>(
    velocity: Vectors<S>,
    wanted: Vectors<S>,
    budget: Lanes<S>,
) -> Vectors<S> {
    let (direction, speed) = wanted.normalize_and_length();
    let along = velocity.dot(direction);
    let sideways = velocity - direction * along;
    let mended = sideways.clamp_length_max(budget);
    let left = sideways - mended;
    let spare = (budget * budget - mended.length_squared())
        .at_least(0.0)
        .sqrt();
    let fastest = (speed * speed - left.length_squared()).at_least(0.0).sqrt();
    let goes_direct = along.simd_le(0.0)
        | (velocity - wanted)
            .length_squared()
            .simd_le(budget * budget);
    wanted.if_else(
        goes_direct,
        direction * fastest.at_most(along + spare) + left,
    )
}
