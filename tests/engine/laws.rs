//! The steering maths, against an optimum that knows nothing of the control law.

use flak::glam::{Mat3, Quat, Vec3};
use flak::guidance::{
    Limits, arrive_acceleration, arrive_force, limit_turn, meeting_point, stopping_speed,
    turn_acceleration, turn_torque,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rig::{close, degrees, near};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn direction() -> impl Strategy<Value = Vec3> {
    (-1.0..1_f32, 0.0..std::f32::consts::TAU)
        .prop_map(|(z, turn)| (flak::glam::Vec2::from_angle(turn) * (1.0 - z * z).sqrt()).extend(z))
}

/// The fewest steps after which anything that starts at `speed` can be at rest `distance` ahead.
///
/// To be at rest after `n` steps, its speed in step `k` can be no more than it can have gained, nor
/// more than it can still lose, nor more than `top`. Keeping to that bound all the way is possible,
/// and covers the most ground.
pub fn optimum(distance: f32, speed: f32, accel: f32, top: f32, dt: f32) -> usize {
    let [distance, speed, gain, top, dt] = [distance, speed, accel * dt, top, dt].map(f64::from);
    let farthest = |steps: usize| {
        (1..=steps)
            .map(|k| {
                (speed + gain * k as f64)
                    .min(gain * (steps - k) as f64)
                    .min(top)
                    * dt
            })
            .sum::<f64>()
    };
    (1..)
        .find(|&steps| gain * steps as f64 >= speed.abs() && farthest(steps) >= distance - 1e-9)
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_arrival_takes_at_most_one_step_more_than_the_optimum(
        to in direction(), distance in 3.0..40_f32, speed in -5.0..5_f32, accel in 5.0..200_f32, top in prop::option::of(6.0..20_f32),
        hz in 20.0..200_f32, drift in direction(),
    ) {
        // A target that drifts is the same problem in its own frame, as long as there is no top
        // speed.
        let dt = 1.0 / hz;
        let drift = if top.is_none() { drift * 3.0 } else { Vec3::ZERO };
        let top = top.unwrap_or(f32::INFINITY);
        let mut offset = to * distance;
        let mut velocity = drift + to * speed;
        let best = optimum(distance, speed, accel, top, dt);
        for step in 1..best + 40 {
            let push = arrive_acceleration(offset, velocity, drift, Vec3::ZERO, Limits::new(accel).with_max_speed(top), dt);
            velocity += push * dt;
            offset += (drift - velocity) * dt;
            prop_assert!(push.length() <= accel * 1.001 && velocity.length() <= top * 1.001 && offset.dot(to) > -1e-3);
            prop_assert!(step <= best || (offset.length() < 1e-3 && velocity.distance(drift) < 0.02), "step {step} of {best}");
        }
    }

    #[test]
    fn a_turn_takes_at_most_one_step_more_than_the_optimum(
        to in direction(), accel in 2.0..60_f32, top in prop::option::of(1.0..5_f32), hz in 20.0..200_f32,
    ) {
        let dt = 1.0 / hz;
        let top = top.unwrap_or(f32::INFINITY);
        let turn = degrees(Vec3::NEG_Z, to);
        let mut nose = Vec3::NEG_Z;
        let mut spin = Vec3::ZERO;
        let best = optimum(turn.to_radians(), 0.0, accel, top, dt);
        for step in 1..best + 40 {
            let push = turn_acceleration(nose, spin, to, Vec3::ZERO, Limits::new(accel).with_max_speed(top), dt);
            spin += push * dt;
            nose = Quat::from_scaled_axis(spin * dt) * nose;
            prop_assert!(push.length() <= accel * 1.001 && spin.length() <= top * 1.001 && degrees(nose, Vec3::NEG_Z) < turn + 0.02);
            prop_assert!(step <= best || (degrees(nose, to) < 0.02 && spin.length() < 0.01), "step {step} of {best}");
        }
    }

    #[test]
    fn a_shot_and_its_target_get_to_the_meeting_point_together(to in direction(), heading in direction(), speed in 1.0..49_f32) {
        let from = Vec3::ONE;
        let target = Vec3::ONE + to * 80.0;
        let meeting = meeting_point(from, 50.0, target, heading * speed).unwrap();
        close(meeting.point, target + heading * speed * meeting.seconds, 1e-3);
        near(meeting.point.distance(from) / meeting.seconds, 50.0, 1e-3);
    }
}

#[test]
fn the_stopping_speed_covers_the_distance_exactly() {
    // At 1 m/s² and 1 s steps: 3 + 2 + 1 = 6, and 2.5 + 1.5 + 0.5 = 4.5.
    assert_eq!(
        [6.0, 4.5, 0.25, 0.0].map(|distance| stopping_speed(distance, 1.0, 1.0)),
        [3.0, 2.5, 0.25, 0.0]
    );
}

#[test]
fn a_faster_target_is_met_only_if_it_comes_near_and_then_at_the_first_chance() {
    let meet = |velocity: Vec3| {
        meeting_point(Vec3::ZERO, 10.0, Vec3::X * 60.0, velocity).map(|meeting| meeting.seconds)
    };
    assert_eq!(
        [-20.0, -10.0, 10.0, 20.0].map(|speed| meet(Vec3::X * speed)),
        [Some(2.0), Some(3.0), None, None]
    );
    assert_eq!(meet(Vec3::Y * 11.0), None);
}

#[test]
fn a_limited_turn_keeps_its_speed_and_takes_the_heading_with_it() {
    let (velocity, turn) = limit_turn(Vec3::X * 4.0, Vec3::Y * 9.0, 30_f32.to_radians(), 1.0);
    close(velocity, (12_f32.sqrt(), 2.0, 0.0), 1e-5);
    close(turn * Vec3::X, velocity / 4.0, 1e-5);
    assert_eq!(
        limit_turn(Vec3::X, Vec3::Y * 9.0, 2.0, 1.0).0,
        Vec3::Y * 9.0
    );
    assert_eq!(
        limit_turn(Vec3::X, Vec3::NEG_X * 9.0, 0.0, 1.0).0,
        Vec3::NEG_X * 9.0
    );
    near(
        degrees(
            limit_turn(Vec3::Y, Vec3::NEG_Y, 10_f32.to_radians(), 1.0).0,
            Vec3::Y,
        ),
        10.0,
        1e-3,
    );
}

#[test]
fn force_and_torque_scale_with_mass_and_inertia_and_hold_against_gravity() {
    let limits = Limits::new(5.0);
    close(
        arrive_force(
            2.0,
            Vec3::X * 100.0,
            Vec3::ZERO,
            Vec3::ZERO,
            Vec3::NEG_Y * 3.0,
            limits,
            0.01,
        ),
        (8.0, 6.0, 0.0),
        1e-4,
    );
    let inertia = Mat3::from_diagonal(Vec3::new(1.0, 7.0, 3.0));
    close(
        turn_torque(
            inertia,
            Vec3::Z,
            Vec3::ZERO,
            Vec3::X,
            Vec3::ZERO,
            limits,
            0.01,
        ),
        (0.0, 35.0, 0.0),
        1e-4,
    );
}

#[test]
fn zero_parallel_and_opposite_vectors_give_finite_answers() {
    let vectors = [
        Vec3::ZERO,
        Vec3::Y,
        Vec3::NEG_Y,
        Vec3::X * 1e-30,
        Vec3::Z * 1e9,
    ];
    for (a, b) in vectors.into_iter().flat_map(|a| vectors.map(|b| (a, b))) {
        for (limits, dt) in [
            (Limits::new(3.0), 0.01),
            (Limits::new(0.0), 0.01),
            (Limits::new(3.0).with_max_speed(0.0), 0.01),
            (Limits::new(3.0), 0.0),
        ] {
            assert!(turn_acceleration(a, b, b, a, limits, dt).length() <= 3.001);
            assert!(arrive_acceleration(a, b, b, a, limits, dt).length() <= 3.001);
            let (velocity, turn) = limit_turn(a, b, limits.max_accel, dt);
            assert!(velocity.is_finite() && turn.is_normalized());
            assert!(
                meeting_point(a, limits.max_accel, b, a)
                    .is_none_or(|meeting| meeting.point.is_finite())
            );
        }
    }
    assert!(
        turn_acceleration(
            Vec3::Y,
            Vec3::ZERO,
            Vec3::NEG_Y,
            Vec3::ZERO,
            Limits::new(3.0),
            0.01
        )
        .length()
            > 2.99
    );
}
