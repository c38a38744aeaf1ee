use glam::Vec3;

use super::*;

/// Decodes a file whose buffer, in the file `my data.bin`, holds the corners of a unit square in
/// XY. Accessor 0 is three of them, 1 is all four, and 2 is three normals that lean 45° from +Z to
/// +X.
fn decode(rest: &str) -> (Model, Vec<String>) {
    let numbers: [[f32; 3]; 7] = [
        [0., 0., 0.],
        [1., 0., 0.],
        [0., 1., 0.],
        [1., 1., 0.],
        [1., 0., 1.],
        [1., 0., 1.],
        [1., 0., 1.],
    ];
    let accessor = |start, count| {
        format!(
            r#"{{"bufferView": 0, "byteOffset": {start}, "count": {count}, "componentType": 5126, "type": "VEC3"}}"#
        )
    };
    let text = format!(
        r#"{{"asset": {{"version": "2.0"}}, "buffers": [{{"byteLength": 84, "uri": "my%20data.bin"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 84}}], "accessors": [{}, {}, {}], {rest}}}"#,
        accessor(0, 3),
        accessor(0, 4),
        accessor(48, 3),
    );
    let mut fetch = |path: &str| match path {
        "my data.bin" => Ok(bytemuck::cast_slice(&numbers).to_vec()),
        // A red pixel, then a white one.
        "dot.png" => Ok(include_bytes!("../../../tests/files/fixtures/dot.png").to_vec()),
        _ => Ok(b"KTX 20".to_vec()),
    };
    Model::decode(text.as_bytes(), true, &mut fetch).unwrap()
}

fn placed(nodes: &str, attributes: &str) -> Model {
    let mesh = format!(
        r#""meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0{attributes}}}}}]}}]"#
    );
    decode(&format!(
        r#"{mesh}, "scenes": [{{"nodes": [0]}}], "nodes": [{nodes}]"#
    ))
    .0
}

/// The side from which each triangle's corners run anticlockwise.
fn fronts(model: &Model) -> Vec<Vec3> {
    let corner = |index: u32| Vec3::from(model.vertices()[index as usize].position);
    model
        .indices()
        .chunks(3)
        .map(|t| {
            (corner(t[1]) - corner(t[0]))
                .cross(corner(t[2]) - corner(t[0]))
                .normalize()
        })
        .collect()
}

#[test]
fn a_child_is_scaled_and_then_turned_and_moved_by_its_parent() {
    let parent = r#"{"children": [1], "translation": [0, 0, 5], "rotation": [0, 0, 0.70710678, 0.70710678]}"#;
    let model = placed(
        &format!(r#"{parent}, {{"mesh": 0, "scale": [2, 1, 1]}}"#),
        "",
    );
    assert!(Vec3::from(model.vertices()[1].position).abs_diff_eq(Vec3::new(0.0, 2.0, 5.0), 1e-5));
}

#[test]
fn missing_normals_are_those_of_the_faces() {
    assert!(
        placed(r#"{"mesh": 0}"#, "")
            .vertices()
            .iter()
            .all(|vertex| vertex.normal == [0.0, 0.0, 1.0])
    );
}

#[test]
fn normals_stay_square_to_a_stretched_surface() {
    let model = placed(r#"{"mesh": 0, "scale": [4, 1, 3]}"#, r#", "NORMAL": 2"#);
    assert!(Vec3::from(model.vertices()[0].normal).abs_diff_eq(Vec3::new(0.6, 0.0, 0.8), 1e-6));
}

#[test]
fn a_mirrored_mesh_keeps_its_front() {
    let model = placed(r#"{"mesh": 0, "scale": [-1, 1, 1]}"#, r#", "NORMAL": 2"#);
    assert_eq!(fronts(&model), [Vec3::Z]);
    assert!(
        Vec3::from(model.vertices()[0].normal)
            .abs_diff_eq(Vec3::new(-1.0, 0.0, 1.0).normalize(), 1e-6)
    );
}

#[test]
fn a_strip_has_one_front() {
    let (model, _) =
        decode(r#""meshes": [{"primitives": [{"attributes": {"POSITION": 1}, "mode": 5}]}]"#);
    assert_eq!(fronts(&model), [Vec3::Z; 2]);
}

#[test]
fn a_material_multiplies_the_vertex_colour_and_gives_off_light() {
    let (model, _) = decode(
        r#""meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 2}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.25, 1]}, "emissiveFactor": [1, 0.5, 0],
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}}]"#,
    );
    assert_eq!(
        (model.vertices()[0].color, model.vertices()[0].emissive),
        ([0.5, 0.0, 0.25, 1.0], [4.0, 2.0, 0.0])
    );
}

fn half_textured(image: &str) -> (Model, Vec<String>) {
    decode(&format!(
        r#""meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "TEXCOORD_0": 0}}, "material": 0}},
            {{"attributes": {{"POSITION": 0}}}}]}}],
        "materials": [{{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": 0}}}}}}],
        "textures": [{{"source": 0}}], "images": [{{"uri": "{image}"}}]"#
    ))
}

#[test]
fn parts_with_no_texture_are_mapped_to_its_whitest_pixel() {
    let (model, omission) = half_textured("dot.png");
    assert_eq!(
        (model.texture().unwrap().rgba(), omission),
        (&[255, 0, 0, 255, 255, 255, 255, 255][..], Vec::new())
    );
    assert_eq!(
        (model.vertices()[1].uv, model.vertices()[4].uv),
        ([1.0, 0.0], [0.75, 0.5])
    );
}

#[test]
fn an_image_of_an_unknown_format_is_left_out_with_a_word() {
    let (model, omission) = half_textured("photo.ktx2");
    assert!(model.texture().is_none() && omission[0].contains("not PNG"));
}
