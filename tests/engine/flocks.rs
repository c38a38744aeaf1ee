//! Flocking and avoidance.

use flak::Particle;
use flak::glam::Vec3;
use flak::rapier3d::prelude::ColliderBuilder;

use crate::rig::{BOTH, close};
use crate::steering::guided;

fn median_gap(flock: &[Particle]) -> f32 {
    let gap = |own: &Particle| {
        flock
            .iter()
            .filter(|other| other.id != own.id)
            .map(|other| other.position.distance(own.position))
            .fold(f32::MAX, f32::min)
    };
    let mut gaps: Vec<f32> = flock.iter().step_by(flock.len() / 100).map(gap).collect();
    gaps.sort_by(f32::total_cmp);
    gaps[gaps.len() / 2]
}

fn mean(vectors: impl ExactSizeIterator<Item = Vec3>) -> Vec3 {
    let count = vectors.len() as f32;
    vectors.sum::<Vec3>() / count
}

#[test]
fn a_crowd_born_on_its_goal_settles_a_quarter_of_its_radius_apart() {
    for (physics, count, accel) in [("Rigid", 100, 10), ("Swept", 100, 100), ("Swept", 3000, 20)] {
        let guidance =
            format!("goal: Arrive, max_speed: 10, max_accel: {accel}, flock: (radius: 2)");
        let mut rig = guided(
            physics,
            &guidance,
            "",
            &format!("count: {count}"),
            Vec3::ZERO,
            60.0,
        );
        let flock = rig.run(600).all("drone");
        assert!(
            (0.5..1.5).contains(&median_gap(&flock)),
            "{count} {physics}: {}",
            median_gap(&flock)
        );
        close(
            mean(flock.iter().map(|drone| drone.position)),
            Vec3::ZERO,
            1.5,
        );
    }
}

#[test]
fn a_flock_keeps_up_with_a_moving_target_and_apart() {
    let mut rig = guided(
        "Swept",
        "goal: Arrive, max_speed: 15, max_accel: 30, flock: (radius: 2)",
        "",
        "count: 1000, from: Ball(radius: 6)",
        Vec3::ZERO,
        60.0,
    )
    .falling();
    rig.set_target("goal", Vec3::X * 30.0, Vec3::Z * 8.0)
        .unwrap();
    let flock = rig.run(600).all("drone");
    close(
        mean(flock.iter().map(|drone| drone.position)),
        (30.0, 0.0, 80.0),
        3.0,
    );
    assert!(median_gap(&flock) > 0.5 && flock.iter().all(|drone| drone.velocity.length() < 15.6));
}

#[test]
fn each_weight_does_its_own_job() {
    let after = |weights: &str, spawn: &str| {
        let guidance = format!("goal: Face, flock: (radius: 4, {weights})");
        guided(
            "Swept",
            &guidance,
            "",
            &format!("count: 2, {spawn}"),
            Vec3::Y * 99.0,
            60.0,
        )
        .run(20)
        .all("drone")
    };
    let gap = |pair: Vec<Particle>| pair[0].position.distance(pair[1].position);
    let still = gap(after(
        "separation: 0, alignment: 0, cohesion: 0",
        "from: Ball(radius: 0.5)",
    ));
    assert!(
        gap(after(
            "separation: 1, alignment: 0, cohesion: 0",
            "from: Ball(radius: 0.5)"
        )) > still + 0.1
    );
    assert!(
        gap(after(
            "separation: 0, alignment: 0, cohesion: 0.1",
            "from: Ball(radius: 0.5)"
        )) < still - 0.01
    );
    let parting = after(
        "separation: 0, alignment: 1, cohesion: 0",
        "speed: 1, pattern: Fan(angle: 90)",
    );
    parting
        .iter()
        .for_each(|drone| close(drone.velocity, Vec3::NEG_Z * 0.5_f32.sqrt(), 0.01));
}

#[test]
fn it_gets_round_balls_and_flat_walls_met_head_on() {
    let obstacles = || {
        [
            ColliderBuilder::ball(0.5),
            ColliderBuilder::ball(6.0),
            ColliderBuilder::cuboid(6.0, 6.0, 0.2),
        ]
    };
    for (physics, goal) in BOTH
        .into_iter()
        .flat_map(|physics| [(physics, "Arrive"), (physics, "Intercept")])
    {
        for (index, obstacle) in obstacles().into_iter().enumerate() {
            let mut rig = guided(
                physics,
                &format!("goal: {goal}, max_accel: 25, max_speed: 12, avoid: 7"),
                "",
                "",
                Vec3::NEG_Z * 50.0,
                60.0,
            );
            rig.add(obstacle.translation(Vec3::NEG_Z * 25.0));
            assert_eq!(
                (rig.run(600).hits().len(), rig.of("Reach").len()),
                (0, 1),
                "{physics} {goal} {index}"
            );
        }
    }
}

#[test]
fn it_does_not_avoid_its_own_target() {
    let mut rig = guided(
        "Swept",
        "goal: Intercept, max_speed: 12, avoid: 7",
        "",
        "",
        Vec3::NEG_Z * 30.0,
        60.0,
    );
    rig.add(ColliderBuilder::ball(3.0).translation(Vec3::NEG_Z * 30.0));
    close(
        rig.run(240).hits()[0].event.position,
        Vec3::NEG_Z * 27.0,
        0.01,
    );
}
