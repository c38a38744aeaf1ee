//! Where a volley's particles go, and when a timed action repeats.

mod timer;
mod volley;

pub(crate) use timer::{Repeats, Timer, Timers};
pub(crate) use volley::{Newborn, Volley};
