//! Turns one glTF primitive into posed and coloured triangles.

use glam::{Mat3, Mat4, Vec3, Vec4};

use super::accessors::{Buffers, Elements};
use super::document::{Primitive, Whole};
use super::materials::{Coordinates, Surface};
use super::scene::Placed;
use super::{Omissions, damaged, too_detailed};
use crate::assets::{AlphaMode, PartVertex};
use crate::math::Signed;

/// The farthest that a vertex may be from the model's origin, in metres.
const MAX_REACH: f32 = 1e5;

/// At most `room` triangles, as indices of the primitive's vertices. Points and lines give none.
pub(super) fn triangles(
    buffers: &Buffers<'_>,
    primitive: &Primitive,
    room: usize,
    omissions: &mut Omissions,
) -> Result<Vec<[usize; 3]>, String> {
    let Some(positions) = buffers.attribute(&primitive.attributes, "POSITION")? else {
        return Ok(Vec::new());
    };
    let indices = primitive.indices.map(|index| buffers.elements(index));
    let indices = indices.transpose()?;
    let corners = indices.as_ref().unwrap_or(&positions).count;
    let (count, pick): (usize, fn(usize) -> [usize; 3]) = match primitive.mode.map(|mode| mode.0) {
        None | Some(4) => (corners / 3, |i| [3 * i, 3 * i + 1, 3 * i + 2]),
        Some(5) => (corners.saturating_sub(2), |i| {
            [i, i + 1 + i % 2, i + 2 - i % 2]
        }),
        Some(6) => (corners.saturating_sub(2), |i| [i + 1, i + 2, 0]),
        Some(_) => {
            omissions.note("points and lines");
            return Ok(Vec::new());
        }
    };
    if count > room {
        return Err(too_detailed());
    }
    let index = |corner| indices.as_ref().map_or(corner, |all| all.whole(corner, 0));
    let triangles: Vec<_> = (0..count).map(|i| pick(i).map(index)).collect();
    match triangles.as_flattened().iter().max() {
        Some(&last) if last >= positions.count => Err(damaged(format!(
            "a triangle has vertex {last} of only {}",
            positions.count
        ))),
        _ => Ok(triangles),
    }
}

/// The vertices that `triangles` use, of which there may be `room`, and their indices.
pub(super) fn build(
    buffers: &Buffers<'_>,
    placed: &Placed<'_>,
    primitive: &Primitive,
    surface: &Surface,
    triangles: &[[usize; 3]],
    room: usize,
) -> Result<(Vec<PartVertex>, Vec<u32>), String> {
    // Primitives often share one long list of vertices, so each takes only those that it uses.
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    let has_normals = primitive.attributes.contains_key("NORMAL");
    let needed = match has_normals {
        true => used.len(),
        false => 3 * triangles.len(),
    };
    if needed > room {
        return Err(too_detailed());
    }
    let reader = VertexReader {
        buffers,
        placed,
        primitive,
        used: &used,
    };
    let transforms = reader.transforms()?;
    let mut vertices = reader.vertices(surface, &transforms)?;
    let mut indices = Vec::with_capacity(3 * triangles.len());
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| used.partition_point(|&other| other < index) as u32);
        let is_mirrored = Mat3::from_mat4(transforms[a as usize]).determinant() < 0.0;
        indices.extend(if is_mirrored { [a, c, b] } else { [a, b, c] });
    }
    if !has_normals {
        vertices = flat_shaded(&vertices, &indices);
        indices = (0..vertices.len() as u32).collect();
    }
    let numbers: &[f32] = bytemuck::cast_slice(&vertices);
    if !numbers.iter().all(|number| number.abs() <= MAX_REACH) {
        return Err(
            "it holds numbers that are not finite, or are over the limit of 100,000".into(),
        );
    }
    Ok((vertices, indices))
}

/// Gives each triangle corners of its own, with the normal of its face.
fn flat_shaded(vertices: &[PartVertex], indices: &[u32]) -> Vec<PartVertex> {
    let face = |triangle: &[u32; 3]| {
        let corners = triangle.map(|index| vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y).into();
        corners.map(|corner| PartVertex { normal, ..corner })
    };
    indices.as_chunks().0.iter().flat_map(face).collect()
}

