//! The public face: [`Simulation`], which borrows a rapier world, and [`Engine`], which owns one.

mod commands;
mod effects;
mod error;
mod output;
mod owned;
mod particles;
mod reload;
mod settings;
mod simulation;
mod stats;
mod step;

pub use effects::{PlayOptions, Target};
pub use error::Error;
pub(crate) use error::{check_range, check_vector};
pub use output::{Events, EventsIter};
pub use owned::{Engine, Snapshot};
pub use particles::Particle;
pub use settings::Settings;
pub use simulation::Simulation;
pub use stats::{Stats, SystemStats, Warning};
