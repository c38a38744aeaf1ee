//! Bouncing, resting, sliding and piling up.

use flak::glam::{Quat, Vec3};
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{PlayOptions, Settings, Site};

use crate::rig::{BOTH, Rig, close, floor, near};

const SHAPES: [&str; 3] = [
    "Ball(radius: 0.1)",
    "Box(size: (0.3, 0.2, 0.4))",
    "Capsule(radius: 0.1, length: 0.4)",
];

fn dropped(physics: &str, body: &str, spawn: &str, hz: f64) -> Rig {
    let file = format!(
        r#"bodies: {{"thing": (physics: {physics}, {body})}}, effects: {{"go": [Spawn(system: "thing", {spawn})]}}"#
    );
    Rig::with(&file, Settings::default().with_hz(hz)).falling()
}

/// A floor 20 m square and a wall 5 m ahead, as one mesh.
fn room() -> ColliderBuilder {
    let corners = [(10.0, 0.0), (-5.0, 0.0), (-5.0, 5.0)]
        .into_iter()
        .flat_map(|(z, y)| [Vec3::new(-10.0, y, z), Vec3::new(10.0, y, z)]);
    ColliderBuilder::trimesh(
        corners.collect(),
        vec![[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]],
    )
    .unwrap()
}

#[test]
fn each_bounce_keeps_the_share_of_speed_that_restitution_says() {
    for physics in BOTH {
        let mut rig = dropped(physics, "restitution: 0.5", "", 60.0);
        rig.add(floor());
        rig.go_at(Site::at(Vec3::Y * 5.1));
        let speeds: Vec<f32> = rig
            .run(300)
            .hits()
            .iter()
            .map(|hit| -hit.event.velocity.y)
            .collect();
        speeds
            .iter()
            .zip([10.0, 5.0, 2.5, 1.25])
            .for_each(|(&got, want)| near(got, want, 0.08));
        assert!((4..=6).contains(&speeds.len()), "{physics}: {speeds:?}");
    }
}

#[test]
fn every_shape_comes_to_rest_on_a_box_or_a_mesh_and_goes_quiet() {
    for (physics, shape, is_mesh, hz) in BOTH.into_iter().flat_map(|physics| {
        SHAPES.into_iter().flat_map(move |shape| {
            [
                (physics, shape, false, 30.0),
                (physics, shape, false, 144.0),
                (physics, shape, true, 60.0),
            ]
        })
    }) {
        let mut rig = dropped(
            physics,
            &format!("shape: {shape}, restitution: 0.3"),
            "",
            hz,
        );
        rig.add(if is_mesh { room() } else { floor() });
        rig.go_at(Site::at(Vec3::new(3.0, 1.0, 1.0)));
        let hits = rig.run(3 * hz as u32).hits().len();
        let resting = rig.only("thing");
        let label = format!("{physics} {shape} at {hz} Hz, mesh {is_mesh}: {resting:?}");
        assert!(
            (resting.position.y - 0.1).abs() < 0.006 && (1..=5).contains(&hits),
            "{hits} hits; {label}"
        );
        assert_eq!(rig.run(2 * hz as u32).hits().len(), hits, "{label}");
        assert!(
            (rig.only("thing").position.y - resting.position.y).abs() < 1e-3,
            "{label}"
        );
    }
}

#[test]
fn friction_stops_a_sliding_box_where_the_mean_coefficient_says() {
    for physics in BOTH {
        let mut rig = dropped(
            physics,
            "shape: Box(size: (1, 0.2, 1)), friction: 0.3",
            "speed: 4",
            60.0,
        );
        rig.add(floor());
        rig.go_at(Site::at(Vec3::Y * 0.101));
        // v² / 2 μ g, with μ = (0.3 + 0.5) / 2.
        close(rig.run(120).only("thing").position, (0.0, 0.1, -2.0), 0.1);
        assert_eq!(rig.hits().len(), 1, "{physics}");
    }
}

#[test]
fn a_swept_body_holds_on_a_gentle_slope_and_slides_down_a_steep_one_without_turning() {
    for (slope, accel) in [(20_f32, 0.0), (45.0, 10.0 * 0.5_f64.sqrt() * (1.0 - 0.5))] {
        let mut rig = dropped("Swept", "", "", 60.0);
        let tilt = Quat::from_rotation_z(slope.to_radians());
        rig.add(ColliderBuilder::cuboid(50.0, 1.0, 50.0).rotation(tilt.to_scaled_axis()));
        rig.go_at(Site::at(tilt * Vec3::Y * 1.101));
        let early = rig.run(60).only("thing");
        let late = rig.run(60).only("thing");
        near(
            late.velocity.length() - early.velocity.length(),
            accel,
            0.01,
        );
        assert!(accel > 0.0 || late.position.distance(early.position) < 1e-4);
        assert_eq!((late.rotation, rig.hits().len()), (early.rotation, 1));
    }
}

