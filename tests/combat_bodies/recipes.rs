//! The effect files in the combat page do what their text says.

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{Cause, EventKind, Library, PlayOptions, Site, Surface};

use crate::rig::{Rig, close, floor, near};

const PAGE: &str = include_str!("../../docs/combat.md");

fn files() -> impl Iterator<Item = &'static str> {
    PAGE.split("```ron")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().trim())
}

/// The recipe that has this effect, under gravity of 10 m/s².
fn recipe(effect: &str) -> Rig {
    let text = files()
        .find(|text| text.contains(&format!("\"{effect}\": [")))
        .unwrap();
    Rig::new(&text[1..text.len() - 1]).falling()
}

/// The tag of each of the game's things that was damaged.
fn victims(rig: &Rig) -> Vec<u64> {
    let victim = |event: &flak::Event| match event.kind {
        EventKind::Signal { other, .. } => other?.tag(),
        _ => None,
    };
    rig.log.iter().filter_map(victim).collect()
}

#[test]
fn each_recipe_is_tested_here_and_loads_with_no_warning() {
    assert_eq!(files().count(), 6);
    for text in files() {
        assert_eq!(Library::from_ron(text).unwrap().warnings(), []);
    }
}

#[test]
fn a_barrel_takes_three_bullets_and_sets_off_the_next() {
    let mut rig = recipe("barrel");
    rig.add(floor());
    for x in [0.0, 1.5, 4.5] {
        rig.play("barrel", Site::at(Vec3::new(x, 0.502, -20.0)))
            .unwrap();
    }
    rig.play("burst", Site::at(Vec3::Y * 0.5)).unwrap();
    rig.run(40);
    assert_eq!(
        rig.causes(),
        [
            Cause::Rule,
            Cause::Rule,
            Cause::Killed,
            Cause::Rule,
            Cause::Killed
        ]
    );
    // The last is 2.5 m from the second.
    near(rig.only("barrel").health.unwrap(), 10.0, 0.01);
}

#[test]
fn the_larger_swarm_wins_and_no_ship_shoots_its_own() {
    let mut rig = recipe("reds");
    for (effect, x, owner) in [("reds", -10.0, 1), ("blues", 10.0, 2)] {
        let options = PlayOptions::default().team(effect).owner(owner);
        rig.play_with(effect, Site::at(Vec3::X * x), options)
            .unwrap();
    }
    rig.run(300);
    assert_eq!(rig.counts("blue").alive, 0);
    assert!(rig.counts("red").alive > 20);
    for event in &rig.log {
        if let EventKind::Destroy {
            cause: Cause::Killed,
            by,
            ..
        } = event.kind
        {
            assert_eq!(by.unwrap() + event.owner.unwrap(), 3);
        }
    }
}

#[test]
fn the_rocket_levels_out_and_boosts() {
    let mut rig = recipe("rocket");
    rig.play("rocket", Site::default()).unwrap();
    // An arc of 5 m through 30°, then 45 m while it speeds up and 40 m at full speed.
    let angle = 30_f32.to_radians();
    let radius = 5.0 / angle;
    let rocket = rig.run(120).only("rocket");
    close(
        rocket.position,
        (
            0.0,
            radius * (1.0 - angle.cos()),
            -radius * angle.sin() - 85.0,
        ),
        0.01,
    );
    close(rocket.velocity, Vec3::NEG_Z * 80.0, 0.01);
}

#[test]
fn the_grenade_goes_off_on_the_runner_that_it_stuck_to() {
    let mut rig = recipe("throw");
    let runner =
        RigidBodyBuilder::kinematic_velocity_based().translation(Vec3::new(-1.2, 0.0, -5.0));
    let runner = rig.physics_mut().insert_body(runner.linvel(Vec3::X * 6.0));
    for height in [0.0, 1.0] {
        let hitbox = ColliderBuilder::ball(0.5).translation(Vec3::Y * height);
        let hitbox = rig.physics_mut().insert_collider(hitbox, Some(runner));
        rig.describe(hitbox, Surface::tag(9));
    }
    rig.play("throw", Site::default()).unwrap();
    assert_eq!(victims(rig.run(125)), [9]);
    near(
        rig.of("Timeout")[0]
            .position
            .distance(Vec3::new(10.8, 0.0, -5.0)),
        0.6,
        0.005,
    );
}

#[test]
fn the_salvo_puts_three_missiles_into_each_of_four_ships() {
    let mut rig = recipe("salvo");
    for tag in 0..4 {
        let ship = ColliderBuilder::ball(0.5).translation(Vec3::new(20.0 * tag as f32, 0.0, -50.0));
        rig.add_as(ship, Surface::tag(tag).layer("enemy_ship"));
    }
    rig.play("salvo", Site::default()).unwrap();
    let mut victims = victims(rig.run(300));
    victims.sort_unstable();
    assert_eq!(victims, [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]);
}

#[test]
fn pucks_keep_their_height_and_speed_among_boulders() {
    let mut rig = recipe("serve");
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        rig.add(
            ColliderBuilder::ball(3.0)
                .translation(side * 4.0 + Vec3::X * 0.3)
                .friction(0.0),
        );
    }
    rig.play("serve", Site::at(Vec3::Y)).unwrap();
    assert!(rig.run(120).hits().len() > 20);
    for puck in rig.all("puck") {
        near(puck.position.y, 1.0, 1e-5);
        near(puck.velocity.length(), 12.0, 0.01);
    }
}
