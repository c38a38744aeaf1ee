//! Turns a wanted velocity into this step's velocity, within the body's limits.

use fearless_simd::prelude::*;

use super::controller::Controller;
use super::course::Agents;
use super::laws::spend;
use crate::defs::Goal;
use crate::math::{Lanes, Vectors};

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
    /// The velocity, and the way for the nose to point or zero.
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
        let is_moving = velocity.length_squared().simd_gt(1e-6);
        if self.def.goal == Goal::Intercept {
            if let Some(bend) = self.bend {
                wanted = bend.limit(velocity, wanted).if_else(is_moving, wanted);
            }
            wanted = sideways_first(
                velocity,
                wanted,
                (budget - drift.length()).max(0.1 * budget),
            );
        }
        let mut change = wanted - velocity;
        let mut against = drift;
        let is_crowded = apart.length_squared().simd_gt(0.0);
        if is_crowded.any_true() {
            let left = (budget - apart.length() * self.dt).max(0.0);
            change = change.clamp_length_max(left).if_else(is_crowded, change);
            against = (-spend(apart * self.dt, drift, budget * 0.999)).if_else(is_crowded, drift);
        }
        let mut next = velocity + drift + spend(change, against, budget);
        if let Some(bend) = self.bend {
            // The nearest velocity that is within the limit, so a body that must turn sharply slows
            // down to do it.
            let heading = bend.limit(velocity, next).normalize_or_zero();
            next = (heading * next.dot(heading).max(0.0))
                .if_else(is_moving & drift.length().simd_lt(budget), next);
        }
        let (heading, speed) = next.normalize_and_length();
        (next, heading.only_if(speed.simd_gt(0.02 * agents.scale)))
    }

    /// The same for a body that can push only along its `nose`.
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
        // Thrust that is well off the line would do more harm than good.
        let on_line = direction.dot(nose);
        let mut thrust = needed * ((on_line - 0.85) / 0.13).max(0.0).min(1.0) * on_line.max(0.0);
        let (heading, speed) = agents.velocity.normalize_and_length();
        if agents.turn_rate > 0.0 {
            let most =
                speed * (agents.turn_rate * self.dt) / nose.cross(heading).length().max(1e-6);
            thrust = speed.simd_gt(budget).select(thrust.min(most), thrust);
        }
        let cruises = speed.simd_gt(
            if self.def.goal == Goal::Intercept {
                0.1
            } else {
                f32::INFINITY
            } * agents.scale,
        );
        let bearing = direction.if_else(needed.simd_gt(0.002 * budget), heading.only_if(cruises));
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
    let spare = (budget * budget - mended.length_squared()).max(0.0).sqrt();
    let fastest = (speed * speed - left.length_squared()).max(0.0).sqrt();
    let goes_direct = along.simd_le(0.0)
        | (velocity - wanted)
            .length_squared()
            .simd_le(budget * budget);
    wanted.if_else(goes_direct, direction * fastest.min(along + spare) + left)
}
