//! A world with Z up is one with Y up, turned a quarter about X.

use flak::draw::{Camera, Geometry, SpriteShape};
use flak::glam::{Quat, Vec3};
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{Engine, Settings, Site, Surface};

use crate::{assert_at, library, only, run};

fn z_up(sections: &str) -> Engine {
    Engine::new(
        library(sections),
        Settings::default().with_up(Vec3::Z * 3.0),
    )
    .unwrap()
}

fn turned(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, -vector.z, vector.y)
}

/// Plays `go` toward a wall in both worlds, and checks that the particles of `p` agree.
#[track_caller]
fn assert_turns_with_the_world(sections: &str, steps: u32) {
    let worlds: [fn(Vec3) -> Vec3; 2] = [|vector| vector, turned];
    let [usual, other] = worlds.map(|axes| {
        let settings = Settings::default().with_up(axes(Vec3::Y));
        let mut fx = Engine::new(library(sections), settings).unwrap();
        let half = axes(Vec3::new(0.5, 30.0, 30.0)).abs();
        let wall = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(Vec3::X * 20.0);
        let wall = fx.physics_mut().insert_collider(wall, None);
        fx.describe(wall, Surface::tag(1));
        fx.set_target("t", axes(Vec3::new(6.0, 3.0, -9.0)), Vec3::ZERO)
            .unwrap();
        fx.play(
            "go",
            Site::default().facing(axes(Vec3::new(3.0, 0.4, -1.0))),
        )
        .unwrap();
        run(&mut fx, steps);
        fx.particles("p").collect::<Vec<_>>()
    });
    assert!(!usual.is_empty() && usual.len() == other.len());
    for (usual, other) in usual.iter().zip(other) {
        assert_at(other.position, turned(usual.position).into());
        if sections.contains(r#"bodies: {"p""#) {
            assert_at(
                other.rotation * Vec3::Y,
                turned(usual.rotation * Vec3::Y).into(),
            );
        }
    }
}

#[test]
fn a_fan_is_level_and_things_fall_along_minus_z() {
    let mut fx = z_up(
        r#"bodies: {"p": (physics: Swept)},
        effects: {"go": [Spawn(system: "p", count: 3, speed: 10, pattern: Fan(angle: 180))]}"#,
    );
    fx.play("go", Site::default().facing(Vec3::X)).unwrap();
    run(&mut fx, 30);
    let fallen = -9.81 / 8.0;
    let want = [[0.0, 5.0, fallen], [5.0, 0.0, fallen], [0.0, -5.0, fallen]];
    assert_eq!(fx.particles("p").count(), 3);
    for (particle, want) in fx.particles("p").zip(want) {
        assert_at(particle.position, want);
    }
}

#[test]
fn a_site_stands_upright_unless_it_is_given_a_whole_rotation() {
    let mut written = Site::default().facing(Vec3::X);
    written.rotation = Quat::from_rotation_z(1.0);
    for (site, want) in [
        (Site::default(), [0.0, 0.0, 1.0]),
        (Site::default().facing(Vec3::Y), [0.0, 0.0, 1.0]),
        (
            Site::default().facing(Vec3::new(1.0, 0.0, -1.0)),
            [0.707, 0.0, 0.707],
        ),
        (Site::default().rotated(Quat::IDENTITY), [0.0, 1.0, 0.0]),
        (written, [-0.841, 0.540, 0.0]),
    ] {
        let mut fx = z_up(
            r#"sprites: {"p": (space: Local)}, effects: {"go": [Spawn(system: "p", offset: (0, 1, 0))]}"#,
        );
        let effect = fx.play("go", site).unwrap();
        fx.set_site(effect, site).unwrap();
        fx.step();
        fx.teleport(effect, site).unwrap();
        assert_at(only(&fx, "p").position, want);
    }
}

#[test]
fn patterns_turns_and_steering_orders_keep_to_up() {
    for action in [
        "count: 9, pattern: Sphere",
        "count: 5, pattern: Cone(half_angle: 30)",
        "rate: 20, twist: 200",
        "turn: 40, pitch: 25",
    ] {
        let sections = format!(
            r#"bodies: {{"p": (physics: Swept)}}, effects: {{"go": [Spawn(system: "p", speed: 9, {action})]}},
            rules: [(on: Birth("p"), then: [Steer(turn: 70, pitch: 20, over: 0.3)])]"#
        );
        assert_turns_with_the_world(&sections, 30);
    }
}

