//! Changing a body's course by rule.

use super::schema::limits::{NON_NEGATIVE, SIGNED};
use super::schema::macros::{default_from_schema, record};
use super::spawn::Aim;

record! {
    /// Changes the speed or the direction of the rule's body, evenly. It replaces an earlier
    /// change of the same.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Steer {
        /// The speed that it ends with, along its heading. Under 0 it flies backward.
        speed: Option<f32> ["m/s"] = None => "as it is", limits(SIGNED);
        /// The heading that it takes, the short way round.
        aim: Option<Aim> = None => "its heading";
        /// To the right, after `aim`. With no `aim` it makes all of the turn, however many times
        /// round.
        turn: Option<f32> ["°"] = None, limits(SIGNED);
        /// Upward, after `turn`.
        pitch: Option<f32> ["°"] = None, limits(SIGNED);
        /// How long the change takes.
        over: f32 ["s"] = 0.0, limits(NON_NEGATIVE);
        /// How long it waits before it starts.
        delay: f64 ["s"] = 0.0, limits(NON_NEGATIVE);
    }
}

default_from_schema!(Steer);
