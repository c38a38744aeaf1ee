//! The laws of [`guidance`](crate::guidance), for a body in each lane. They are derived there, and
//! a test here holds the two forms together.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use fearless_simd::prelude::*;

use crate::guidance;
use crate::math::{Lanes, Mask, PortableLanes, Vectors, each_bit, only_if};

/// More units of distance than this would overflow in the root of [`stopping_speed`].
const MOST_UNITS: f32 = 1e30;
/// Two directions with a smaller sine between them are parallel, as far as an `f32` can tell.
const PARALLEL_SINE: f32 = 1e-6;
/// The tangent of 22.5°, past which an angle is nearer to 45° than to 0.
const TAN_PI_8: f32 = 0.414_213_57;

#[derive(Clone, Copy)]
pub(super) struct LaneLimits<S: Simd> {
    pub max_accel: Lanes<S>,
    pub max_speed: Lanes<S>,
}

#[inline(always)]
pub(super) fn stopping_speed<S: Simd>(
    distance: Lanes<S>,
    max_accel: Lanes<S>,
    dt: f32,
) -> Lanes<S> {
    let change = max_accel * dt;
    let units = (distance / (change * dt)).at_most(MOST_UNITS);
    let steps = (((1.0 + 8.0 * units).sqrt() - 1.0) * 0.5).floor();
    only_if(
        change * (units / (steps + 1.0) + steps * 0.5),
        distance.simd_gt(0.0) & max_accel.simd_gt(0.0),
    )
}

#[inline(always)]
pub(super) fn arrival_velocity<S: Simd>(
    offset: Vectors<S>,
    target_velocity: Vectors<S>,
    gravity: Vectors<S>,
    LaneLimits {
        max_accel,
        max_speed,
    }: LaneLimits<S>,
    dt: f32,
) -> Vectors<S> {
    let (toward, distance) = offset.normalize_and_length();
    let (allowed, can_keep_up) = farthest_within(target_velocity, toward, max_speed);
    let (braking, can_hover) = farthest_within(gravity, toward, max_accel);
    let approach = stopping_speed(
        distance,
        (can_keep_up & can_hover).select(braking, max_accel),
        dt,
    );
    let wanted = target_velocity + toward * can_keep_up.select(approach.at_most(allowed), approach);
    if can_keep_up.all_true() {
        wanted
    } else {
        wanted.if_else(can_keep_up, wanted.clamp_length_max(max_speed))
    }
}

#[inline(always)]
pub(super) fn spend<S: Simd>(
    change: Vectors<S>,
    drift: Vectors<S>,
    budget: Lanes<S>,
) -> Vectors<S> {
    let whole = change - drift;
    let fits = whole.length_squared().simd_le(budget * budget);
    if fits.all_true() {
        return whole;
    }
    let direction = change.normalize_or_zero();
    let (length, can_cancel) = farthest_within(-drift, direction, budget);
    let most = direction * length - drift;
    whole.if_else(
        fits,
        if can_cancel.all_true() {
            most
        } else {
            most.if_else(can_cancel, whole.clamp_length_max(budget))
        },
    )
}

/// How far one can go from `start` along `direction` and stay within `radius` of the origin. The
/// mask has the lanes where `start` is within it; in the others the length means nothing.
#[inline(always)]
fn farthest_within<S: Simd>(
    start: Vectors<S>,
    direction: Vectors<S>,
    radius: Lanes<S>,
) -> (Lanes<S>, Mask<S>) {
    let room = radius * radius - start.length_squared();
    let along = start.dot(direction);
    ((along * along + room).sqrt() - along, room.simd_gt(0.0))
}

/// `from` and `to` are of unit length, or zero. Where there is no turn the axis is zero.
#[inline(always)]
pub(super) fn turn_between<S: Simd>(
    from: Vectors<S>,
    to: Vectors<S>,
    preferred: Vectors<S>,
) -> (Vectors<S>, Lanes<S>) {
    let cross = from.cross(to);
    let cosine = from.dot(to);
    let sine = cross.length();
    let has_axis = sine.simd_gt(PARALLEL_SINE);
    let mut axis = cross * only_if(1.0 / sine, has_axis);
    let mut angle = only_if(angle_of(sine, cosine), has_axis);
    each_bit((!has_axis & cosine.simd_lt(0.0)).to_bitmask(), |lane| {
        let opposite = guidance::turn_between(from.lane(lane), to.lane(lane), preferred.lane(lane));
        axis.set_lane(lane, opposite.0);
        angle[lane] = opposite.1;
    });
    (axis, angle)
}

