//! A particle's shape against one collider's, in the collider's own frame.
//!
//! parry's casts and contacts miss on heightfields, have no case for voxels, and are millimetres
//! out on large shapes. So a collider is taken as convex [pieces](piece), and each is solved here.

mod ball;
mod convex;
mod gjk;
mod mesh_index;
mod patches;
mod piece;
mod pieces;
mod queries;
#[cfg(test)]
mod tests;
mod triangle;
mod triangles;

pub(super) use ball::DistanceField;
pub(super) use convex::Placed;
pub(super) use mesh_index::MeshIndex;
pub(super) use piece::Piece;
pub(crate) use piece::{CastHit, Separation};
pub(super) use pieces::{Geometry, has_triangles};
pub(crate) use queries::Overlap;

/// The most metres by which an `f32` at this position may be out, after a few operations.
#[inline(always)]
pub(super) fn rounding_at(position: glam::Vec3) -> f32 {
    3e-7 * position.abs().max_element()
}
