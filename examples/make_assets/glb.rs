//! Writes a sculpture as binary glTF.

use flak::glam::Vec3;
use serde_json::{Value, json};

use crate::modeller::{Paint, Sculpture};

const FLOAT: u32 = 5126;
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";

pub fn encode(model: &Sculpture) -> Vec<u8> {
    let mut binary = Vec::new();
    let mut accessors = Vec::new();
    let mut primitives = Vec::new();
    for (index, (_, triangles)) in model.parts.iter().enumerate() {
        let normals: Vec<Vec3> = triangles
            .iter()
            .flat_map(|[a, b, c]| [(b - a).cross(c - a).normalize(); 3])
            .collect();
        for vectors in [triangles.as_flattened(), &normals] {
            let min = vectors
                .iter()
                .copied()
                .fold(Vec3::MAX, Vec3::min)
                .to_array();
            let max = vectors
                .iter()
                .copied()
                .fold(Vec3::MIN, Vec3::max)
                .to_array();
            accessors.push(json!({
                "bufferView": 0, "byteOffset": binary.len(), "componentType": FLOAT, "type": "VEC3",
                "count": vectors.len(), "min": min, "max": max,
            }));
            binary.extend(
                vectors
                    .iter()
                    .flat_map(|vector| vector.to_array())
                    .flat_map(f32::to_le_bytes),
            );
        }
        primitives.push(json!({ "attributes": { "POSITION": 2 * index, "NORMAL": 2 * index + 1 }, "material": index }));
    }
    let document = json!({
        "asset": { "version": "2.0", "generator": "flak make_assets" },
        "extensionsUsed": [EMISSIVE_STRENGTH],
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": primitives }],
        "materials": model.parts.iter().map(|(paint, _)| material(*paint)).collect::<Vec<_>>(),
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": binary.len(), "byteStride": 12 }],
        "buffers": [{ "byteLength": binary.len() }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [
        *b"glTF",
        length(2),
        length(28 + text.len() + binary.len()),
        length(text.len()),
        *b"JSON",
    ];
    [
        header.as_flattened(),
        &text,
        &length(binary.len()),
        b"BIN\0",
        &binary,
    ]
    .concat()
}

/// glTF keeps an emissive colour within 1, and its strength apart.
fn material(paint: Paint) -> Value {
    let strength = Vec3::from(paint.glow).max_element().max(1.0);
    json!({
        "pbrMetallicRoughness": { "baseColorFactor": Vec3::from(paint.base).extend(1.0).to_array(), "metallicFactor": 0 },
        "emissiveFactor": paint.glow.map(|part| part / strength),
        "extensions": { EMISSIVE_STRENGTH: { "emissiveStrength": strength } },
    })
}
