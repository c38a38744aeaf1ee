//! Why a call was refused.

use std::{fmt, ops::RangeInclusive};

use crate::math::{LARGEST_COORDINATE, Site};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The library has no effect of this name.
    #[non_exhaustive]
    UnknownEffect {
        /// The name that was asked for.
        name: String,
        /// The most similar name that it has.
        suggestion: Option<String>,
    },
    /// The library declares no variable of this name.
    #[non_exhaustive]
    UnknownVariable {
        /// The name that was asked for.
        name: String,
        /// The most similar name that it has.
        suggestion: Option<String>,
    },
    /// A number was NaN or infinite.
    #[non_exhaustive]
    NotFinite {
        /// The name of the argument.
        argument: &'static str,
    },
    /// A number was too large or too small.
    #[non_exhaustive]
    OutOfRange {
        /// The name of the argument.
        argument: &'static str,
        /// What it may be.
        allowed: RangeInclusive<f64>,
    },
    /// A snapshot cannot be rolled back to.
    #[non_exhaustive]
    CannotRollBack {
        /// Why not, and what to do.
        reason: &'static str,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownEffect { name, suggestion }
            | Self::UnknownVariable { name, suggestion } => {
                let kind = if matches!(self, Self::UnknownEffect { .. }) {
                    "effect"
                } else {
                    "variable"
                };
                write!(f, "there is no {kind} named {name:?}")?;
                suggestion
                    .iter()
                    .try_for_each(|similar| write!(f, "; did you mean {similar:?}?"))
            }
            Self::CannotRollBack { reason } => write!(f, "cannot roll back: {reason}"),
            Self::NotFinite { argument } => write!(f, "`{argument}` must be a finite number"),
            Self::OutOfRange { argument, allowed } => {
                write!(
                    f,
                    "`{argument}` must be between {} and {}",
                    allowed.start(),
                    allowed.end()
                )
            }
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn check_range(
    argument: &'static str,
    value: impl Into<f64>,
    allowed: RangeInclusive<f64>,
) -> Result<(), Error> {
    let value = value.into();
    if !value.is_finite() {
        Err(Error::NotFinite { argument })
    } else if !allowed.contains(&value) {
        Err(Error::OutOfRange { argument, allowed })
    } else {
        Ok(())
    }
}

pub(crate) fn check_vector(argument: &'static str, vector: glam::Vec3) -> Result<(), Error> {
    let largest = LARGEST_COORDINATE;
    vector
        .to_array()
        .into_iter()
        .try_for_each(|part| check_range(argument, part, -largest..=largest))
}

impl Site {
    /// The site with a rotation of unit length, or what is wrong with it.
    pub(crate) fn checked(mut self) -> Result<Self, Error> {
        check_vector("site.position", self.position)?;
        check_vector("site.velocity", self.velocity)?;
        check_range("site.rotation", self.rotation.length(), 1e-6..=1e6)?;
        self.rotation = self.rotation.normalize();
        Ok(self)
    }
}
