//! The state of a simulation, and the step that changes it.
//!
//! State is of three kinds: [`gameplay`], [`decoration`] and [`scratch`]. `step.rs` lists the
//! phases, and hands each only the parts that it needs.

pub(crate) mod bodies;
pub(crate) mod budget;
mod commands;
pub(crate) mod decoration;
mod emit;
mod events;
mod gameplay;
mod hash;
pub(crate) mod particles;
mod playing;
pub(crate) mod plays;
mod reload;
mod rollback;
mod rules;
pub(crate) mod saving;
mod scratch;
pub(crate) mod sprites;
mod state;
mod steering;
mod step;
mod world_view;

pub(crate) use commands::Commands;
pub(crate) use emit::FormulaFault;
pub use events::{Event, EventKind};
pub(crate) use gameplay::SegmentSearch;
pub(crate) use rollback::Past;
pub(crate) use state::SimState;
pub(crate) use world_view::WorldView;