#[test]
fn a_body_rides_a_moving_platform() {
    for physics in BOTH {
        let mut rig = dropped(physics, "shape: Box(size: (0.5, 0.2, 0.5))", "", 60.0);
        rig.add_body(
            RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::new(2.0, 0.5, 0.0)),
            floor(),
        );
        rig.go_at(Site::at(Vec3::Y * 0.3));
        let rider = rig.run(120).only("thing");
        close(rider.velocity, (2.0, 0.5, 0.0), 0.02);
        near(rider.position.y, 1.1, 0.01);
        assert_eq!(rig.hits().len(), 1);
    }
}

#[test]
fn a_bounce_off_a_conveyor_takes_up_its_speed() {
    for physics in BOTH {
        let mut rig = dropped(
            physics,
            "shape: Box(size: (0.5, 0.2, 0.5)), friction: 1, restitution: 0.5",
            "",
            60.0,
        );
        rig.add_body(
            RigidBodyBuilder::fixed().linvel(Vec3::X),
            floor().friction(1.0),
        );
        rig.go_at(Site::at(Vec3::Y * 5.1));
        // It lands after a second. A `Rigid` box takes up some of the slip as spin.
        let speed = rig.run(63).only("thing").velocity.x;
        assert!(
            (if physics == "Swept" { 0.999 } else { 0.3 }..1.001).contains(&speed),
            "{physics}: {speed}"
        );
    }
}

#[test]
fn a_ball_on_a_floor_reports_the_wall_of_the_same_mesh() {
    for (physics, speed) in BOTH
        .into_iter()
        .flat_map(|physics| [(physics, 6.0), (physics, 90.0)])
    {
        let mut rig = dropped(physics, "friction: 0", &format!("speed: {speed}"), 60.0);
        rig.add(room().friction(0.0));
        rig.go_at(Site::at(Vec3::new(3.0, 0.101, 0.0)));
        let walls = rig
            .run(90)
            .hits()
            .iter()
            .filter(|hit| hit.normal.z > 0.9)
            .count();
        assert_eq!(walls, 1, "{physics} at {speed}: {:?}", rig.hits());
        assert!(rig.only("thing").position.z > -4.92);
    }
}

#[test]
fn rigid_bodies_stack_and_fall_asleep() {
    let mut rig = dropped(
        "Rigid",
        "shape: Box(size: (1, 0.25, 1)), hits_own: true",
        "rate: 1.5, times: 4",
        60.0,
    );
    rig.add(floor());
    rig.go_at(Site::at(Vec3::Y * 1.6));
    let mut heights: Vec<f32> = rig
        .run(420)
        .all("thing")
        .iter()
        .map(|slab| slab.position.y)
        .collect();
    heights.sort_by(f32::total_cmp);
    heights
        .iter()
        .zip([0.125, 0.375, 0.625, 0.875])
        .for_each(|(&got, want)| near(got, want, 0.02));
    assert!(
        rig.physics()
            .bodies
            .iter()
            .all(|(_, body)| body.is_sleeping())
    );
}

#[test]
fn a_fast_ram_wakes_and_strikes_a_sleeping_body() {
    let mut rig = dropped("Rigid", "", "", 60.0);
    rig.add(floor());
    rig.go_at(Site::at(Vec3::Y * 0.1));
    assert!(
        rig.run(200)
            .physics()
            .bodies
            .iter()
            .all(|(_, body)| body.is_sleeping())
    );
    let ram = RigidBodyBuilder::kinematic_velocity_based()
        .translation(Vec3::new(-5.0, 0.5, 0.0))
        .linvel(Vec3::X * 50.0);
    rig.add_body(ram, ColliderBuilder::cuboid(0.05, 0.5, 1.0));
    assert!(rig.run(10).only("thing").velocity.x > 45.0);
}

