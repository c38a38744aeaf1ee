//! Sounds.

use super::schema::compound::visit::RecordType;
use super::schema::field::{AssetKind, Role};
use super::schema::limits::{NON_NEGATIVE, between};
use super::schema::macros::record;
use super::values::Range;

record! {
    /// A sound that actions can play.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Sound as "a sound" {
        /// One or more WAV, Ogg Vorbis, FLAC or MP3 files. Each play picks one.
        file: Vec<String>, asset(AssetKind::Clip);
        /// The sound that it starts as a copy of. Each field that it sets replaces the copy's whole.
        like: Option<String> = None, role(Role::Sound);
        /// Its gain.
        volume_db: Range ["dB"] = Range::from(0.0), limits(between(-120.0, 60.0));
        /// The playback rate: 2 is an octave up and half as long.
        pitch: Range = Range::from(1.0), limits(between(0.01, 100.0));
        /// How many can sound together. The nearest win.
        voices: u32 = 8, limits(between(1.0, 1e4));
        /// The shortest time from one start to the next.
        cooldown: f32 ["s"] = 0.0, limits(NON_NEGATIVE);
        /// It is at full volume up to the near end, and fades to silence at the far end.
        range: Range ["m"] = Range::from((5.0, 200.0)), limits(NON_NEGATIVE);
        /// Whether it repeats and follows its site, as a lasting action does, and then fades out.
        looping: bool = false;
    }
}

impl Sound {
    /// A sound that plays one file, with the default settings.
    pub fn new(file: impl Into<String>) -> Self {
        Self {
            file: vec![file.into()],
            ..Self::blank()
        }
    }
}
