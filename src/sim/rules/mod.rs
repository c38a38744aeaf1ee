//! Triggers in, actions out. Gameplay and decoration each run their own rules and timers with what
//! is here.

mod actions;

mod effect;
mod env;
mod facts;
mod interpreter;
mod matching;
mod saving;
mod scheduler;
mod timing;
mod trigger;

pub(crate) use actions::{perform, run_all, run_one};

pub(crate) use env::RuleEnv;
pub(crate) use facts::{read_health, side_of};
pub(crate) use interpreter::{Attention, Interpreter, Layer};
pub(crate) use matching::{run_pending, run_rules};
pub(crate) use scheduler::{Scheduler, TimerPhase};
pub(crate) use timing::run_timers;
pub(crate) use trigger::{CollideFilterInput, Collision, TriggerEvent};
