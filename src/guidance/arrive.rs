//! The fastest way to stop on a point.

use glam::Vec3;

use super::{Limits, stopping_speed};

/// The acceleration for this step that stops on a target soonest, without overshoot, and then keeps
/// station.
///
/// `offset` is the target's position less your own. Holding against `gravity` comes out of
/// `limits.max_accel`: add `(acceleration + gravity) * dt` to the velocity, and then
/// `velocity * dt` to the position.
pub fn arrive_acceleration(
    offset: Vec3,
    velocity: Vec3,
    target_velocity: Vec3,
    gravity: Vec3,
    limits: Limits,
    dt: f32,
) -> Vec3 {
    if !(limits.max_accel > 0.0 && dt > 0.0) {
        return Vec3::ZERO;
    }
    let wanted = arrival_velocity(offset, target_velocity, gravity, limits, dt);
    spend(wanted - velocity, gravity * dt, limits.max_accel * dt) / dt
}

/// [`arrive_acceleration`] as a force in newtons, for a body of `mass` kilograms.
///
/// With rapier, apply `force * dt` as an impulse: a force is spread over substeps, which moves the
/// body less.
pub fn arrive_force(
    mass: f32,
    offset: Vec3,
    velocity: Vec3,
    target_velocity: Vec3,
    gravity: Vec3,
    limits: Limits,
    dt: f32,
) -> Vec3 {
    mass * arrive_acceleration(offset, velocity, target_velocity, gravity, limits, dt)
}

/// The velocity to aim for: the target's, plus the fastest approach that can still be braked.
#[inline(always)]
pub(crate) fn arrival_velocity(
    offset: Vec3,
    target_velocity: Vec3,
    gravity: Vec3,
    limits: Limits,
    dt: f32,
) -> Vec3 {
    let (toward, distance) = offset.normalize_and_length();
    let Some(allowed) = farthest_within(target_velocity, toward, limits.max_speed) else {
        let approach = stopping_speed(distance, limits.max_accel, dt);
        return (target_velocity + toward * approach).clamp_length_max(limits.max_speed.max(0.0));
    };
    let braking = farthest_within(-gravity, -toward, limits.max_accel).unwrap_or(limits.max_accel);
    // Most of a long flight is far enough out that the speed limit decides.
    let is_cruising = allowed * (allowed + 2.0 * braking * dt) <= 2.0 * braking * distance;
    target_velocity
        + toward
            * if is_cruising {
                allowed
            } else {
                stopping_speed(distance, braking, dt).min(allowed)
            }
}

/// The push, no longer than `budget`, that first cancels `drift` and then makes as much of `change`
/// as it can. All three are changes of velocity over one step.
#[inline(always)]
pub(crate) fn spend(change: Vec3, drift: Vec3, budget: f32) -> Vec3 {
    let whole = change - drift;
    if whole.length_squared() <= budget * budget {
        return whole;
    }
    if drift == Vec3::ZERO {
        return whole * (budget / whole.length());
    }
    let direction = change.normalize_or_zero();
    match farthest_within(-drift, direction, budget) {
        Some(length) => direction * length - drift,
        None => whole.clamp_length_max(budget),
    }
}

/// How far one can go from `start` along a unit `direction` and stay within `radius` of the origin,
/// if `start` is.
#[inline]
fn farthest_within(start: Vec3, direction: Vec3, radius: f32) -> Option<f32> {
    if start == Vec3::ZERO {
        return Some(radius).filter(|&radius| radius > 0.0);
    }
    let room = radius * radius - start.length_squared();
    let along = start.dot(direction);
    (room > 0.0 && radius > 0.0).then(|| (along * along + room).sqrt() - along)
}
