//! A game on another physics engine reads what flak did to its mirrored colliders.

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, FrictionModel, RigidBodyBuilder, RigidBodyHandle};
use flak::{Engine, Impulse, Site, Surface};

use crate::{KINDS, assert_at, engine, only};

const CRATE: u64 = 4;

/// A cube of 2 m and 10 kg, whose near face is at Z = -4.
fn mirror(fx: &mut Engine, body: RigidBodyBuilder, surface: Surface) -> RigidBodyHandle {
    let body = body.translation(Vec3::NEG_Z * 5.0).gravity_scale(0.0);
    let cube = ColliderBuilder::cuboid(1.0, 1.0, 1.0).mass(10.0);
    let (body, collider) = fx.physics_mut().insert(body, cube);
    fx.describe(collider, surface);
    body
}

fn impulses(fx: &mut Engine, steps: u32) -> Vec<Impulse> {
    let mut all = Vec::new();
    for _ in 0..steps {
        fx.step();
        all.extend(fx.impulses());
    }
    all
}

fn sum(impulses: &[Impulse]) -> Vec3 {
    impulses.iter().map(|each| each.impulse).sum()
}

/// It fires 2 kg at 30 m/s.
fn cannon(physics: &str, restitution: f32) -> Engine {
    engine(&format!(
        r#"bodies: {{"ball": (physics: {physics}, gravity: 0, mass: 2, restitution: {restitution})}},
        effects: {{"shot": [Spawn(system: "ball", speed: 30)]}}"#
    ))
}

#[test]
fn a_kinematic_mirror_is_told_of_all_the_momentum_that_a_ball_loses() {
    for physics in KINDS {
        let mut fx = cannon(physics, 0.5);
        let surface = Surface::tag(CRATE).mirrored();
        mirror(
            &mut fx,
            RigidBodyBuilder::kinematic_position_based(),
            surface,
        );
        fx.play("shot", Site::at(Vec3::X * 0.5)).unwrap();
        let pushes = impulses(&mut fx, 30);
        assert_at(sum(&pushes), [0.0, 0.0, -2.0 * 30.0 * 1.5]);
        assert_at(pushes[0].point, [0.5, 0.0, -4.0]);
        assert_eq!((pushes.len(), pushes[0].tag), (1, Some(CRATE)));
    }
}

#[test]
fn a_dynamic_mirror_is_told_of_the_momentum_that_it_gains() {
    for physics in KINDS {
        let mut fx = cannon(physics, 0.0);
        let body = mirror(
            &mut fx,
            RigidBodyBuilder::dynamic(),
            Surface::default().mirrored(),
        );
        fx.play("shot", Site::default()).unwrap();
        // They go on together at 60 / 12 m/s.
        assert_at(sum(&impulses(&mut fx, 30)), [0.0, 0.0, -50.0]);
        assert_at(fx.physics().bodies[body].linvel(), [0.0, 0.0, -5.0]);
    }
}

#[test]
fn other_colliders_are_not_listed() {
    let mut fx = cannon("Swept", 0.0);
    let body = mirror(&mut fx, RigidBodyBuilder::dynamic(), Surface::tag(CRATE));
    fx.play("shot", Site::default()).unwrap();
    assert_eq!(impulses(&mut fx, 30), []);
    assert!(fx.physics().bodies[body].linvel().z < -1.0);
}

#[test]
fn a_blast_pushes_a_mirror_once_at_its_centre_and_within_its_top_speed() {
    // Halfway to the edge it has half of its strength.
    for (max_speed, want) in [(100, 100.0), (3, 30.0)] {
        let mut fx = engine(&format!(
            r#"effects: {{"go": [Blast(radius: 10, impulse: 200, max_speed: {max_speed})]}}"#
        ));
        let surface = Surface::tag(CRATE).mirrored();
        let body = mirror(
            &mut fx,
            RigidBodyBuilder::kinematic_position_based(),
            surface.clone(),
        );
        let part = ColliderBuilder::ball(0.5).mass(0.0);
        let part = fx.physics_mut().insert_collider(part, Some(body));
        fx.describe(part, surface);
        fx.step();
        fx.play("go", Site::default()).unwrap();
        let pushes = impulses(&mut fx, 2);
        assert_eq!(pushes.len(), 1);
        assert_at(pushes[0].impulse, [0.0, 0.0, -want]);
        assert_at(pushes[0].point, [0.0, 0.0, -5.0]);
    }
}

#[test]
fn a_mirror_bears_the_weight_and_the_friction_of_a_rigid_body_that_slides_on_it() {
    for model in [FrictionModel::Simplified, FrictionModel::Coulomb] {
        let mut fx = engine(
            r#"bodies: {"box": (shape: Box(size: (1, 0.2, 1)), mass: 2, friction: 0.5)},
                effects: {"go": [Spawn(system: "box", speed: 8)]}"#,
        );
        let world = fx.physics_mut();
        world.integration_parameters.friction_model = model;
        let floor = ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vec3::NEG_Y * 0.5);
        let floor = world.insert_collider(floor, None);
        fx.describe(floor, Surface::default().mirrored());
        fx.play("go", Site::at(Vec3::Y * 0.11)).unwrap();
        impulses(&mut fx, 20);
        let before = only(&fx, "box").velocity;
        let given = sum(&impulses(&mut fx, 30));
        let lost = 2.0 * (before - only(&fx, "box").velocity) + Vec3::NEG_Y * 2.0 * 9.81 * 0.5;
        assert!(lost.z < -4.0, "{lost}");
        assert!(given.distance(lost) < 0.2, "{model:?}: {given}, not {lost}");
    }
}
