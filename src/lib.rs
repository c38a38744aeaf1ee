//! Particles, bullets and swarms for any game engine.

mod library;
mod types;

pub mod assets;
pub mod defs;
pub mod draw;

pub use glam;
pub use rapier3d;

pub use library::Library;
pub use types::{Cause, EffectId, Event, EventKind, LoopId, Name, ParticleId, SoundRequest, Thing};
