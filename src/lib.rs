//! Particles, bullets and swarms for any game engine, whatever its ECS.
//!
//! *Sprites* are decoration. *Bodies* hit things in a rapier world, and can steer. An *effect* is a
//! list of *actions*, such as spawning particles or playing a sound, and a *rule* runs actions when
//! something happens to a particle. All of them are written in RON. flak steps them and returns
//! data: events, sounds and batches to draw.
//!
//! ```
//! use flak::rapier3d::prelude::ColliderBuilder;
//! use flak::{Engine, Library, Settings, Site, glam::Vec3};
//!
//! let library = Library::from_ron(r#"(
//!     sprites: {"spark": (blend: Additive)},
//!     bodies: {"bullet": (physics: Swept, lifetime: 2)},
//!     effects: {"shot": [Spawn(system: "bullet", speed: 400)]},
//!     rules: [(on: Collide("bullet"), then: [Spawn(system: "spark", count: 20, speed: 5, spread: 60), Destroy])],
//! )"#)?;
//! let mut fx = Engine::new(library, Settings::default())?;
//! fx.physics_mut().insert_collider(ColliderBuilder::cuboid(5.0, 5.0, 0.01), None);
//!
//! fx.play("shot", Site::at(Vec3::Z * 30.0))?;
//! fx.update(0.1)?;
//! assert_eq!(fx.particles("spark").count(), 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | load effects from files, a pack or Rust | [`Library`], [`assets`], [`defs`] |
//! | run them | [`Engine`], or [`Simulation`] if you already step rapier |
//! | play, move and stop one | [`Simulation::play`], [`Site`], [`PlayOptions`] |
//! | say what your colliders are | [`Simulation::describe`], [`Surface`] |
//! | deal damage and keep score | [`Simulation::events`], [`EventKind::Signal`] |
//! | draw | [`draw`]; with the `wgpu` feature, the `render` module |
//! | play sounds | [`SoundRequest`]; with the `kira` feature, the `audio` module |
//! | steer things of your own | [`guidance`] |
//! | roll back or replay | [`Engine::roll_back`], [`Engine::snapshot`] |
//!
//! Units are metres, seconds and kilograms. Axes are right-handed, forward is -Z, and up is +Y
//! unless [`Settings::up`] says otherwise.
//! The `docs` folder of the package is the manual, and `docs/format.md` there is the reference for
//! effect files.

// Gameplay must give the same bits on every platform. `clippy.toml` lists what would not.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod collections;
mod collision;
mod engine;
mod library;
mod math;
mod program;
mod save;
mod sim;
#[allow(clippy::disallowed_methods, reason = "it decides no gameplay")]
mod syntax;
mod tools;
mod workers;

pub mod assets;
#[cfg(feature = "kira")]
#[allow(clippy::disallowed_methods, reason = "it decides no gameplay")]
pub mod audio;
pub mod defs;
#[allow(clippy::disallowed_methods, reason = "it decides no gameplay")]
pub mod draw;
pub mod guidance;
#[cfg(feature = "hecs")]
pub mod hecs;
#[cfg(feature = "wgpu")]
#[allow(clippy::disallowed_methods, reason = "it decides no gameplay")]
pub mod render;

pub use glam;
#[cfg(feature = "kira")]
pub use kira;
pub use rapier3d;

pub use collision::{Impulse, Surface, Thing};
pub use defs::Cause;
pub use engine::{
    Engine, Error, Events, EventsIter, GameplaySnapshot, Particle, PhysicsSets, PlayOptions,
    RayHit, Settings, Simulation, Snapshot, Stats, SystemStats, Target, Warning,
};
pub use library::Library;
#[cfg(feature = "watch")]
pub use library::Watcher;
pub use math::Site;
pub use program::{Name, ParticleId, Variable};
pub use save::SaveError;
pub use sim::decoration::{LoopId, SoundId, SoundRequest};
pub use sim::plays::EffectId;
pub use sim::{Event, EventKind};
pub use syntax::{LoadError, Location, Problem};
// Only so that the `flak` command can reach it. It is no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use tools::document::set_value;
// Likewise.
#[cfg(all(feature = "cli", feature = "viewer"))]
#[doc(hidden)]
pub use tools::editor::{TEMPLATE, edit};
pub use tools::scene;
// Only so that the `flak` command can reach it. It is no part of the API.
#[cfg(all(feature = "wgpu", feature = "cli"))]
#[doc(hidden)]
pub use tools::studio::Offscreen;
// Only so that the page in `web/` can reach them. They are no part of the API.
#[cfg(all(feature = "wgpu", target_arch = "wasm32"))]
#[doc(hidden)]
pub use tools::studio::{Lens, Studio};
#[cfg(feature = "viewer")]
pub use tools::viewer;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/multiplayer.md")]
struct MultiplayerGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/editor.md")]
struct EditorGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/saves.md")]
struct SavesGuide;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
