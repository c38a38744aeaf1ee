//! Particles, bullets and swarms for any game engine.

mod bodies;
mod chain;
mod engine;
mod format;
mod library;
mod physics;
mod program;
mod rules;
mod spawn;
mod sprites;
mod types;

pub mod assets;
#[cfg(feature = "kira")]
pub mod audio;
pub mod defs;
pub mod draw;
pub mod guidance;
#[cfg(feature = "hecs")]
pub mod hecs;
#[cfg(feature = "wgpu")]
pub mod render;
pub mod scene;
#[cfg(feature = "viewer")]
pub mod viewer;

pub use glam;
#[cfg(feature = "kira")]
pub use kira;
pub use rapier3d;

pub use engine::{
    Engine, Events, EventsIter, Particle, PlayOptions, Settings, Simulation, Snapshot, Stats, SystemStats, Target,
    Warning,
};
pub use format::{LoadError, Location, Problem};
pub use library::Library;
#[cfg(feature = "watch")]
pub use library::Watcher;
pub use physics::Surface;
pub use types::{Cause, EffectId, Error, Event, EventKind, LoopId, Name, ParticleId, Site, SoundRequest, Thing};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
