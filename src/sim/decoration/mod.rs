//! Sprites, trails and sounds: all that is seen and heard but changes nothing in the game.

mod audience;
mod beams;
mod cues;
mod dormancy;
mod rejoin;
mod rides;
mod rules;
mod saving;
mod sink;
mod sound_request;
mod sounds;
mod sprite_phase;
mod state;
mod thinning;
mod trails;

pub(crate) use audience::MAX_VIEWERS;
pub(crate) use beams::{Beams, FarEnd};
pub(crate) use cues::{Bookmark, Cues};
pub(crate) use rules::{DecorationRules, GameplayView};
pub(crate) use sink::DecorationSink;
pub use sound_request::{LoopId, SoundId, SoundRequest};
pub(crate) use sounds::Sounds;
pub(crate) use sprite_phase::{SpriteScratch, run_decoration};
pub(crate) use state::Decoration;
