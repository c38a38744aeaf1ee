//! The public face: [`Simulation`], which borrows a rapier world, and [`Engine`], which owns one.

mod canvas;
mod commands;
mod effects;
mod output;
mod owned;
mod particles;
mod reload;
mod ribbons;
mod settings;
mod simulation;
mod sort;
mod stats;
mod step;

pub use effects::{PlayOptions, Target};
pub use output::{Events, EventsIter};
pub use owned::{Engine, Snapshot};
pub use particles::Particle;
pub use settings::Settings;
pub use simulation::Simulation;
pub use stats::{Stats, SystemStats, Warning};
