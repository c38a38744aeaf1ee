//! Bodies, timers, plays and targets: all that can change the game.

mod actions;
mod area;
mod hits;
mod impact;
mod lifecycle;
mod moving;
mod state;

pub(crate) use actions::run_due;

pub(crate) use hits::{Hits, run_proposals};
pub(crate) use lifecycle::{GameplayRules, RuleScratch};
pub(crate) use state::Gameplay;
