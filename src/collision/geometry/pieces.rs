//! Takes any collider as convex pieces, and finds those that are near a path.

use glam::Vec3;
use rapier3d::parry::query::{DefaultQueryDispatcher, QueryDispatcher};
use rapier3d::parry::shape::{Shape, TypedShape, Voxels};
use rapier3d::prelude::Pose;

use super::convex::{Convex, Core};
use super::mesh_index::MeshIndex;
use super::piece::{Piece, PieceShape};
use super::triangles::{Triangles, leaves_along};
use crate::collision::triangle_layers::TriangleFilter;
use crate::math::{Aabb, Corridor};

/// A collider's shape, with what is needed to search it.
#[derive(Clone, Copy)]
pub(crate) struct Geometry<'a> {
    pub shape: &'a dyn Shape,
    pub index: Option<&'a MeshIndex>,
    pub dispatcher: &'a dyn QueryDispatcher,
    pub triangles: TriangleFilter<'a>,
}

/// Whether it is a mesh or a heightfield, whose pieces are numbered triangles.
#[inline]
pub(crate) fn has_triangles(shape: &dyn Shape) -> bool {
    Triangles::of(shape.as_typed_shape()).is_some()
}

impl<'a> Geometry<'a> {
    /// All of a shape, with no index, and with no pieces if it is a custom one.
    #[inline]
    pub fn plain(shape: &'a dyn Shape) -> Self {
        Self {
            shape,
            index: None,
            dispatcher: &DefaultQueryDispatcher,
            triangles: TriangleFilter::All,
        }
    }

    /// Its only piece, unless it has many.
    #[inline(always)]
    pub(super) fn sole_piece(&self, shape: TypedShape<'a>) -> Option<Piece<'a>> {
        let shape = match shape {
            TypedShape::HalfSpace(half_space) => PieceShape::HalfSpace(half_space.normal),
            TypedShape::Custom(shape) => PieceShape::Custom(shape, self.dispatcher),
            _ => PieceShape::Convex(Convex::of(shape)?),
        };
        Some(Piece {
            shape,
            pose: None,
            id: 0,
        })
    }

    /// Visits the pieces that may be in the corridor, in no set order and some perhaps twice.
    /// `visit` returns the share of the way past which nothing matters.
    #[inline(always)]
    pub fn along(&self, corridor: &Corridor, visit: &mut impl FnMut(&Piece<'a>) -> f32) {
        let shape = self.shape.as_typed_shape();
        let Some(triangles) = Triangles::of(shape) else {
            return self.others_along(shape, corridor, visit);
        };
        let mut limit = 1.0;
        let mut visit = |id| {
            if self.triangles.keeps(id)
                && let Some(corners) = triangles.corners(id)
            {
                limit = visit(&Piece::of_core(id, Core::Triangle(corners)));
            }
            limit
        };
        match self.index {
            Some(index) => index.along(triangles, corridor, &mut visit),
            None => triangles.along(corridor, &mut visit),
        }
    }

    fn others_along(
        &self,
        shape: TypedShape<'a>,
        corridor: &Corridor,
        visit: &mut dyn FnMut(&Piece<'a>) -> f32,
    ) {
        match shape {
            TypedShape::Voxels(voxels) => voxels_along(voxels, corridor, visit),
            TypedShape::Polyline(line) => leaves_along(line.bvh(), corridor, &mut |id| {
                let segment = line.segment(id);
                visit(&Piece::of_core(id, Core::Segment([segment.a, segment.b])))
            }),
            TypedShape::Compound(compound) => {
                let mut limit = 1.0;
                leaves_along(compound.bvh(), corridor, &mut |child| {
                    let (pose, shape) = &compound.shapes()[child as usize];
                    let within = Corridor::of_ball(
                        pose.inverse_transform_point(corridor.start.into()),
                        pose.rotation.inverse() * Vec3::from(corridor.travel),
                        corridor.radius,
                    );
                    let part = Self {
                        shape: &*shape.0,
                        index: None,
                        triangles: TriangleFilter::All,
                        ..*self
                    };
                    let mut visit_part = |piece: &Piece<'a>| {
                        let pose = Some(piece.pose.map_or(*pose, |inner| *pose * inner));
                        limit = visit(&Piece {
                            pose,
                            id: child ^ piece.id.reverse_bits(),
                            ..*piece
                        });
                        limit
                    };
                    part.along(
                        &within,
                        &mut (&mut visit_part as &mut dyn FnMut(&Piece<'a>) -> f32),
                    );
                    limit
                });
            }
            _ => self
                .sole_piece(shape)
                .iter()
                .for_each(|piece| _ = visit(piece)),
        }
    }
}

fn voxels_along<'a>(
    voxels: &Voxels,
    corridor: &Corridor,
    visit: &mut dyn FnMut(&Piece<'a>) -> f32,
) {
    let size = voxels.voxel_size();
    let region = Aabb::from(voxels.local_aabb());
    let middle = Aabb::around(corridor.start, 0.0);
    let mut limit = 1.0;
    corridor.march(&region, 4.0 * size.min_element(), |stretch| {
        let bounds = stretch.bounds();
        if !bounds.overlaps(&region) {
            return limit;
        }
        let within = Aabb {
            min: bounds.min.max(region.min),
            max: bounds.max.min(region.max),
        };
        for voxel in
            voxels.voxels_intersecting_local_aabb(&within.padded(1e-3 * size.min_element()).into())
        {
            let own = Aabb {
                min: (voxel.center - size / 2.0).into(),
                max: (voxel.center + size / 2.0).into(),
            };
            let open = voxel.state.free_faces();
            // One that is covered on every side matters only to what starts inside it.
            let matters =
                !voxel.state.is_empty() && (!open.is_empty() || own.padded(1e-4).overlaps(&middle));
            if matters
                && corridor
                    .crossing(&own)
                    .is_some_and(|[enters, _]| enters <= limit)
            {
                limit = visit(&Piece {
                    shape: PieceShape::Voxel(size / 2.0, open),
                    pose: Some(Pose::from_translation(voxel.center)),
                    id: voxel.linear_id.flat_id() as u32,
                });
            }
        }
        limit
    });
}
