//! Numbers and geometry that know nothing of particles.

mod aabb;
mod chunk;
mod clock;
mod corridor;
mod dispatch;
mod flight;
mod group;
mod lanes;
mod packing;
mod portable;
mod prefetch;
mod random;
mod rotations;
mod site;
mod stream;

pub(crate) use aabb::Aabb;
pub(crate) use chunk::{CHUNK_GROUPS, Chosen, Chunk, Spare};
pub(crate) use clock::Clock;
pub(crate) use corridor::Corridor;
pub(crate) use dispatch::with_simd;
pub(crate) use flight::{Flight, Flights};
pub(crate) use group::{
    Group, Words, fours_in, fours_of, numbers_in, pairs_in, records_of, records_of_six, store_fours,
};
pub(crate) use lanes::{LANES, Lanes, Mask, Vectors, each_bit, only_if};
pub(crate) use packing::{packed_axis, packed_color, packed_halves};
pub(crate) use portable::{Canonical, PortableLanes, Signed, Untied, perpendiculars};
pub(crate) use prefetch::{prefetch, prefetch_ahead, prefetch_part, prefetch_whole};
pub(crate) use random::{Key, Random};
pub(crate) use rotations::{Rotations, atan2, past_nearest, sin_cos};
pub use site::Site;
pub(crate) use site::{SMALL_TURN_SQUARED, look_along, turned, upright};
pub(crate) use stream::Stream;

/// Bodies end when they are farther than this from the origin, in metres: an `f32` there is 8 mm
/// coarse.
pub(crate) const WORLD_RADIUS: f32 = 100_000.0;

/// No particle is made or pushed faster than this, in m/s, so that chains cannot overflow.
pub(crate) const TOP_SPEED: f32 = 1e6;

/// Adding this, 1.5 * 2²³, rounds a number under 2²² to a whole one and leaves it in the float's
/// low bits. That is quicker than a cast.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

/// No part of a position or a velocity that flak takes from the host is larger than this. It is far
/// past any use, and keeps the squares of lengths finite.
pub(crate) const LARGEST_COORDINATE: f64 = 1e12;

pub(crate) fn is_usable(vector: glam::Vec3) -> bool {
    vector
        .abs()
        .cmple(glam::Vec3::splat(LARGEST_COORDINATE as f32))
        .all()
}