#[test]
fn scale_multiplies_every_length_of_a_body() {
    for (physics, shape) in BOTH
        .into_iter()
        .flat_map(|physics| SHAPES.map(|shape| (physics, shape)))
    {
        let mut rig = dropped(
            physics,
            &format!("shape: {shape}"),
            "offset: (0, 1.35, 0)",
            60.0,
        );
        rig.add(floor());
        rig.go_with(PlayOptions::default().scale(4.0));
        // Four times the fall of 1.25 m, under four times the gravity, takes the same half second.
        near(rig.run(120).hits()[0].event.time, 0.5, 0.005);
        near(rig.only("thing").position.y, 0.4, 0.01);
    }
}

#[test]
fn drag_and_forces_act_on_bodies() {
    for physics in BOTH {
        let mut rig = dropped(
            physics,
            "gravity: 0, drag: 2, spin: 3600, spin_drag: 1",
            "speed: 10",
            60.0,
        );
        rig.go();
        let slowed = rig.run(60).only("thing");
        near(slowed.velocity.length(), 10.0 * (-2_f64).exp(), 0.005);
        near(slowed.spin.length(), 3600.0 * (-1_f64).exp(), 1.0);

        let mut rig = dropped(
            physics,
            "drag: 5, forces: [Accelerate(by: (5, 0, 0))]",
            "",
            60.0,
        );
        rig.go();
        close(rig.run(180).only("thing").velocity, (1.0, -2.0, 0.0), 0.005);

        let mut rig = dropped(
            physics,
            "gravity: 0, forces: [Attract(strength: 6)]",
            "offset: (0, 0, 9)",
            60.0,
        );
        rig.go();
        close(rig.run(30).only("thing").velocity, (0.0, 0.0, -3.0), 0.01);
    }
}

#[test]
fn rigid_bodies_born_on_one_point_all_land_and_rest() {
    let mut rig = dropped("Rigid", "", "count: 40", 60.0);
    rig.add(floor());
    rig.go_at(Site::at(Vec3::Y * 0.12));
    rig.run(120)
        .all("thing")
        .iter()
        .for_each(|ball| close(ball.position, (0.0, 0.1, 0.0), 0.005));
    assert_eq!(rig.hits().len(), 40);
}

#[test]
fn a_body_slides_over_the_seam_between_two_floors() {
    for (physics, shape) in BOTH
        .into_iter()
        .flat_map(|physics| SHAPES.map(|shape| (physics, shape)))
    {
        let mut rig = dropped(
            physics,
            &format!("shape: {shape}, friction: 0"),
            "speed: 15",
            60.0,
        );
        [0.0, -60.0].into_iter().for_each(|z| {
            _ = rig.add(
                ColliderBuilder::cuboid(5.0, 0.5, 30.0)
                    .translation(Vec3::new(0.0, -0.5, z))
                    .friction(0.0),
            )
        });
        rig.go_at(Site::at(Vec3::new(0.0, 0.105, -20.0)));
        let path = rig.follow("thing", 120);
        assert!(
            path.iter()
                .all(|thing| thing.position.y < 0.15 && thing.velocity.z < -14.5),
            "{physics} {shape}: {:?}",
            rig.hits()
                .iter()
                .map(|hit| (hit.event.position, hit.normal))
                .collect::<Vec<_>>()
        );
    }
}

#[test]
fn being_pressed_hard_on_a_wall_is_one_hit() {
    for physics in BOTH {
        let mut rig = dropped(
            physics,
            "gravity: 0, forces: [Attract(strength: -200)]",
            "offset: (0, 0, -1)",
            60.0,
        );
        rig.add(crate::rig::sheet(2.0));
        rig.go();
        assert_eq!(rig.run(120).hits().len(), 1, "{physics}");
    }
}

#[test]
fn a_slow_drift_does_not_fall_asleep_in_the_air() {
    let mut rig = dropped("Rigid", "gravity: 0", "speed: 0.02", 60.0);
    rig.go();
    close(rig.run(600).only("thing").position, Vec3::NEG_Z * 0.2, 1e-3);
}

#[test]
fn a_burst_that_hits_its_own_flies_apart_from_one_point() {
    let mut rig = dropped(
        "Rigid",
        "gravity: 0, hits_own: true, shape: Box(size: (0.1, 0.1, 0.3))",
        "count: 30, speed: 10, pattern: Sphere",
        60.0,
    );
    rig.go();
    rig.run(30)
        .all("thing")
        .iter()
        .for_each(|shard| near(shard.velocity.length(), 10.0, 1e-3));
    assert!(rig.hits().is_empty());
}
