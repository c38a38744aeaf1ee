//! `plane`, which holds whatever pushes a body.

use flak::Site;
use flak::glam::Vec3;
use flak::rapier3d::prelude::ColliderBuilder;

use crate::rig::{BOTH, Rig, close, near};

#[test]
fn gravity_acts_only_along_a_tilted_plane() {
    for physics in BOTH {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"b": (physics: {physics}, plane: (3, 4, 0))}},
            effects: {{"go": [Spawn(system: "b", aim: World((3, 4, -5)), speed: 7.0710678)]}}"#
        ))
        .falling();
        rig.go_at(Site::at(Vec3::Y));
        rig.run(30).shift_origin(Vec3::Y).unwrap();
        // The slope has a sine of 0.6, and of the launch only 5 m/s along -Z lies in it.
        let downhill = Vec3::new(0.8, -0.6, 0.0);
        close(
            rig.run(30).only("b").velocity,
            downhill * 6.0 - Vec3::Z * 5.0,
            1e-3,
        );
        close(rig.only("b").position, downhill * 3.0 - Vec3::Z * 5.0, 0.02);
    }
}

#[test]
fn a_sloping_wall_is_a_line_to_bounce_off_or_slide_along() {
    for (physics, restitution) in BOTH.into_iter().flat_map(|it| [(it, 1.0), (it, 0.0)]) {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"b": (physics: {physics}, plane: (0, 1, 0), restitution: {restitution}, friction: 0, forces: [Accelerate((0, 0, {}))])}},
            effects: {{"go": [Spawn(system: "b", aim: World((3, 0, -4)), speed: 5)]}}"#,
            5.0 * (restitution - 1.0)
        ));
        let ramp = ColliderBuilder::cuboid(50.0, 50.0, 0.0001).rotation(Vec3::NEG_X);
        rig.add(ramp.translation(Vec3::NEG_Z * 2.0).friction(0.0));
        rig.go();
        let path = rig.follow("b", 120);
        assert!(path.iter().all(|body| body.position.y.abs() < 1e-4));
        assert!(
            path.iter()
                .all(|body| (body.position.z + 2.0) * 1.0_f32.cos() > 0.09)
        );
        close(path[119].velocity, (3.0, 0.0, 4.0 * restitution), 0.02);
        assert_eq!(rig.hits().len(), 1, "{physics} {restitution}");
    }
}

#[test]
fn a_flat_flock_spreads_out_round_its_goal_without_coasting_far_past() {
    let mut rig = Rig::new(
        r#"bodies: {"b": (physics: Swept, plane: (0, 0, 1), guidance: (goal: Arrive, target: "goal", max_accel: 25, max_speed: 12, flock: (radius: 2)))},
        effects: {"go": [Spawn(system: "b", count: 80, speed: 2, spread: 180)]}"#,
    );
    rig.set_target("goal", Vec3::new(12.0, 0.0, 5.0), Vec3::ZERO)
        .unwrap();
    rig.go();
    let middle = |rig: &Rig| rig.particles("b").map(|it| it.position).sum::<Vec3>() / 80.0;
    assert!((0..300).all(|_| middle(rig.run(1)).x < 15.0));
    close(middle(&rig), Vec3::X * 12.0, 1.0);
    let all = rig.all("b");
    assert!(
        (0..80)
            .all(|one| (0..one).all(|other| all[one].position.distance(all[other].position) > 0.4))
    );
}

#[test]
fn blasts_hits_and_targets_do_not_lift_it() {
    for physics in ["Swept, hittable: true", "Rigid"] {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{
                "b": (physics: {physics}, shape: Ball(1), plane: (0, 1, 0), guidance: (goal: Arrive, target: "goal", max_accel: 30)),
                "shot": (physics: Swept, lifetime: 0.2),
            }},
            effects: {{
                "go": [Spawn("b"), Spawn(system: "shot", offset: (0.5, 2, 0), aim: World((0, -1, 0)), speed: 90)],
                "boom": [Blast(radius: 9, impulse: 20)],
            }}"#
        ));
        rig.set_target("goal", Vec3::new(4.0, 500.0, 0.0), Vec3::ZERO)
            .unwrap();
        rig.go();
        rig.play("boom", Site::at(Vec3::new(0.0, -2.0, 1.0)))
            .unwrap();
        for body in rig.follow("b", 200) {
            near(body.position.y.abs() + body.velocity.y.abs(), 0.0, 1e-5);
        }
        close(rig.only("b").position, Vec3::X * 4.0, 0.02);
    }
}
