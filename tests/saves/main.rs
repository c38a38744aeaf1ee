//! Saves: what carries on, what survives an edit, and what is refused.

#![allow(
    clippy::panic,
    clippy::unwrap_used,
    reason = "helpers of tests may panic as tests do"
)]

mod carrying_on;
mod edits;
mod frozen;
mod game;
#[cfg(feature = "hecs")]
mod hecs_bridge;
mod joining;
mod refusals;
mod scenes;
mod tamper;

use std::path::{Path, PathBuf};

use flak::glam::{Vec3, vec3};
use flak::{Engine, Event, EventKind, Library, Particle, SaveError, Settings, Simulation, Site};

use game::Game;

fn in_repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn everything() -> Library {
    Library::load(in_repo("tests/files/fixtures/saved.ron")).unwrap()
}

/// The game after so many steps, with `Rigid` bodies too.
fn game_with_rocks(library: &Library, steps: u64) -> Game {
    let mut game = Game::start(library, Settings::default().with_seed(7));
    game.fx
        .play("rubble", Site::at(vec3(30.0, 1.0, 30.0)))
        .unwrap();
    game.run(steps);
    game
}

fn engine(sections: &str) -> Engine {
    let library = Library::from_ron(&format!("({sections})")).unwrap();
    Engine::new(library, Settings::default()).unwrap()
}

fn run(fx: &mut Engine, steps: u32) -> Vec<Event> {
    let step = |_| {
        fx.step();
        fx.events()
    };
    (0..steps).flat_map(step).collect()
}

fn all_particles(fx: &Simulation) -> Vec<Particle> {
    let systems = fx.stats().systems;
    systems
        .iter()
        .flat_map(|system| fx.particles(&system.name))
        .collect()
}

/// The name and time of each signal.
fn signals(fx: &Simulation, events: &[Event]) -> Vec<(String, f64)> {
    let signal = |event: &Event| match event.kind {
        EventKind::Signal { name, .. } => Some((fx.name(name).to_owned(), event.time)),
        _ => None,
    };
    events.iter().filter_map(signal).collect()
}

/// Events as text, without the handles of colliders, which are the host's and are not saved.
fn told(events: &[Event]) -> Vec<String> {
    let tell = |event| {
        let text = format!("{event:?}");
        match text.split_once("handle: ") {
            Some((before, rest)) => format!("{before}{}", &rest[rest.find("tag").unwrap()..]),
            None => text,
        }
    };
    events.iter().map(tell).collect()
}

/// Names the first difference, where `assert_eq!` would print both lists whole.
#[track_caller]
fn assert_same<T: PartialEq + std::fmt::Debug>(got: &[T], want: &[T], what: &str) {
    for (got, want) in got.iter().zip(want) {
        assert_eq!(got, want, "{what}");
    }
    assert_eq!(got.len(), want.len(), "{what}");
}
