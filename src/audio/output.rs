//! Where the mix goes: a kira track, and whatever keeps it running.

use std::{any::TypeId, convert::Infallible};

use kira::backend::{Backend, DefaultBackend, Renderer, mock::MockBackend};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, ResourceLimitReached};

use super::{AudioError, SAMPLE_RATE, limiter::Limiter, voice::Voice};

/// The most sounds on the track, those that are fading out included.
const MAX_SOUNDS: usize = 256;
/// A full track can panic kira's audio thread, so half of it stays empty.
const TRACK_CAPACITY: usize = 2 * MAX_SOUNDS;
/// How many frames an offline mix makes at a time.
const BLOCK: u64 = 1024;

pub(super) enum AudioOutput {
    Silent,
    Hosted(Box<TrackHandle>),
    Speakers {
        track: Box<TrackHandle>,
        _manager: Box<AudioManager<DefaultBackend>>,
    },
    Offline(Box<OfflineMixer>),
}

impl AudioOutput {
    pub fn hosted(
        add: impl FnOnce(TrackBuilder) -> Result<TrackHandle, ResourceLimitReached>,
    ) -> Result<Self, AudioError> {
        add_track(add).map(|track| Self::Hosted(Box::new(track)))
    }

    pub fn speakers() -> Result<Self, AudioError> {
        // Without cpal, kira's default backend opens happily and plays nothing.
        if TypeId::of::<DefaultBackend>() == TypeId::of::<MockBackend>() {
            return Err(AudioError::NoSpeakerSupport);
        }
        let mut manager = AudioManager::<DefaultBackend>::new(AudioManagerSettings::default())
            .map_err(|error| AudioError::NoDevice(format!("{error:?}")))?;
        let track = add_track(|track| manager.add_sub_track(track))?;
        Ok(Self::Speakers {
            track: Box::new(track),
            _manager: Box::new(manager),
        })
    }

    pub fn offline(first_frame: u64) -> Result<Self, AudioError> {
        let Ok(mut manager) = AudioManager::<ManualBackend>::new(AudioManagerSettings::default());
        let track = add_track(|track| manager.add_sub_track(track))?;
        Ok(Self::Offline(Box::new(OfflineMixer {
            track,
            manager,
            mixed: first_frame,
            block: Vec::new(),
            read: 0,
        })))
    }

    pub fn track(&mut self) -> Option<&mut TrackHandle> {
        match self {
            Self::Silent => None,
            Self::Hosted(track) | Self::Speakers { track, .. } => Some(track),
            Self::Offline(offline) => Some(&mut offline.track),
        }
    }

    /// The simulation time of the next frame to be mixed, where the mix follows that clock.
    pub fn clock(&self) -> Option<f64> {
        match self {
            Self::Offline(offline) => Some(offline.mixed as f64 / f64::from(SAMPLE_RATE)),
            _ => None,
        }
    }

    /// Starts a voice, and returns whether it will be heard.
    pub fn start(&mut self, voice: Voice) -> bool {
        self.track()
            .is_some_and(|track| track.num_sounds() < MAX_SOUNDS && track.play(voice).is_ok())
    }

    /// The next offline frame, mixing no further than frame `end`.
    pub fn next_frame(&mut self, end: u64) -> Option<[f32; 2]> {
        let Self::Offline(offline) = self else {
            return None;
        };
        if offline.read == offline.block.len() {
            offline.mix(end.saturating_sub(offline.mixed).min(BLOCK));
        }
        let frame = *offline.block.get(offline.read)?;
        offline.read += 1;
        Some(frame)
    }
}

fn add_track(
    add: impl FnOnce(TrackBuilder) -> Result<TrackHandle, ResourceLimitReached>,
) -> Result<TrackHandle, AudioError> {
    let track = TrackBuilder::new()
        .sound_capacity(TRACK_CAPACITY)
        .persist_until_sounds_finish(true)
        .with_built_effect(Box::<Limiter>::default());
    add(track).map_err(|_| AudioError::NoRoom)
}

pub(super) struct OfflineMixer {
    track: TrackHandle,
    manager: AudioManager<ManualBackend>,
    mixed: u64,
    block: Vec<[f32; 2]>,
    read: usize,
}

impl OfflineMixer {
    fn mix(&mut self, frames: u64) {
        self.block.resize(frames as usize, [0.0; 2]);
        self.read = 0;
        self.mixed += frames;
        if let Some(renderer) = &mut self.manager.backend_mut().0 {
            renderer.on_start_processing();
            renderer.process(self.block.as_flattened_mut(), 2);
        }
    }
}

/// A backend that keeps kira's renderer, to be run by hand.
struct ManualBackend(Option<Renderer>);

impl Backend for ManualBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
