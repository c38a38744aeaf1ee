//! Guidance for body particles, the same for both kinds: it changes velocity and spin at the start
//! of a step.

mod avoid;
mod cells;
mod controller;
mod course;
mod facing;
mod flock;
mod forces;
mod laws;
mod neighbours;
mod passing;
mod phase;
mod spacing;
mod steer;
mod targets;
mod thrust;

pub(crate) use phase::{SteeringScratch, steer_bodies};
pub(crate) use targets::{Candidates, TargetFinder};