/// Normals turn by the inverse transpose. The cofactors point the same way, and always exist.
fn turn_normal(transform: Mat4, normal: Vec3) -> Vec3 {
    let linear = Mat3::from_mat4(transform);
    let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis];
    let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    (cofactors * normal * linear.determinant().sign()).normalize_or(Vec3::Y)
}

/// Reads attributes, giving one value for each of the `used` vertices.
struct VertexReader<'a> {
    buffers: &'a Buffers<'a>,
    placed: &'a Placed<'a>,
    primitive: &'a Primitive,
    used: &'a [usize],
}

impl VertexReader<'_> {
    fn vertices(&self, surface: &Surface, transforms: &[Mat4]) -> Result<Vec<PartVertex>, String> {
        let positions = self.morphed("POSITION", [0.0; 3])?;
        let normals = self.morphed("NORMAL", [0.0; 3])?;
        let colors = self.morphed("COLOR_0", [1.0; 4])?;
        let uvs = self.coordinates(&surface.base_uv)?;
        let emissive_uvs = self.coordinates(&surface.emissive_uv)?;
        let vertex = |(index, &transform): (usize, &Mat4)| {
            let color = surface.color * Vec4::from(colors[index]);
            PartVertex {
                position: transform.transform_point3(positions[index].into()).into(),
                normal: turn_normal(transform, normals[index].into()).into(),
                uv: uvs[index],
                color: match surface.finish.alpha {
                    AlphaMode::Opaque => color.with_w(1.0).into(),
                    _ => color.into(),
                },
                emissive: surface.emissive.into(),
                emissive_uv: emissive_uvs[index],
            }
        };
        Ok(transforms.iter().enumerate().map(vertex).collect())
    }

    fn attribute(&self, name: &str) -> Result<Option<Elements<'_>>, String> {
        let elements = self.buffers.attribute(&self.primitive.attributes, name)?;
        if elements.is_some() {
            self.buffers.will_read(self.used.len())?;
        }
        Ok(elements)
    }

    /// An attribute with its morph targets added, at their default weights.
    fn morphed<const N: usize>(
        &self,
        name: &str,
        default: [f32; N],
    ) -> Result<Vec<[f32; N]>, String> {
        let Some(base) = self.attribute(name)? else {
            return Ok(vec![default; self.used.len()]);
        };
        let mut values: Vec<_> = self.used.iter().map(|&at| base.get(at, default)).collect();
        self.buffers.will_read(self.primitive.targets.len())?;
        let targets = self.primitive.targets.iter().zip(self.placed.weights);
        for (target, weight) in targets.filter(|&(_, &weight)| weight != 0.0) {
            let Some(shifts) = self.buffers.attribute(target, name)? else {
                continue;
            };
            self.buffers.will_read(self.used.len())?;
            for (value, &at) in values.iter_mut().zip(self.used) {
                let shift = shifts.get(at, [0.0; N]);
                *value = std::array::from_fn(|part| value[part] + weight * shift[part]);
            }
        }
        Ok(values)
    }

    fn coordinates(&self, of: &Coordinates) -> Result<Vec<[f32; 2]>, String> {
        let uvs = self.morphed(&of.attribute, [0.0; 2])?.into_iter();
        Ok(uvs
            .map(|uv| of.transform.transform_point2(uv.into()).into())
            .collect())
    }

    /// What moves each vertex: the weighted mean of its joints, or its node if it has none.
    fn transforms(&self) -> Result<Vec<Mat4>, String> {
        let joints = self.placed.joints;
        let mut sums = vec![(Mat4::ZERO, 0.0); self.used.len()];
        for set in (0..).take_while(|_| !joints.is_empty()) {
            let (Some(picks), Some(weights)) = (
                self.attribute(&format!("JOINTS_{set}"))?,
                self.attribute(&format!("WEIGHTS_{set}"))?,
            ) else {
                break;
            };
            for ((sum, total), &at) in sums.iter_mut().zip(self.used) {
                let weights = weights.get(at, [0.0; 4]).into_iter().enumerate();
                for (part, weight) in weights.filter(|&(_, weight)| weight > 0.0) {
                    let joint = Whole(picks.whole(at, part));
                    *sum += *joint.of(joints, "joint")? * weight;
                    *total += weight;
                }
            }
        }
        let mean = |(sum, total): (Mat4, f32)| match total > 0.0 {
            true => sum / total,
            false => self.placed.transform,
        };
        Ok(sums.into_iter().map(mean).collect())
    }
}
