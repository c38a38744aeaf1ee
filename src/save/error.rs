//! Why a save could not be made or loaded.

use std::fmt;

/// Why a save could not be made or loaded. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SaveError {
    /// The bytes do not begin as a save does.
    NotASave,
    /// It was cut short or altered.
    #[non_exhaustive]
    Damaged {
        /// What gave it away.
        reason: &'static str,
    },
    /// A later release of flak made it.
    #[non_exhaustive]
    Newer {
        /// The version of its format.
        version: u32,
    },
    /// It was made at another [`Settings::hz`](crate::Settings::hz).
    #[non_exhaustive]
    OtherRate {
        /// The steps a second that it needs.
        hz: f64,
    },
    /// It holds more than this simulation's settings allow.
    #[non_exhaustive]
    TooLarge {
        /// The field of [`Settings`](crate::Settings) to raise.
        setting: &'static str,
    },
    /// A [`Stage`](crate::scene::Stage) was given a save that no stage made.
    NoScene,
    /// The call came between `before_physics` and `after_physics`, or in the replay of a rollback.
    InStep,
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotASave => f.write_str("it is not a flak save"),
            Self::Damaged { reason } => write!(f, "the save is damaged: {reason}"),
            Self::Newer { version } => write!(
                f,
                "the save is of version {version}, from a later release of flak; this one reads up to {}",
                super::envelope::VERSION
            ),
            Self::OtherRate { hz } => write!(
                f,
                "the save was made at {hz} steps a second; load it with that `hz`"
            ),
            Self::TooLarge { setting } => {
                write!(f, "the save holds more than `Settings::{setting}` allows")
            }
            Self::NoScene => f.write_str("the save was made by a game, and has no scene in it"),
            Self::InStep => {
                f.write_str("a step or a replay is under way; save and load only once that is over")
            }
        }
    }
}

impl std::error::Error for SaveError {}

/// Refuses a save of which something that is true of every real one is false.
pub(crate) fn require(holds: bool, reason: &'static str) -> Result<(), SaveError> {
    holds.then_some(()).ok_or(SaveError::Damaged { reason })
}
