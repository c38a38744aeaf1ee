//! The room that each body of a flock keeps round itself.

use fearless_simd::prelude::*;

use crate::math::{Lanes, PortableLanes};

/// Neighbours push each other apart within this share of the flock's radius.
pub(super) const PERSONAL_SPACE: f32 = 0.45;

/// This share of the personal space is the least distance that counts. It keeps the push finite,
/// and bodies that are closer have no direction between them that can be trusted.
pub(super) const COINCIDENT: f32 = 0.01;

/// The push of a neighbour, as a multiple of its offset, given its `squared` distance. It falls to
/// zero at the edge of the personal `space`.
#[inline(always)]
pub(super) fn repulsion<S: Simd>(squared: Lanes<S>, space: f32) -> Lanes<S> {
    (space * space / (squared + COINCIDENT * COINCIDENT * space * space) - 1.0).at_least(0.0)
}
