//! What is only seen and heard: trails, beams, riders, and what is left out for being far away.
#![allow(clippy::unwrap_used, clippy::panic)]

mod audience;
mod beams;
mod ribbon;
mod riders;
#[allow(dead_code)]
#[path = "../engine/rig.rs"]
mod rig;
mod trails;