#[test]
fn the_sites_of_rules_and_searches_are_level() {
    let fan = r#"Spawn(system: "p", count: 3, speed: 4, pattern: Fan(angle: 90))"#;
    let shot = r#"Spawn(system: "q", speed: 90)"#;
    let spark = r#"Spawn(system: "s", speed: 9)"#;
    for (go, rule) in [
        (shot.to_owned(), r#"Collide("q")"#),
        (shot.to_owned(), r#"Birth("q")"#),
        (spark.to_owned(), r#"Birth("s")"#),
        (spark.to_owned(), r#"Timeout("s")"#),
        (format!("Ray(range: 50, then: [{fan}])"), r#"Birth("q")"#),
        (
            format!("Within(radius: 50, then: [{fan}])"),
            r#"Birth("q")"#,
        ),
    ] {
        let sections = format!(
            r#"sprites: {{"p": (), "s": (lifetime: 0.2)}}, bodies: {{"q": (physics: Swept)}},
            effects: {{"go": [{go}]}}, rules: [(on: {rule}, then: [{fan}])]"#
        );
        assert_turns_with_the_world(&sections, 30);
    }
}

#[test]
fn an_orbit_is_level_and_its_body_rolls_upright() {
    let sections = r#"host: ["t"], effects: {"go": [Spawn(system: "p", speed: 3)]},
        bodies: {"p": (physics: Swept, lifetime: 99,
            guidance: (goal: Orbit(radius: 4, speed: 3), target: "t", max_accel: 40))}"#;
    assert_turns_with_the_world(sections, 100);

    let mut fx = z_up(sections);
    fx.set_target("t", Vec3::new(0.0, 9.0, 5.0), Vec3::ZERO)
        .unwrap();
    fx.play("go", Site::default().rotated(Quat::from_rotation_y(2.0)))
        .unwrap();
    run(&mut fx, 600);
    let body = only(&fx, "p");
    assert!((body.position.z - 5.0).abs() < 0.05, "{}", body.position);
    assert!((body.position.distance(Vec3::new(0.0, 9.0, 5.0)) - 4.0).abs() < 0.05);
    assert!((body.rotation * Vec3::Y).z > 0.99);
}

/// The direction of a `Fixed` quad's top, as `SpriteShape` defines it.
fn top_of(shape: &SpriteShape) -> Vec3 {
    let normal = Vec3::from(shape.axis.map(f32::from)).normalize();
    let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
    Quat::from_axis_angle(normal, shape.rotation) * normal.cross(right)
}

#[test]
fn quads_stand_along_up() {
    let mut fx = z_up(
        r#"sprites: {"flame": (facing: Upright), "sign": (facing: Fixed), "streak": (facing: Velocity(stretch: 1))},
        bodies: {"card": (physics: Swept, gravity: 0, sprite: "sign")},
        effects: {"go": [Spawn("flame"), Spawn("sign"), Spawn("streak"), Spawn("card")]}"#,
    );
    fx.play("go", Site::default().facing(Vec3::new(1.0, 2.0, 0.0)))
        .unwrap();
    fx.step();
    let batches = fx.draw(&Camera::new(Vec3::X * 9.0, Vec3::NEG_X));
    assert_eq!(batches.len(), 4);
    for batch in batches {
        let Geometry::Sprites(sprites) = batch.geometry else {
            panic!("{} is not drawn as quads", batch.name);
        };
        let top = match batch.name {
            "flame" => sprites.up,
            "streak" => Vec3::from(sprites.shapes[0].axis.map(f32::from)).normalize(),
            _ => top_of(&sprites.shapes[0]),
        };
        assert_at(top, [0.0, 0.0, 1.0]);
    }
}

#[test]
fn an_up_with_no_direction_is_refused() {
    for up in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        let error = Engine::new(library(""), Settings::default().with_up(up)).unwrap_err();
        assert!(error.to_string().contains("up"));
    }
}
