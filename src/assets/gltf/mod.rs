//! Flattens the scene of a glTF or GLB file into one [`Model`].

mod data;
mod surface;

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Node, Root};

use super::{Model, Vertex};
use data::BufferData;
use surface::{FlatMaterial, VertexRun};

/// The most vertices in the flattened model. It also bounds the number of primitives.
const MAX_VERTICES: usize = 1_000_000;
const MAX_TRIANGLES: usize = 1_000_000;
const MAX_JSON_VALUES: usize = 1_000_000;
/// The farthest that a vertex may be from the model's origin, in metres.
const MAX_REACH: f32 = 1e5;
const DAMAGED: &str = "the glTF file is damaged or cut short";

/// Reads a file that the model names, by its path from the model.
type Fetch<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

impl Model {
    /// Decodes a glTF or GLB file, or says in a designer's words why it cannot be. It also returns
    /// a warning if anything had to be left out.
    pub(crate) fn decode(
        bytes: &[u8],
        fetch: Fetch<'_>,
    ) -> Result<(Self, Option<&'static str>), String> {
        let (root, blob) = parse(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))?;
        let root = &root;
        // Extensions of materials and textures change only the look. Others change what the bytes
        // mean.
        let is_cosmetic = |name: &str| {
            ["_materials_", "_texture_", "_lights_"]
                .iter()
                .any(|kind| name.contains(kind))
        };
        if let Some(name) = root
            .extensions_required
            .iter()
            .find(|name| !is_cosmetic(name))
        {
            return Err(format!(
                "it needs the extension {}; export it uncompressed",
                crate::syntax::quoted(name)
            ));
        }
        let data = BufferData::new(root, blob, fetch)?;
        let mut flat = MeshBuilder::default();
        let mut parts = 0;
        for (primitives, transform) in placed_meshes(root)? {
            parts += primitives.len();
            if parts > MAX_VERTICES {
                return Err(too_detailed());
            }
            primitives
                .iter()
                .try_for_each(|primitive| flat.add(root, &data, primitive, transform))?;
        }
        if flat.indices.is_empty() {
            return Err("its scene has no triangles".into());
        }
        let (texture, omission) =
            surface::share_texture(root, &data, fetch, &flat.runs, &mut flat.vertices)?;
        Ok((Self::new(flat.vertices, flat.indices, texture), omission))
    }
}

/// Parses the JSON. A GLB file's own buffer is returned with it.
fn parse(bytes: &[u8]) -> Result<(Root, Option<Vec<u8>>), String> {
    let (json, blob) = match bytes {
        // The crate subtracts the header's size from this length unchecked.
        [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] => return Err(DAMAGED.into()),
        [b'g', b'l', b'T', b'F', ..] => gltf::Glb::from_slice(bytes)
            .map(|glb| (glb.json, glb.bin))
            .map_err(|_| DAMAGED)?,
        _ if bytes.trim_ascii_start().starts_with(b"{") => (bytes.into(), None),
        _ => return Err("it is not a glTF or GLB file".into()),
    };
    // Three bytes of JSON can become hundreds in memory.
    if json
        .iter()
        .filter(|byte| matches!(byte, b',' | b'{' | b'['))
        .count()
        > MAX_JSON_VALUES
    {
        return Err("it has too many parts: the limit is 1,000,000 values of JSON".into());
    }
    Ok((
        Root::from_slice(&json).map_err(|_| DAMAGED)?,
        blob.map(Into::into),
    ))
}

fn too_detailed() -> String {
    "it is too detailed: the limits are 1,000,000 vertices and 1,000,000 triangles".into()
}

/// Each mesh of the scene with its transform. A file with no scene gives each of its meshes,
/// unmoved.
fn placed_meshes(root: &Root) -> Result<Vec<(&[Primitive], Mat4)>, String> {
    let Some(scene) = root.scenes.get(root.scene.map_or(0, |index| index.value())) else {
        return Ok(root
            .meshes
            .iter()
            .map(|mesh| (mesh.primitives.as_slice(), Mat4::IDENTITY))
            .collect());
    };
    let mut pending: Vec<_> = scene
        .nodes
        .iter()
        .rev()
        .map(|&node| (node, Mat4::IDENTITY))
        .collect();
    let (mut seen, mut placed) = (vec![false; root.nodes.len()], Vec::new());
    while let Some((index, parent)) = pending.pop() {
        let node = root.get(index).ok_or(DAMAGED)?;
        // Nodes must form trees.
        if std::mem::replace(&mut seen[index.value()], true) {
            return Err(DAMAGED.into());
        }
        let transform = parent * local_transform(node);
        if let Some(mesh) = node.mesh {
            placed.push((
                root.get(mesh).ok_or(DAMAGED)?.primitives.as_slice(),
                transform,
            ));
        }
        pending.extend(
            node.children
                .iter()
                .flatten()
                .rev()
                .map(|&child| (child, transform)),
        );
    }
    Ok(placed)
}

