//! A [`Shape`] as something to collide with and something to draw.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;
use rapier3d::geometry::SharedShape;
use rapier3d::parry::shape::TriMeshFlags;

use super::{Model, Vertex};
use crate::defs::Shape;

/// The collider shape, or `None` where it needs a model that is missing or has no volume.
pub(crate) fn solid(shape: Shape, model: Option<&Model>) -> Option<SharedShape> {
    let points = || {
        Some(
            model?
                .vertices()
                .iter()
                .map(|vertex| Vec3::from(vertex.position))
                .collect::<Vec<_>>(),
        )
    };
    match shape {
        Shape::Ball { radius } => Some(SharedShape::ball(radius)),
        Shape::Box { size } => Some(SharedShape::cuboid(
            size.x / 2.0,
            size.y / 2.0,
            size.z / 2.0,
        )),
        Shape::Capsule { radius, length } => Some(SharedShape::capsule_z(length / 2.0, radius)),
        Shape::Hull => SharedShape::convex_hull(&points()?)
            .filter(|hull| hull.mass_properties(1.0).mass() > 0.0),
        Shape::Mesh => {
            let triangles = model?.indices().as_chunks().0.to_vec();
            SharedShape::trimesh_with_flags(
                points()?,
                triangles,
                TriMeshFlags::MERGE_DUPLICATE_VERTICES,
            )
            .ok()
        }
    }
}

impl Model {
    /// The white surface of a ball, box or capsule. `Hull` and `Mesh` have none but their model's.
    pub(crate) fn of_shape(shape: Shape) -> Option<Self> {
        match shape {
            Shape::Ball { radius } => Some(capsule(radius, 0.0)),
            Shape::Capsule { radius, length } => Some(capsule(radius, length)),
            Shape::Box { size } => Some(cuboid(size / 2.0)),
            Shape::Hull | Shape::Mesh => None,
        }
    }
}

fn white(position: Vec3, normal: Vec3) -> Vertex {
    Vertex {
        position: position.into(),
        normal: normal.into(),
        uv: [0.0; 2],
        color: [1.0; 4],
        emissive: [0.0; 3],
    }
}

fn cuboid(half: Vec3) -> Model {
    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let normal = Vec3::AXES[axis] * side;
        let u = Vec3::AXES[(axis + 1) % 3] * side;
        let v = Vec3::AXES[(axis + 2) % 3];
        indices.extend([0, 1, 2, 0, 2, 3].map(|corner| corner + vertices.len() as u32));
        vertices.extend(
            [-u - v, u - v, u + v, v - u].map(|corner| white((normal + corner) * half, normal)),
        );
    }
    Model::plain(vertices, indices)
}

/// Two hemispheres `length` apart along Z. Small ones come by the thousand, so they get fewer
/// triangles.
fn capsule(radius: f32, length: f32) -> Model {
    let rings: u32 = if radius < 0.06 {
        2
    } else if radius < 0.4 {
        3
    } else {
        10
    };
    let around = rings * 4;
    let mut vertices = Vec::new();
    for (first, shift) in [(-FRAC_PI_2, -length / 2.0), (0.0, length / 2.0)] {
        for ring in 0..=rings {
            let (z, width) = libm::sincosf(first + FRAC_PI_2 * ring as f32 / rings as f32);
            vertices.extend((0..around).map(|step| {
                let (y, x) = libm::sincosf(TAU * step as f32 / around as f32);
                let normal = Vec3::new(x * width, y * width, z);
                white(normal * radius + Vec3::Z * shift, normal)
            }));
        }
    }
    let quads = (0..=2 * rings).flat_map(|band| (0..around).map(move |step| (band * around, step)));
    let indices = quads.flat_map(|(band, step)| {
        let here = band + step;
        let next = band + (step + 1) % around;
        [
            here,
            next,
            next + around,
            here,
            next + around,
            here + around,
        ]
    });
    Model::plain(vertices, indices.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Finds the volume by the divergence theorem. It is negative if the faces are wound the wrong
    /// way.
    fn volume(model: &Model) -> f32 {
        let corner = |index: u32| Vec3::from(model.vertices()[index as usize].position);
        model
            .indices()
            .chunks(3)
            .map(|t| corner(t[0]).dot(corner(t[1]).cross(corner(t[2]))) / 6.0)
            .sum()
    }

    #[test]
    fn surfaces_enclose_the_volume_of_their_shape() {
        let of = |shape| volume(&Model::of_shape(shape).unwrap());
        assert!(
            (of(Shape::Box {
                size: Vec3::new(1.0, 2.0, 3.0)
            }) - 6.0)
                .abs()
                < 1e-4
        );
        assert!((of(Shape::Ball { radius: 1.0 }) - 4.189).abs() < 0.06);
        assert!(
            (of(Shape::Capsule {
                radius: 1.0,
                length: 2.0
            }) - 10.472)
                .abs()
                < 0.1
        );
    }
}
