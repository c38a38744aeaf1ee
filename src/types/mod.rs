//! Plain values and containers that every other part shares.

mod box_tree;
mod clock;
mod column;
mod dispatch;
mod error;
mod event;
mod flight;
mod ids;
mod lanes;
mod look;
mod names;
mod prefetch;
mod quoting;
mod random;
mod site;
mod slab;
mod sound;
mod vacancies;
mod workers;

pub(crate) use box_tree::{Box3, BoxTree};
pub(crate) use clock::Clock;
pub(crate) use column::{Column, grow_gently};
pub(crate) use dispatch::with_simd;
pub use error::Error;
pub(crate) use error::{check_range, check_vector};
pub use event::{Cause, Event, EventKind, Thing};
pub(crate) use flight::Flight;
pub(crate) use ids::ParticleRef;
pub use ids::{EffectId, LoopId, Name, ParticleId};
pub(crate) use lanes::{LANES, Lanes, Mask, Vectors, each_bit, only_if};
pub(crate) use look::{Look, SHADES, Shade};
pub(crate) use names::Names;
pub(crate) use prefetch::{prefetch, prefetch_whole};
pub(crate) use quoting::{LONGEST_NAME, printable, quoted, ticked};
pub(crate) use random::{Key, Random};
pub use site::Site;
pub(crate) use site::{SMALL_TURN_SQUARED, look_along, turned};
pub(crate) use slab::Slab;
pub use sound::SoundRequest;
pub(crate) use vacancies::Vacancies;
pub(crate) use workers::Workers;

/// Bodies end when they are farther than this from the origin, in metres: an `f32` there is 8 mm coarse.
pub(crate) const WORLD_RADIUS: f32 = 100_000.0;

/// No particle is made or pushed faster than this, in m/s, so that chains cannot overflow.
pub(crate) const TOP_SPEED: f32 = 1e6;

/// Adding this, 1.5 * 2²³, rounds a number under 2²² to a whole one and leaves it in the float's low bits. That is
/// quicker than a cast.
pub(crate) const ROUNDER: f32 = 12_582_912.0;
