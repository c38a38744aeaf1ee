//! Events in, actions out: the serial part of a step, where everything may change.

mod actions;
mod agenda;
mod area;
mod budget;
mod impact;
mod lifecycle;
mod sounds;
mod sprites;
mod state;
mod timing;
mod triggers;

pub(crate) use state::{SimState, Step};
pub(crate) use timing::TimerPhase;
