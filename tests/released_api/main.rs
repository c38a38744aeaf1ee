//! A host written for release 0.1.0 (commit fa399bd). It must compile and pass for ever, so never
//! edit it to suit a change in flak.
//!
//! `surface` uses every public item. The other modules run what needs no GPU, window or speakers.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "helpers of tests may panic as tests do"
)]

mod adapters;
mod game;
mod surface;

use std::io::{self, Read};

use flak::assets::AssetSource;
use flak::glam::Vec3;
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{Engine, Library, Settings, Surface};

const OGRE: u64 = 7;

/// `shot` fires a bolt of radius 0.1 m at 60 m/s. The scene's ogre is as in [`engine`].
const EFFECTS: &str = r#"(
    host: ["flesh"],
    sprites: {"spark": (lifetime: 1, size: 0.25, trail: ())},
    bodies: {"bolt": (physics: Swept, gravity: 0, mass: 2)},
    sounds: {"beep": (file: "beep.wav")},
    effects: {"shot": [Spawn(system: "bolt", speed: 60)]},
    rules: [(on: Collide("bolt"), with: "flesh", then: [
        Signal(name: "damage", value: 10), Sound("beep"),
        Spawn(system: "spark", count: 5, speed: 3), Destroy,
    ])],
    scene: (
        props: [(name: "ogre", shape: Ball(radius: 1), at: (0, 0, -10), layer: "flesh")],
        play: [(effect: "shot")],
    ),
)"#;

/// The host's own archive. It implements only the method that the release required.
struct Pack;

impl AssetSource for Pack {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        match path {
            "effects.ron" => Ok(Box::new(EFFECTS.as_bytes())),
            "beep.wav" => Ok(Box::new(&include_bytes!("../../data/sounds/beep.wav")[..])),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

fn library() -> Library {
    Library::from_source(&Pack, "effects.ron").unwrap()
}

fn ogre() -> ColliderBuilder {
    ColliderBuilder::ball(1.0).translation(Vec3::NEG_Z * 10.0)
}

/// A bolt from the origin hits its ogre after 8.9 m, in the ninth step.
fn engine() -> Engine {
    let settings = Settings::default()
        .with_hz(60.0)
        .with_seed(1)
        .with_threads(1);
    let mut fx = Engine::new(library(), settings).unwrap();
    let ogre = fx.physics_mut().insert_collider(ogre(), None);
    fx.describe(ogre, Surface::tag(OGRE).layer("flesh").team("monsters"));
    fx
}