fn local_transform(node: &Node) -> Mat4 {
    let rotation = node
        .rotation
        .and_then(|turn| Vec4::from(turn.0).try_normalize())
        .map_or(Quat::IDENTITY, Quat::from_vec4);
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    let translation = node.translation.unwrap_or_default();
    let composed = || Mat4::from_scale_rotation_translation(scale, rotation, translation.into());
    node.matrix
        .as_ref()
        .map_or_else(composed, Mat4::from_cols_array)
}

#[derive(Default)]
struct MeshBuilder {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    runs: Vec<VertexRun>,
}

impl MeshBuilder {
    fn add(
        &mut self,
        root: &Root,
        data: &BufferData<'_>,
        primitive: &Primitive,
        transform: Mat4,
    ) -> Result<(), String> {
        let attribute = |name| {
            primitive
                .attributes
                .get(&Valid(name))
                .map(|&index| data.elements(index))
                .transpose()
        };
        let Some(positions) = attribute(Semantic::Positions)? else {
            return Ok(());
        };
        let mut triangles = triangles(
            data,
            primitive,
            positions.count,
            MAX_TRIANGLES - self.indices.len() / 3,
        )?;
        if triangles.is_empty() {
            return Ok(());
        }
        let material = FlatMaterial::of(root, primitive);
        let normals = attribute(Semantic::Normals)?;
        let uvs = attribute(Semantic::TexCoords(material.uv_set))?;
        let colors = attribute(Semantic::Colors(0))?;
        let first = self.vertices.len();
        if first
            + if normals.is_some() {
                positions.count
            } else {
                triangles.len() * 3
            }
            > MAX_VERTICES
        {
            return Err(too_detailed());
        }

        let linear = Mat3::from_mat4(transform);
        let handedness = linear.determinant().signum();
        if handedness < 0.0 {
            triangles
                .iter_mut()
                .for_each(|triangle| triangle.swap(1, 2));
        }
        // Normals turn by the inverse transpose. The cofactors point the same way, and always
        // exist.
        let x = linear.x_axis;
        let y = linear.y_axis;
        let z = linear.z_axis;
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
        let position = |index| transform.transform_point3(positions.get(index, [0.0; 3]).into());
        let vertex = |index, normal: Vec3| Vertex {
            position: position(index).into(),
            normal: normal.normalize_or(Vec3::Y).into(),
            uv: uvs
                .as_ref()
                .map_or([0.0; 2], |uvs| uvs.get(index, [0.0; 2])),
            color: (material.color
                * colors
                    .as_ref()
                    .map_or(Vec4::ONE, |c| c.get(index, [1.0; 4]).into()))
            .into(),
            emissive: material.emissive.into(),
        };
        if let Some(normals) = normals {
            let normal = |index| cofactors * Vec3::from(normals.get(index, [0.0; 3]));
            self.vertices
                .extend((0..positions.count).map(|index| vertex(index, normal(index))));
            self.indices.extend(
                triangles
                    .as_flattened()
                    .iter()
                    .map(|index| (first + index) as u32),
            );
        } else {
            // glTF asks for flat shading here, so no corner is shared.
            for triangle in triangles {
                let [a, b, c] = triangle.map(position);
                self.vertices
                    .extend(triangle.map(|index| vertex(index, (b - a).cross(c - a))));
            }
            self.indices
                .extend(first as u32..self.vertices.len() as u32);
        }
        if !bytemuck::cast_slice::<_, f32>(&self.vertices[first..])
            .iter()
            .all(|number| number.abs() <= MAX_REACH)
        {
            return Err(
                "it holds numbers that are not finite, or are over the limit of 100,000".into(),
            );
        }
        self.runs.push(VertexRun {
            vertices: first..self.vertices.len(),
            image: material.image.filter(|_| uvs.is_some()),
        });
        Ok(())
    }
}

/// At most `room` triangles, as indices below `vertices`. Points and lines give none.
fn triangles(
    data: &BufferData<'_>,
    primitive: &Primitive,
    vertices: usize,
    room: usize,
) -> Result<Vec<[usize; 3]>, String> {
    let indices = primitive
        .indices
        .map(|index| data.elements(index))
        .transpose()?;
    let corners = indices.as_ref().map_or(vertices, |indices| indices.count);
    let (count, pick): (usize, fn(usize) -> [usize; 3]) = match primitive.mode {
        Valid(Mode::Triangles) => (corners / 3, |i| [3 * i, 3 * i + 1, 3 * i + 2]),
        Valid(Mode::TriangleStrip) => (corners.saturating_sub(2), |i| {
            [i, i + 1 + i % 2, i + 2 - i % 2]
        }),
        Valid(Mode::TriangleFan) => (corners.saturating_sub(2), |i| [i + 1, i + 2, 0]),
        _ => return Ok(Vec::new()),
    };
    if count > room {
        return Err(too_detailed());
    }
    let index = |corner| {
        indices
            .as_ref()
            .map_or(corner, |indices| indices.number(corner, 0) as usize)
    };
    let triangles: Vec<_> = (0..count).map(|i| pick(i).map(index)).collect();
    if triangles
        .as_flattened()
        .iter()
        .all(|&index| index < vertices)
    {
        Ok(triangles)
    } else {
        Err(DAMAGED.into())
    }
}

#[cfg(test)]
mod tests;
