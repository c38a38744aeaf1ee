//! Body particles: their stores, and their sweeps through the world.

mod all;
pub(crate) mod flag;
mod free_flight;
mod health;
mod manoeuvre;
mod order;
mod path;
mod proposal;
mod queue;
mod record;
mod ride;
mod rigid;
mod rigid_sweep;
mod search;
mod spin;
mod steering_state;
mod store;
mod supports;
mod sweep;
mod sweeper;
mod swept;
mod touching;

pub(crate) use all::Bodies;
pub(crate) use manoeuvre::{CourseChange, NewHeading};
pub(crate) use order::{Order, TimedOrder};
pub(crate) use proposal::{Contact, Impact, Outcome, Progress, Proposal};
pub(crate) use queue::ProposalQueue;
pub(crate) use record::{Motion, Record};
pub(crate) use ride::Carriers;
pub(crate) use steering_state::{FlockSight, Lookout, Sighting, Steering, TargetLock};
pub(crate) use store::BodyStore;
pub(crate) use sweep::{SweepScratch, prepare_search, resume_sweep, sweep_bodies};
