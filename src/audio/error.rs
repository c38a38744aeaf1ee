//! What can go wrong with sound.

use std::fmt;

/// Why an [`Audio`](super::Audio) call was refused, or why nothing will be heard.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AudioError {
    /// This build cannot reach speakers: on Linux, turn on the `alsa` feature.
    NoSpeakerSupport,
    /// The output device could not be opened, for this reason.
    NoDevice(String),
    /// The host's manager or track has no room for another sub-track.
    NoRoom,
    /// The argument of this name is not finite. Nothing was changed.
    NotFinite(&'static str),
}

impl fmt::Display for AudioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSpeakerSupport => write!(
                f,
                "no sound: on Linux, speakers need a build with `--features alsa`"
            ),
            Self::NoDevice(reason) => {
                write!(f, "no sound: no audio device could be opened ({reason})")
            }
            Self::NoRoom => write!(
                f,
                "kira has no room for flak's track: raise its `sub_track_capacity`"
            ),
            Self::NotFinite(argument) => write!(f, "`{argument}` is not finite"),
        }
    }
}

impl std::error::Error for AudioError {}
