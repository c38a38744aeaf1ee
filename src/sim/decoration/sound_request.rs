//! What a step asks an audio library to play.

use glam::Vec3;

use crate::assets::Clip;
use crate::program::Name;

/// One playing of a looping sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LoopId(pub(super) u64);

impl LoopId {
    /// The id as a number, to hand to an audio library of your own.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`to_bits`](Self::to_bits).
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// One sound that was asked for. It is the same each time that the steps which led to it are run, so
/// an audio library can tell that a replay is asking for what has been heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SoundId(pub(super) u64);

impl SoundId {
    /// The id as a number, to hand to an audio library of your own.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`to_bits`](Self::to_bits).
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// A sound to play, with its random choices already made. Every number in it is finite.
///
/// A one-shot is listed once. A loop is listed after every step or update for as long as it lasts,
/// at its current position: start it when its [`LoopId`] first appears, and fade it when the id is
/// gone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SoundRequest {
    /// It follows from its cause. Only plays with the same seed, owner and start share ids.
    pub id: SoundId,
    /// The sound's name in the effect file. `voices` and `cooldown` apply to each name.
    pub name: Name,
    /// The file that was picked.
    pub clip: Clip,
    /// When it started, in seconds since the simulation began.
    pub time: f64,
    /// Where it is, in metres.
    pub position: Vec3,
    /// Gain, in decibels.
    pub volume_db: f32,
    /// Playback rate, from 0.01 to 100.
    pub pitch: f32,
    /// It is at full volume within this many metres of the listener.
    pub near: f32,
    /// It is silent past this many metres. Never less than `near`.
    pub far: f32,
    /// How many sounds of this name may play at once, the nearest winning.
    pub voices: u32,
    /// The least seconds between two starts of this name.
    pub cooldown: f32,
    /// Set if it loops.
    pub looping: Option<LoopId>,
}
