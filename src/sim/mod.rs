//! The state of a simulation, and the step that changes it.

pub(crate) mod bodies;
pub(crate) mod emit;
mod events;
pub(crate) mod plays;
pub(crate) mod rules;
mod sound;
pub(crate) mod sprites;
pub(crate) mod steering;

pub use events::{Event, EventKind};
pub use sound::SoundRequest;
