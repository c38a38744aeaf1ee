//! Rays, of the game and of rules, among colliders and bodies.

use flak::glam::Vec3;
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{Site, Surface, Thing};

use crate::rig::{Rig, close, near, sheet};

/// Along -Z: a sensor at 2 m, a plain `Swept` body at 5, a hittable box at 10, a `Rigid` ball at 20
/// and a wall at 30.
fn row(go: &str) -> Rig {
    let mut rig = Rig::new(&format!(
        r#"bodies: {{
            "ghost": (physics: Swept, health: 9),
            "ship": (physics: Swept, hittable: true, shape: Box(size: (1, 1, 1)), health: 9),
            "rock": (shape: Ball(0.5), health: 9),
        }},
        effects: {{"go": [{go}], "row": [
            Spawn(system: "ghost", offset: (0, 0, -5)),
            Spawn(system: "ship", offset: (0, 0, -11), size: 2),
            Spawn(system: "rock", offset: (0, 0, -20.5)),
        ]}}"#
    ));
    rig.add(sheet(2.0).sensor(true));
    rig.add_as(sheet(30.0), Surface::tag(1));
    rig.play("row", Site::default()).unwrap();
    rig.run(1);
    rig
}

#[test]
fn the_game_picks_the_nearest_thing_that_it_accepts() {
    let rig = row("");
    let mut seen = Vec::new();
    for distance in [10.0, 20.0, 30.0] {
        let accept = |thing| !seen.contains(&thing);
        let hit = rig
            .cast_ray(Vec3::ZERO, Vec3::NEG_Z * 7.0, f32::INFINITY, accept)
            .unwrap()
            .unwrap();
        near(hit.distance, distance, 1e-4);
        close(hit.point, Vec3::NEG_Z * distance as f32, 1e-4);
        close(hit.normal, Vec3::Z, 1e-4);
        seen.push(hit.thing);
    }
    assert_eq!(seen[0], Thing::Particle(rig.only("ship").id.unwrap()));
    assert_eq!(seen[2].tag(), Some(1));

    let cast = |origin, direction, range| rig.cast_ray(origin, direction, range, |_| true);
    assert_eq!(cast(Vec3::ZERO, Vec3::NEG_Z, 9.9), Ok(None));
    assert_eq!(
        cast(Vec3::NEG_Z * 11.0, Vec3::X, 9.0)
            .unwrap()
            .unwrap()
            .distance,
        0.0
    );
    assert!(cast(Vec3::ZERO, Vec3::ZERO, 1.0).is_err() && cast(Vec3::NAN, Vec3::X, 1.0).is_err());
    assert!(
        cast(Vec3::ZERO, Vec3::X, -1.0).is_err() && cast(Vec3::ZERO, Vec3::X, f32::NAN).is_err()
    );
}

#[test]
fn a_slanting_ray_gets_the_normal_of_the_face_that_it_enters() {
    let mut rig = row("");
    rig.add(ColliderBuilder::cuboid(1.0, 1.0, 1.0).translation(Vec3::Y * 100.0));
    rig.add(ColliderBuilder::cylinder(1.0, 1.0).translation(Vec3::Y * 200.0));
    rig.run(1);
    for height in [101.0, 201.0] {
        let point = Vec3::new(0.99, height, 0.0);
        let direction = Vec3::new(-5.0, -1.0, 0.3).normalize();
        let hit = rig
            .cast_ray(point - direction * 80.0, direction, 500.0, |_| true)
            .unwrap()
            .unwrap();
        close(hit.point, point, 1e-3);
        close(hit.normal, Vec3::Y, 1e-3);
    }
}

#[test]
fn a_rule_s_ray_hurts_hittable_bodies_and_they_block_sight() {
    let health = |rig: &Rig| ["ghost", "ship", "rock"].map(|name| rig.only(name).health.unwrap());
    for (go, left) in [
        ("Ray(range: 99, then: [Damage(1)])", [9.0, 8.0, 9.0]),
        (
            r#"Ray(range: 99, pierce: "ship", then: [Damage(1)])"#,
            [9.0, 8.0, 8.0],
        ),
        (
            r#"Within(radius: 25, blocked_by: "ship", then: [Damage(1)])"#,
            [8.0, 8.0, 9.0],
        ),
    ] {
        let mut rig = row(go);
        rig.go();
        assert_eq!(health(rig.run(1)), left, "{go}");
    }
}

#[test]
fn a_beam_ends_on_a_hittable_body() {
    let mut rig = Rig::new(
        r#"sprites: {"laser": (beam: (to: Hit, range: 50))},
        bodies: {"ship": (physics: Swept, hittable: true, shape: Ball(1))},
        effects: {"go": [Spawn("laser"), Spawn(system: "ship", offset: (0, 0, -9), speed: 6)]}"#,
    );
    rig.go();
    close(
        rig.run(10).only("laser").end.unwrap(),
        Vec3::NEG_Z * 9.0,
        1e-3,
    );
}
