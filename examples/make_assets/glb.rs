//! Writes sculptures and sheets as binary glTF.

use bytemuck::cast_slice;
use flak::glam::Vec3;
use serde_json::{Value, json};

use crate::modeller::{Paint, Sculpture};
use crate::sheets::Sheet;

const BYTE: u32 = 5121;
const SHORT: u32 = 5123;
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
    pack(&document, &binary)
}

pub fn encode_sheet(sheet: &Sheet) -> Vec<u8> {
    let count = sheet.corners.len();
    let positions = Vec::from_iter(sheet.corners.iter().map(|corner| corner.position));
    let uvs = Vec::from_iter(sheet.corners.iter().map(|corner| corner.uv));
    let color = |alpha: f32| [255, 255, 255, (alpha * 255.0).round() as u8];
    let colors = Vec::from_iter(sheet.corners.iter().map(|corner| color(corner.alpha)));
    let min = positions
        .iter()
        .copied()
        .fold(Vec3::MAX, Vec3::min)
        .to_array();
    let max = positions
        .iter()
        .copied()
        .fold(Vec3::MIN, Vec3::max)
        .to_array();
    let arrays: [&[u8]; 5] = [
        cast_slice(&positions),
        cast_slice(&sheet.normals),
        cast_slice(&uvs),
        cast_slice(&colors),
        cast_slice(&sheet.triangles),
    ];
    let mut binary = Vec::new();
    let views = arrays.map(|bytes| {
        let view = json!({ "buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len() });
        binary.extend_from_slice(bytes);
        view
    });
    binary.resize(binary.len().next_multiple_of(4), 0);
    let attributes = json!({ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "COLOR_0": 3 });
    let indices = 3 * sheet.triangles.len();
    let document = json!({
        "asset": { "version": "2.0", "generator": "flak make_assets" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": 4, "material": 0 }] }],
        "materials": [{ "alphaMode": "BLEND", "doubleSided": true }],
        "accessors": [
            { "bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": count,
                "min": min, "max": max },
            { "bufferView": 1, "componentType": FLOAT, "type": "VEC3", "count": count },
            { "bufferView": 2, "componentType": FLOAT, "type": "VEC2", "count": count },
            { "bufferView": 3, "componentType": BYTE, "type": "VEC4", "count": count,
                "normalized": true },
            { "bufferView": 4, "componentType": SHORT, "type": "SCALAR", "count": indices },
        ],
        "bufferViews": views,
        "buffers": [{ "byteLength": binary.len() }],
    });
    pack(&document, &binary)
}

fn pack(document: &Value, binary: &[u8]) -> Vec<u8> {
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
        binary,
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
