//! Beams, and how the ribbon of a trail is turned.

use super::schema::limits::{NON_NEGATIVE, POSITIVE, WEIGHT, between};
use super::schema::macros::{choice, default_from_schema, record};

record! {
    /// Draws a sprite as a ribbon, `size` wide, from where it is to somewhere else.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Beam as "a beam" {
        /// Where its far end is.
        to: BeamEnd = BeamEnd::Hit;
        /// With `to: Hit`, its length when nothing is in the way.
        range: f32 ["m"] = 100.0, limits(POSITIVE);
        /// How many straight pieces `jitter` breaks it into.
        segments: u32 = 12, limits(between(1.0, 256.0));
        /// The most that a joint strays from the straight line. The two ends stay put.
        jitter: f32 ["m"] = 0.0, limits(NON_NEGATIVE);
        /// How many times a second the joints jump to new places. At 0 they never do.
        refresh: f32 ["1/s"] = 20.0, limits(WEIGHT);
    }
}

default_from_schema!(Beam);

choice! {
    /// Where a beam ends.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum BeamEnd as "the end of a beam" {
        /// At the first solid thing ahead that is not its owner.
        Hit,
        /// At the target of the guided body that spawned it, or else of its effect.
        Target,
        /// Where the `Within` or `Ray` that spawned it began.
        Source,
    }
}

choice! {
    /// Which way the ribbon of a trail is turned.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum TrailFacing as "a way for a trail to face" {
        /// Its face is to the camera.
        Camera,
        /// Its width lies along the particle's own X, for blades.
        Fixed,
    }
}
