//! `flak::audio`.

use std::fmt::{Debug, Display};
use std::io;
use std::path::Path;

use flak::audio::{Audio, AudioError, Listener, SoundCounts, WavFile};
use flak::defs::Viewpoint;
use flak::glam::{Quat, Vec3};
use flak::kira::AudioManager;
use flak::kira::backend::mock::MockBackend;
use flak::kira::track::TrackHandle;
use flak::{Name, Site, SoundRequest};

use super::{any, iterates};

fn audio_error() {
    implements! { AudioError: Clone, Debug, PartialEq, Eq, Display, std::error::Error, Send, Sync }
    let _ = AudioError::NoSpeakerSupport;
    let _ = AudioError::NoDevice(any::<String>());
    let _ = AudioError::NoRoom;
    let _ = AudioError::NotFinite(any::<&'static str>());
}

fn listener() {
    implements! { Listener:
        Clone, Copy, Debug, Default, PartialEq, From<Site>, From<Viewpoint>, Send, Sync
    }
    fields! { Listener =>
        position: Vec3, rotation: Quat,
    }
    let _: Listener = Listener::at(any::<Vec3>());
    let _: Listener = any::<Listener>().facing(any::<Vec3>());
    let _: Listener = any::<Listener>().rotated(any::<Quat>());
}

fn audio() {
    implements! { Audio: Debug, Send }
    let _: Audio = Audio::speakers();
    let _: Audio = Audio::offline();
    let _: Result<Audio, AudioError> = Audio::in_manager(any::<&mut AudioManager<MockBackend>>());
    let _: Result<Audio, AudioError> = Audio::in_track(any::<&mut TrackHandle>());
    let _: Option<AudioError> = any::<&mut Audio>().take_warning();
    let _: Result<(), AudioError> = any::<&mut Audio>().set_listener(any::<Listener>());
    let _: Result<(), AudioError> = any::<&mut Audio>().set_volume(any::<f32>());
    any::<&mut Audio>().play(any::<&[SoundRequest]>());
    any::<&mut Audio>().stop();
    let _: Result<(), AudioError> = any::<&mut Audio>().shift_origin(any::<Vec3>());
    let _: SoundCounts = any::<&Audio>().counts(any::<Name>());
    iterates::<[f32; 2]>(any::<&mut Audio>().mix_until(any::<f64>()));
}

fn sound_counts() {
    implements! { SoundCounts: Clone, Copy, Debug, Default, PartialEq, Eq, Send, Sync }
    fields! { SoundCounts =>
        requested: u64, played: u64,
    }
}

fn wav_file() {
    implements! { WavFile: Debug, Send, Sync }
    let _: io::Result<WavFile> = WavFile::create(any::<&str>());
    let _: io::Result<WavFile> = WavFile::create(any::<&Path>());
    let _: io::Result<()> = any::<&mut WavFile>().write(any::<Vec<[f32; 2]>>());
    let _: io::Result<()> = any::<WavFile>().finish();
}

fn other_items() {
    const _: () = assert!(flak::audio::SAMPLE_RATE == 48_000_u32);
}
