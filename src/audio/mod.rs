//! Plays a simulation's [`SoundRequest`]s through [kira]: to the speakers, into the host's own
//! mixer, or offline.
//!
//! Make an [`Audio`], and once a frame give it the [`Listener`] and the latest requests.
//! `docs/audio.md` is the guide.

mod error;
mod heard;
mod limiter;
mod listener;
mod output;
mod voice;
mod voices;
mod wav;

use glam::Vec3;
use kira::backend::Backend;
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, Decibels, ResourceLimitReached, Tween};

pub use error::AudioError;
pub use listener::Listener;
pub use voices::SoundCounts;
pub use wav::WavFile;

use crate::program::Name;
use crate::sim::decoration::SoundRequest;
use output::AudioOutput;
use voices::Voices;

/// Frames a second in an offline mix.
pub const SAMPLE_RATE: u32 = 48_000;

/// Places sounds round a listener, keeps each within its `voices` and `cooldown`, and limits the
/// mix so that it never clips.
///
/// At most 96 sounds play at once, the nearest winning. Dropping it fades its loops; in a host's
/// mixer its other sounds ring out.
pub struct Audio {
    output: AudioOutput,
    voices: Voices,
    listener: Listener,
    warning: Option<AudioError>,
}

impl Audio {
    /// Plays through the default output device. On Linux this needs the `alsa` feature.
    ///
    /// With no device it carries on in silence, and [`take_warning`](Self::take_warning) says why.
    pub fn speakers() -> Self {
        Self::or_silent(AudioOutput::speakers())
    }

    /// Mixes only when [`mix_until`](Self::mix_until) asks. Each sound starts on the frame of its
    /// request's time, and the same requests give the same mix.
    pub fn offline() -> Self {
        Self::offline_from(0.0)
    }

    /// As [`offline`](Self::offline), for a simulation that is already at this
    /// [`time`](crate::Simulation::time), as it is after a load. The mix begins there.
    pub fn offline_from(time: f64) -> Self {
        let first_frame = (time * f64::from(SAMPLE_RATE)).round() as u64;
        Self::or_silent(AudioOutput::offline(first_frame))
    }

    /// Plays into a new sub-track of the host's manager. Fails if the manager has no room for one.
    pub fn in_manager<B: Backend>(manager: &mut AudioManager<B>) -> Result<Self, AudioError> {
        Self::hosted(|track| manager.add_sub_track(track))
    }

    /// Plays into a new sub-track of the host's track, so that its volume, effects and pausing
    /// apply. Fails if the track has no room for one.
    pub fn in_track(parent: &mut TrackHandle) -> Result<Self, AudioError> {
        Self::hosted(|track| parent.add_sub_track(track))
    }

    fn hosted(
        add: impl FnOnce(TrackBuilder) -> Result<TrackHandle, ResourceLimitReached>,
    ) -> Result<Self, AudioError> {
        AudioOutput::hosted(add).map(|output| Self::or_silent(Ok(output)))
    }

    fn or_silent(output: Result<AudioOutput, AudioError>) -> Self {
        let (output, warning) = match output {
            Ok(output) => (output, None),
            Err(error) => (AudioOutput::Silent, Some(error)),
        };
        Self {
            output,
            voices: Voices::default(),
            listener: Listener::default(),
            warning,
        }
    }

    /// Why nothing will be heard, the first time that it is asked.
    pub fn take_warning(&mut self) -> Option<AudioError> {
        self.warning.take()
    }

    /// Moves the ears, from the next [`play`](Self::play) on. They start at the origin, facing -Z.
    pub fn set_listener(&mut self, listener: Listener) -> Result<(), AudioError> {
        self.listener = listener.checked()?;
        Ok(())
    }

    /// Scales the whole mix, from 0 for silence to 1, the default. Other finite values are clamped
    /// to these.
    pub fn set_volume(&mut self, amplitude: f32) -> Result<(), AudioError> {
        if !amplitude.is_finite() {
            return Err(AudioError::NotFinite("amplitude"));
        }
        if let Some(track) = self.output.track() {
            // The floor is kira's silence: minus infinity would turn its mix to NaN.
            track.set_volume(
                Decibels(20.0 * amplitude.clamp(1e-4, 1.0).log10()),
                Tween::default(),
            );
        }
        Ok(())
    }

    /// Starts the new sounds, moves the loops, and fades the loops that are no longer listed.
    ///
    /// Call it once after each step or update, even when there are no requests. While the game is
    /// paused, pass `&[]`: its loops fade, and come back when they are listed again.
    ///
    /// A one-shot whose [`id`](SoundRequest::id) and time were in a recent call is passed over, so a replay is
    /// not heard twice.
    pub fn play(&mut self, requests: &[SoundRequest]) {
        self.voices.play(requests, &self.listener, &mut self.output);
    }

    /// Fades everything out and forgets cooldowns and ids, as for a restart. The counts stay.
    pub fn stop(&mut self) {
        self.voices.stop();
    }

    /// Follows [`Simulation::shift_origin`](crate::Simulation::shift_origin), for the listener and
    /// the sounds that are still ringing.
    pub fn shift_origin(&mut self, new_origin: Vec3) -> Result<(), AudioError> {
        let position = self.listener.position - new_origin;
        if !position.is_finite() {
            return Err(AudioError::NotFinite("new_origin"));
        }
        self.listener.position = position;
        self.voices.shift_origin(new_origin);
        Ok(())
    }

    /// How often the sound of this name was asked for and played.
    pub fn counts(&self, name: Name) -> SoundCounts {
        self.voices.counts(name)
    }

    /// The offline mix as `[left, right]` frames at [`SAMPLE_RATE`], from where the last call ended
    /// to `time` seconds after the simulation began. Call it after each [`play`](Self::play), with
    /// the simulation's time.
    ///
    /// Frames are mixed as they are read, so memory does not grow with the length. There are none
    /// unless this was made by [`offline`](Self::offline), or if `time` is not finite.
    pub fn mix_until(&mut self, time: f64) -> impl Iterator<Item = [f32; 2]> {
        let end = if time.is_finite() {
            (time * f64::from(SAMPLE_RATE)).round() as u64
        } else {
            0
        };
        std::iter::from_fn(move || self.output.next_frame(end))
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/audio.md")]
struct Guide;

impl std::fmt::Debug for Audio {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Audio")
            .field("listener", &self.listener)
            .finish_non_exhaustive()
    }
}
