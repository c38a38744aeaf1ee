//! Body particles: their store, their sweeps through the world, and their steering.

mod crowd;
pub(crate) mod flag;
mod free_flight;
mod hooks;
mod nearby;
mod proposal;
mod rigid;
mod rigid_sweep;
mod spin;
pub(super) mod store;
mod sweep;
mod swept;

pub(crate) use hooks::Hooks;
pub(crate) use nearby::LazyTree;
pub(crate) use proposal::{Contact, Impact, Outcome, Proposal};
pub(crate) use store::BodyStore;
pub(crate) use sweep::WorldView;
