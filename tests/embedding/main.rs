//! What a host is promised: its own rapier world, its calls, rollback, hecs, and the stage.

#![allow(
    clippy::panic,
    clippy::unwrap_used,
    reason = "helpers of tests may panic as tests do"
)]

mod calls;
mod copies;
mod frames;
#[cfg(feature = "hecs")]
mod hecs_bridge;
mod hooks;
mod ids;
mod independence;
mod mirrors;
mod own_world;
mod properties;
mod rollback;
mod separate_sets;
mod servers;
mod stage;
mod up;

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyBuilder};
use flak::{
    Cause, Engine, Event, EventKind, Library, Particle, Settings, Simulation, Site, Surface,
};

const KINDS: [&str; 2] = ["Rigid", "Swept"];
const WALL: u64 = 1;

fn library(sections: &str) -> Library {
    Library::from_ron(&format!("({sections})")).unwrap()
}

fn engine(sections: &str) -> Engine {
    Engine::new(library(sections), Settings::default()).unwrap()
}

/// `shot` fires one weightless bullet of radius 0.1 at this speed.
fn gun(physics: &str, speed: f32) -> String {
    format!(
        r#"bodies: {{"bullet": (physics: {physics}, gravity: 0)}},
        effects: {{"shot": [Spawn(system: "bullet", speed: {speed})]}},
        rules: [(on: Collide("bullet"), then: [Destroy])]"#
    )
}

/// `go` keeps both kinds of body, guidance, sprites, rules and chance busy in an [`arena`].
const BATTLE: &str = r#"
    sprites: {"spark": (lifetime: (0.1, 0.4), gravity: 1, forces: [Turbulence(strength: 3, scale: 1)])},
    bodies: {
        "bullet": (physics: Swept, mass: 0.05, lifetime: (0.3, 1), restitution: 0.5),
        "case": (shape: Box(size: (0.2, 0.2, 0.4)), mass: 0.1, lifetime: 1.5, spin: (0, 400), hits_own: true),
        "drone": (physics: Swept, lifetime: 2, guidance: (goal: Arrive, target: "case", max_accel: 30, flock: (radius: 1))),
    },
    effects: {"go": [
        Spawn(system: "bullet", rate: 47, speed: (40, 300), spread: 20),
        Spawn(system: "case", rate: 11, speed: 3, aim: Back, spread: 40),
        Spawn(system: "drone", count: 20, from: Ball(radius: 1)),
    ]},
    rules: [
        (on: Collide("bullet"), then: [Spawn(system: "spark", count: (2, 9), speed: (1, 4), spread: 70)]),
        (on: Collide("bullet"), chance: 0.5, then: [Signal("hit"), Destroy]),
    ]"#;

/// A thin wall whose near face is at `z`.
fn wall(world: &mut PhysicsWorld, z: f32) -> ColliderHandle {
    world.insert_collider(
        ColliderBuilder::cuboid(20.0, 20.0, 0.01).translation(Vec3::Z * (z - 0.01)),
        None,
    )
}

/// A floor two metres down, a wall and some crates.
fn arena(world: &mut PhysicsWorld) {
    world.insert_collider(
        ColliderBuilder::cuboid(30.0, 0.5, 30.0).translation(Vec3::NEG_Y * 2.5),
        None,
    );
    wall(world, -12.0);
    for x in [-2.5, 0.0, 2.5] {
        world.insert(
            RigidBodyBuilder::dynamic().translation(Vec3::new(x, -1.0, -7.0)),
            ColliderBuilder::cuboid(1.0, 1.0, 1.0),
        );
    }
}

fn battle() -> Engine {
    let mut fx = engine(BATTLE);
    arena(fx.physics_mut());
    fx.play("go", Site::default()).unwrap();
    fx
}

/// The events of this many steps.
fn run(fx: &mut Engine, steps: u32) -> Vec<Event> {
    (0..steps)
        .flat_map(|_| {
            fx.step();
            fx.events()
        })
        .collect()
}

fn hits(events: &[Event]) -> Vec<Event> {
    events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Collide { .. }))
        .copied()
        .collect()
}

fn causes(events: &[Event]) -> Vec<Cause> {
    events
        .iter()
        .filter_map(|event| {
            if let EventKind::Destroy { cause, .. } = event.kind {
                Some(cause)
            } else {
                None
            }
        })
        .collect()
}

fn finishes(events: &[Event]) -> usize {
    events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Finished { .. }))
        .count()
}

#[track_caller]
fn only(fx: &Simulation, system: &str) -> Particle {
    assert_eq!(
        fx.particles(system).count(),
        1,
        "live particles of {system}"
    );
    fx.particles(system).next().unwrap()
}

#[track_caller]
fn assert_at(got: Vec3, want: [f32; 3]) {
    assert!(got.distance(want.into()) < 0.01, "got {got}, want {want:?}");
}
