//! Turns trails into triangles that face the camera.

use glam::Vec3;
use smallvec::SmallVec;

use super::{Camera, RibbonVertex};
use crate::collections::grow_gently;
use crate::math::Aabb;
use crate::program::TrailStyle;
use crate::sim::particles::Trails;

/// Adds the ribbons of `trails` as they were at `time`, with indices from the first vertex that it
/// adds.
pub(super) fn write(
    trails: &Trails,
    style: &TrailStyle,
    time: f64,
    camera: &Camera,
    vertices: &mut Vec<RibbonVertex>,
    indices: &mut Vec<u32>,
) -> Aabb {
    let first = vertices.len();
    let mut bounds = Aabb::EMPTY;
    for trail in trails.iter() {
        let now = (time - trail.epoch) as f32;
        let path = visible_part(
            trail
                .points()
                .map(|(position, at)| (position, (now - at) / style.seconds)),
        );
        grow_gently(vertices, vertices.len() + 2 * path.len());
        grow_gently(indices, indices.len() + 6 * path.len());
        let mut across = Vec3::ZERO;
        for (index, &(position, along)) in path.iter().enumerate().filter(|_| path.len() > 1) {
            let tangent = path[index.saturating_sub(1)].0 - path[(index + 1).min(path.len() - 1)].0;
            let side = tangent
                .cross(camera.position - position)
                .normalize_or(across);
            // Where the path doubles back the side flips, which would twist the ribbon.
            across = if side.dot(across) < 0.0 { -side } else { side };
            let (color, width) = style.curves.at(along);
            let half = across * (width * trail.scale / 2.0);
            let color = (color * trail.tint).into();
            if index > 0 {
                let here = (vertices.len() - first) as u32;
                indices.extend([here - 2, here - 1, here, here - 1, here + 1, here]);
            }
            vertices.extend(
                [(position - half, 0.0), (position + half, 1.0)].map(|(corner, v)| RibbonVertex {
                    position: corner.into(),
                    uv: [along, v],
                    color,
                }),
            );
            bounds = bounds.union(Aabb::around(position, half.length()));
        }
    }
    bounds
}

/// Cuts a path, whose points come with their share of the way from head to tail, to between 0 and
/// 1.
fn visible_part(points: impl Iterator<Item = (Vec3, f32)> + Clone) -> SmallVec<[(Vec3, f32); 36]> {
    let mut path = SmallVec::new();
    for (newer, older) in points
        .clone()
        .zip(points.skip(1))
        .filter(|(newer, older)| older.1 > newer.1.max(0.0) && newer.1 < 1.0)
    {
        let at = |along: f32| {
            (
                newer
                    .0
                    .lerp(older.0, (along - newer.1) / (older.1 - newer.1)),
                along,
            )
        };
        if path.is_empty() {
            path.push(at(newer.1.max(0.0)));
        }
        path.push(at(older.1.min(1.0)));
    }
    path
}
