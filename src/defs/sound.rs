//! Sounds.

use super::Range;

/// A sound that actions can play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// Paths of WAV, Ogg Vorbis, FLAC or MP3 files, one of which is picked for each play.
    pub file: Vec<String>,
    /// Gain in decibels. Default 0.
    pub volume_db: Range,
    /// Playback rate. Default 1.
    pub pitch: Range,
    /// The most that play at once, the nearest winning. Default 8.
    pub voices: u32,
    /// The least seconds between starts. Default 0.
    pub cooldown: f32,
    /// Full volume within `min` metres, silent past `max`. Default `(5, 200)`.
    pub range: Range,
    /// Whether it lasts and follows its site, as a lasting action does. Default: no.
    pub looping: bool,
}

impl Sound {
    /// A sound that plays one file, with the default settings.
    pub fn new(file: impl Into<String>) -> Self {
        Self {
            file: vec![file.into()],
            volume_db: Range::default(),
            pitch: 1.0.into(),
            voices: 8,
            cooldown: 0.0,
            range: (5.0, 200.0).into(),
            looping: false,
        }
    }
}
