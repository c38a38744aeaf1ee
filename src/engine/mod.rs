//! The public face: [`Simulation`], which borrows a rapier world, and [`Engine`], which owns one.

mod audience;
mod drawing;

mod effects;
mod error;
mod health;
mod output;
mod owned;
mod particles;
mod physics_sets;

mod play_options;
mod ray_cast;
mod rollback;
mod saves;
mod settings;
mod simulation;
mod stats;
mod step;
mod variables;
mod warning;

pub use error::Error;
pub(crate) use error::{check_range, check_vector};
pub use output::{Events, EventsIter};
pub use owned::{Engine, Snapshot};
pub use particles::Particle;
pub use physics_sets::PhysicsSets;
pub use play_options::{PlayOptions, Target};
pub use ray_cast::RayHit;
pub use rollback::GameplaySnapshot;
pub use settings::Settings;
pub use simulation::Simulation;
pub use stats::{Stats, SystemStats};
pub use warning::Warning;
