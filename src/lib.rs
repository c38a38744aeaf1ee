//! Particles, bullets and swarms for any game engine.

mod format;
mod library;
mod types;

pub mod assets;
#[cfg(feature = "kira")]
pub mod audio;
pub mod defs;
pub mod draw;

pub use glam;
#[cfg(feature = "kira")]
pub use kira;
pub use rapier3d;

pub use format::{LoadError, Location, Problem};
pub use library::Library;
#[cfg(feature = "watch")]
pub use library::Watcher;
pub use types::{Cause, EffectId, Event, EventKind, LoopId, Name, ParticleId, SoundRequest, Thing};
