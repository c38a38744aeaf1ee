//! The fastest way to face a direction, and the limit on how fast a course can bend.

use glam::{Mat3, Quat, Vec3};

use super::{Limits, stopping_speed};

/// Limits how fast a course bends. Returns the new velocity, and the rotation to apply to the
/// heading.
///
/// If `max_rate` (radians a second) is 0, or `wanted` is within `max_rate * dt` of `velocity`, the
/// new velocity is `wanted`. Otherwise it is `velocity`, at the same speed, turned by exactly that
/// angle toward `wanted`.
pub fn limit_turn(velocity: Vec3, wanted: Vec3, max_rate: f32, dt: f32) -> (Vec3, Quat) {
    let (axis, angle) = turn_between(velocity, wanted, Vec3::ZERO);
    let allowed = (max_rate * dt).max(0.0);
    if max_rate <= 0.0 || angle <= allowed {
        return (wanted, Quat::from_axis_angle(axis, angle));
    }
    let turn = Quat::from_axis_angle(axis, allowed);
    (turn * velocity, turn)
}

/// The angular acceleration for this step that turns `forward` to `direction` soonest, without
/// overshoot.
///
/// It also cancels any `spin` that does not help. `direction_spin` is the angular velocity of
/// `direction` itself, which lets it track with no lag; pass zero for a still one. Add
/// `acceleration * dt` to the spin, and then rotate by `spin * dt`.
pub fn turn_acceleration(
    forward: Vec3,
    spin: Vec3,
    direction: Vec3,
    direction_spin: Vec3,
    limits: Limits,
    dt: f32,
) -> Vec3 {
    if !(limits.max_accel > 0.0 && dt > 0.0) {
        return Vec3::ZERO;
    }
    let wanted = turning_spin(
        turn_between(forward, direction, spin),
        direction_spin,
        limits,
        dt,
    );
    ((wanted - spin) / dt).clamp_length_max(limits.max_accel)
}

/// [`turn_acceleration`] as a torque in newton-metres, for an `inertia` tensor in world axes.
///
/// With rapier, apply `torque * dt` as an impulse, and turn the body's gyroscopic forces off.
pub fn turn_torque(
    inertia: Mat3,
    forward: Vec3,
    spin: Vec3,
    direction: Vec3,
    direction_spin: Vec3,
    limits: Limits,
    dt: f32,
) -> Vec3 {
    inertia * turn_acceleration(forward, spin, direction, direction_spin, limits, dt)
}

/// The spin to aim for, with a turn of `angle` about `axis` still to make.
#[inline]
fn turning_spin((axis, angle): (Vec3, f32), direction_spin: Vec3, limits: Limits, dt: f32) -> Vec3 {
    (direction_spin + axis * stopping_speed(angle, limits.max_accel, dt))
        .clamp_length_max(limits.max_speed.max(0.0))
}

/// The unit axis and the angle of the shortest turn between two vectors of any length; no turn if
/// one is zero. Opposite vectors have many axes: it takes the one nearest to `preferred`, or else
/// to +Y.
#[inline(always)]
pub(crate) fn turn_between(from: Vec3, to: Vec3, preferred: Vec3) -> (Vec3, f32) {
    let cross = from.cross(to);
    let cosine = from.dot(to);
    let sine = cross.length();
    // Under a quarter of a radian, which is where a guided body spends its time, five terms give
    // the arctangent.
    if sine < 0.25 * cosine && (1e-9..1e15).contains(&cosine) {
        let tangent = sine / cosine;
        let axis = if sine > 1e-6 * cosine {
            cross / sine
        } else {
            return (Vec3::Y, 0.0);
        };
        let square = tangent * tangent;
        return (
            axis,
            tangent
                * (1.0
                    - square
                        * (1.0 / 3.0
                            - square * (0.2 - square * (1.0 / 7.0 - square * (1.0 / 9.0))))),
        );
    }
    turn_far(from, to, preferred)
}

fn turn_far(from: Vec3, to: Vec3, preferred: Vec3) -> (Vec3, f32) {
    let from = from.normalize_or_zero();
    let to = to.normalize_or_zero();
    let cross = from.cross(to);
    let cosine = from.dot(to);
    let sine = cross.length();
    if sine > 1e-6 {
        // `acos` would be coarse near parallel, just where a turn settles.
        return (cross / sine, libm::atan2f(sine, cosine));
    }
    if cosine >= 0.0 {
        return (Vec3::Y, 0.0);
    }
    let across =
        |hint: Vec3| Some(hint.reject_from_normalized(from)).filter(|axis| axis.length() > 1e-3);
    (
        across(preferred.normalize_or_zero())
            .or(across(Vec3::Y))
            .map_or(Vec3::X, Vec3::normalize),
        std::f32::consts::PI,
    )
}
