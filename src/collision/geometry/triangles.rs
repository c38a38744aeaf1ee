//! Meshes and heightfields, as one kind of thing: numbered triangles.

use glam::Vec3;
use rapier3d::parry::partitioning::{Bvh, TraversalAction};
use rapier3d::parry::shape::{HeightField, TriMesh, TypedShape};

use crate::math::{Aabb, Corridor};

#[derive(Clone, Copy)]
pub(super) enum Triangles<'a> {
    Mesh(&'a TriMesh),
    Field(&'a HeightField),
}

impl<'a> Triangles<'a> {
    #[inline(always)]
    pub fn of(shape: TypedShape<'a>) -> Option<Self> {
        match shape {
            TypedShape::TriMesh(mesh) => Some(Self::Mesh(mesh)),
            TypedShape::HeightField(field) => Some(Self::Field(field)),
            _ => None,
        }
    }

    pub fn count(self) -> usize {
        match self {
            Self::Mesh(mesh) => mesh.num_triangles(),
            Self::Field(field) => 2 * field.nrows() * field.ncols(),
        }
    }

    pub fn bounds(self) -> Aabb {
        match self {
            Self::Mesh(mesh) => mesh.local_aabb().into(),
            Self::Field(field) => (*field.root_aabb()).into(),
        }
    }

    /// `None` for a hole in a heightfield.
    #[inline(always)]
    pub fn corners(self, id: u32) -> Option<[Vec3; 3]> {
        match self {
            Self::Mesh(mesh) => {
                let [a, b, c] = mesh.indices()[id as usize];
                let vertices = mesh.vertices();
                Some([
                    vertices[a as usize],
                    vertices[b as usize],
                    vertices[c as usize],
                ])
            }
            Self::Field(field) => field
                .triangle_at_id(id)
                .map(|triangle| *triangle.vertices()),
        }
    }

    /// Visits those that may be in the corridor, some perhaps twice. `visit` returns the share of
    /// the way past which nothing matters, which is negative once nothing does.
    pub fn along(self, corridor: &Corridor, visit: &mut dyn FnMut(u32) -> f32) {
        match self {
            Self::Mesh(mesh) => leaves_along(mesh.bvh(), corridor, visit),
            Self::Field(field) => {
                let mut limit = 1.0;
                let stretch = 2.0 * field.cell_width().abs().min(field.cell_height().abs());
                corridor.march(&self.bounds(), stretch, |stretch| {
                    field.map_elements_in_local_aabb(&stretch.bounds().into(), &mut |id, _| {
                        if limit >= 0.0 {
                            limit = visit(id);
                        }
                    });
                    limit
                });
            }
        }
    }
}

/// As [`Triangles::along`], for the leaves of any of parry's trees.
pub(super) fn leaves_along(tree: &Bvh, corridor: &Corridor, visit: &mut dyn FnMut(u32) -> f32) {
    let bounds = corridor.bounds();
    let mut limit = 1.0;
    tree.traverse(|node| {
        let own = Aabb::from(node.aabb());
        if !own.overlaps(&bounds)
            || corridor
                .crossing(&own)
                .is_none_or(|[enters, _]| enters > limit)
        {
            return TraversalAction::Prune;
        }
        if let Some(id) = node.leaf_data() {
            limit = visit(id);
        }
        TraversalAction::Continue
    });
}
