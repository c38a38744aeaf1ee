//! The ways that a command ends early, and their exit statuses.

use std::{fmt::Display, io, process::ExitCode};

use super::console::tell;

pub enum Failure {
    /// An effect file has problems, which have been printed. Status 1.
    BadFile,
    /// The work could not be done, for this reason. Status 1.
    Cannot(String),
    /// The arguments make no sense, for this reason. Status 2.
    BadArguments(String),
    /// Whoever was reading has had enough, as `head` does. That is no error.
    ClosedPipe,
}

impl Failure {
    pub fn writing(place: impl Display, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Cannot(format!("cannot write to {place}: {error}")),
        }
    }

    pub fn report(self) -> ExitCode {
        if let Self::Cannot(reason) | Self::BadArguments(reason) = &self {
            tell(format_args!("error: {reason}"));
        }
        ExitCode::from(match self {
            Self::ClosedPipe => 0,
            Self::BadFile | Self::Cannot(_) => 1,
            Self::BadArguments(_) => 2,
        })
    }
}
