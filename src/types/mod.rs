//! Plain values that every other part shares.

mod event;
mod ids;
mod sound;

pub use event::{Cause, Event, EventKind, Thing};
pub use ids::{EffectId, LoopId, Name, ParticleId};
pub use sound::SoundRequest;
