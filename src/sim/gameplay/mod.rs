//! Bodies, timers, plays and targets: all that can change the game.

mod actions;
mod area;
mod blast;
mod damage;
mod hits;
mod impact;
mod lifecycle;
mod meeting;
mod moving;
mod orders;
mod ray;
mod segment;
mod sight;
mod state;
mod within;

pub(crate) use actions::run_due;

pub(crate) use hits::{Hits, run_hits};
pub(crate) use lifecycle::{GameplayRules, RuleScratch};
pub(crate) use segment::SegmentSearch;
pub(crate) use state::Gameplay;
