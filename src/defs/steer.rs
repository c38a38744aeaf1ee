//! Changing a body's course by rule.

use super::aim::{Aim, AimClause};
use super::formula::Formulas;
use super::schema::limits::{NON_NEGATIVE, SIGNED};
use super::schema::macros::{default_from_schema, record};

record! {
    /// Changes the speed or the direction of the rule's body, evenly. It replaces an earlier
    /// change of the same.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Steer {
        /// The speed that it ends with, along its heading. Under 0 it flies backward.
        speed: Option<f32> ["m/s"] = None => "as it is", limits(SIGNED), formula;
        @joined {
            /// The heading that it takes, the short way round.
            aim: Option<AimClause> = None => "its heading";
            /// The heading that it takes, the short way round. Default: `None`, its own.
            aim: Option<Aim>,
            /// The filter of [`Aim::Nearest`]. A file writes it inside the aim.
            aim_with: Vec<String>,
        }
        /// To the right, after `aim`. With no `aim` it makes all of the turn, however many times
        /// round.
        turn: Option<f32> ["°"] = None, limits(SIGNED), formula;
        /// Upward, after `turn`.
        pitch: Option<f32> ["°"] = None, limits(SIGNED), formula;
        /// How long the change takes.
        over: f32 ["s"] = 0.0, limits(NON_NEGATIVE), formula;
        /// How long it waits before it starts.
        delay: f64 ["s"] = 0.0, limits(NON_NEGATIVE), formula;
        /// The formulas that stand in for its numbers, by field. A file writes each in its field.
        formulas: Formulas = Formulas::default();
    }
}

default_from_schema!(Steer);