/// `atan2`, for a positive `sine`.
#[inline(always)]
fn angle_of<S: Simd>(sine: Lanes<S>, cosine: Lanes<S>) -> Lanes<S> {
    // Measured from the nearest multiple of 45°, the angle is small enough for eight terms to be
    // exact to an `f32`.
    let low = sine.at_most(cosine.abs());
    let high = sine.at_least(cosine.abs());
    let is_diagonal = low.simd_gt(high * TAN_PI_8);
    let tangent = (low - only_if(high, is_diagonal)) / (high + only_if(low, is_diagonal));
    let square = tangent * tangent;
    let mut series = Lanes::splat(sine.simd, 1.0 / 15.0);
    for term in [
        1.0 / 13.0,
        1.0 / 11.0,
        1.0 / 9.0,
        1.0 / 7.0,
        1.0 / 5.0,
        1.0 / 3.0,
        1.0,
    ] {
        series = term - square * series;
    }
    let angle = tangent * series + only_if(FRAC_PI_4.simd_into(sine.simd), is_diagonal);
    let angle = sine.simd_gt(cosine.abs()).select(FRAC_PI_2 - angle, angle);
    cosine.simd_lt(0.0).select(PI - angle, angle)
}

/// The most that a course may bend in one step.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    angle: f32,
    sine: f32,
    cosine: f32,
}

impl Bend {
    pub fn new(angle: f32) -> Self {
        Self {
            angle,
            sine: libm::sinf(angle),
            cosine: libm::cosf(angle),
        }
    }

    /// The velocity of [`guidance::limit_turn`].
    #[inline(always)]
    pub fn limit<S: Simd>(self, velocity: Vectors<S>, wanted: Vectors<S>) -> Vectors<S> {
        let no_preference = Vectors::splat(velocity.x.simd, glam::Vec3::ZERO);
        let (axis, angle) = turn_between(
            velocity.normalize_or_zero(),
            wanted.normalize_or_zero(),
            no_preference,
        );
        wanted.if_else(
            angle.simd_le(self.angle),
            velocity * self.cosine + axis.cross(velocity) * self.sine,
        )
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::math::{Key, LANES, with_simd};

    fn compare<S: Simd>(simd: S, seed: u64) {
        let mut random = Key(seed).random();
        let mut any = || {
            let vectors = [(); LANES].map(|()| match random.below(6) {
                0 => Vec3::ZERO,
                1 => Vec3::X,
                2 => Vec3::NEG_X * 3.0,
                _ => random.on_sphere() * 10_f32.powf(4.0 * random.unit() - 2.0),
            });
            Vectors::from_fn(simd, |lane| vectors[lane])
        };
        let a = any();
        let b = any();
        let c = any();
        let accel = any().length() + 0.5;
        let speed = any().length() + 2.5;
        let dt = 0.02;
        let arrival = arrival_velocity(
            a,
            b,
            c,
            LaneLimits {
                max_accel: accel,
                max_speed: speed,
            },
            dt,
        );
        let (axis, angle) = turn_between(a.normalize_or_zero(), b.normalize_or_zero(), c);
        let spent = spend(a, b, accel);
        let bent = Bend::new(0.3).limit(a, b);
        for lane in 0..LANES {
            let a = a.lane(lane);
            let b = b.lane(lane);
            let c = c.lane(lane);
            let limits = guidance::Limits::new(accel[lane]).with_max_speed(speed[lane]);
            let turn = guidance::turn_between(a, b, c);
            assert!(
                (angle[lane] - turn.1).abs() < 1e-6,
                "seed {seed}: {} and {}",
                angle[lane],
                turn.1
            );
            for (lanes, plain) in [
                (arrival, guidance::arrival_velocity(a, b, c, limits, dt)),
                (spent, guidance::spend(a, b, accel[lane])),
                (bent, guidance::limit_turn(a, b, 0.3, 1.0).0),
                (axis * angle, turn.0 * turn.1),
            ] {
                let got = lanes.lane(lane);
                assert!(
                    got.distance(plain) <= 1e-4 * plain.length().max(0.1),
                    "seed {seed}: {got} and {plain}"
                );
            }
        }
    }

    #[test]
    fn lanes_give_the_answers_of_the_public_laws() {
        (0..500).for_each(|seed| with_simd!(simd => compare(simd, seed)));
    }
}
