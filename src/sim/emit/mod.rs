//! Where a volley's particles go, when a timed action repeats, and what formulas come to.

mod aiming;
mod evaluator;
mod saving;
mod timer;
mod volley;

pub(crate) use aiming::{Shooter, direction_of, turn_and_pitch};
pub(crate) use evaluator::{Evaluator, FormulaFault, FormulaFaults};
pub(crate) use timer::{Repeats, Timer, Timers};
pub(crate) use volley::{Birthing, Ledgers, Newborn, Volley};
