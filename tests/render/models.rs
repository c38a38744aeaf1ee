//! The parts of glTF models. The sun has a strength of 0.5, and there is no ambient light.

use std::io::Cursor;

use flak::{Engine, Library, Settings, Site, assets::Memory, glam::Vec3};
use serde_json::{Value, json};

use crate::bench::{BLACK, Bench, GREEN, Picture, RED};

/// Draws a square of 8 m for each material, the first nearest, in front of a green sprite. Texture
/// 0 is red on the left and blue with an alpha of 0.4 on the right. Texture 1 is the same with
/// `wrap`. `facing` is 1 to see the fronts, and -1 to see the backs, which the sun is on.
fn squares(materials: Value, wrap: u32, facing: f32) -> Option<Picture> {
    let mut bench = Bench::new()?;
    // From this angle there is no highlight, and half of the sun falls on the square.
    bench.toward_sun = Vec3::new(3f32.sqrt(), 0.0, 1.0);
    let corners = [[-4f32, -4., 0.], [4., -4., 0.], [-4., 4., 0.], [4., 4., 0.]];
    let uvs = [[0f32, 1.], [1., 1.], [0., 0.], [1., 0.]];
    let count = materials.as_array().unwrap().len();
    let mesh = |index| json!({"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": index}]});
    let node = |index| json!({"mesh": index, "translation": [0, 0, -0.1 * index as f32], "scale": [facing, 1, facing]});
    let gltf = json!({
        "asset": {"version": "2.0"}, "materials": materials,
        "scenes": [{"nodes": Vec::from_iter(0..count)}],
        "nodes": Vec::from_iter((0..count).map(node)),
        "meshes": Vec::from_iter((0..count).map(mesh)),
        "buffers": [{"uri": "data", "byteLength": 80}],
        "bufferViews": [{"buffer": 0, "byteLength": 80}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
        ],
        "images": [{"uri": "halves.png"}], "samplers": [{"wrapS": wrap}],
        "textures": [{"source": 0}, {"source": 0, "sampler": 0}],
    });
    let png = |paint: fn(u32) -> [u8; 4]| {
        let mut bytes = Cursor::new(Vec::new());
        let image = image::RgbaImage::from_fn(32, 32, |x, _| image::Rgba(paint(x / 16)));
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    let text = r#"(bodies: {"it": (model: "it.gltf", physics: Swept, gravity: 0)},
        sprites: {"sheet": (size: 8, texture: "green.png")},
        effects: {"show": [Spawn("it"), Spawn(system: "sheet", offset: (0, 0, -3))]})"#;
    let files = Memory::new()
        .with("a.ron", text)
        .with("it.gltf", gltf.to_string())
        .with(
            "data",
            bytemuck::cast_slice(&[corners.as_flattened(), uvs.as_flattened()].concat()),
        )
        .with("green.png", png(|_| [0, 255, 0, 255]))
        .with(
            "halves.png",
            png(|half| [[255, 0, 0, 255], [0, 0, 255, 102]][half as usize]),
        );
    let library = Library::from_source(&files, "a.ron").unwrap_or_else(|error| panic!("{error}"));
    let mut engine = Engine::new(library, Settings::default()).unwrap();
    engine.play("show", Site::at(Vec3::ZERO)).unwrap();
    engine.step();
    Some(bench.draw(&mut engine))
}

const REPEAT: u32 = 10497;
const LIT_RED: [f32; 3] = [0.25, 0.0, 0.0];
const LIT_BLUE: [f32; 3] = [0.0, 0.0, 0.25];

fn textured(mut material: Value) -> Value {
    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
    material
}

#[test]
fn the_three_alpha_modes() {
    for (material, right) in [
        (json!({}), LIT_BLUE),
        (json!({"alphaMode": "MASK"}), GREEN),
        (json!({"alphaMode": "MASK", "alphaCutoff": 0.3}), LIT_BLUE),
    ] {
        let Some(picture) = squares(json!([textured(material)]), REPEAT, 1.0) else {
            return;
        };
        picture.expect(-2.0, 0.0, LIT_RED);
        picture.expect(2.0, 0.0, right);
    }
    // The blended square comes first in the file, and is still drawn over the solid one.
    let behind = json!({"emissiveFactor": [0, 1, 0], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}});
    let materials = json!([textured(json!({"alphaMode": "BLEND"})), behind]);
    let Some(picture) = squares(materials, REPEAT, 1.0) else {
        return;
    };
    picture.expect(-2.0, 0.0, LIT_RED);
    picture.expect(2.0, 0.0, [0.0, 0.6, 0.1]);
}

#[test]
fn a_back_shows_only_if_double_sided_and_is_lit_as_a_front_is() {
    for (is_double, color) in [(false, GREEN), (true, LIT_RED)] {
        let material = textured(json!({"doubleSided": is_double}));
        let Some(picture) = squares(json!([material]), REPEAT, -1.0) else {
            return;
        };
        picture.expect(2.0, 0.0, color);
    }
}

#[test]
fn the_three_ways_to_wrap() {
    let twice = json!({"index": 1, "extensions": {"KHR_texture_transform": {"scale": [2, 1]}}});
    let materials = json!([{"pbrMetallicRoughness": {"baseColorTexture": twice}}]);
    for (wrap, beyond) in [
        (REPEAT, [LIT_RED, LIT_BLUE]),
        (33648, [LIT_BLUE, LIT_RED]),
        (33071, [LIT_BLUE; 2]),
    ] {
        let Some(picture) = squares(materials.clone(), wrap, 1.0) else {
            return;
        };
        picture.expect(1.0, 0.0, beyond[0]);
        picture.expect(3.0, 0.0, beyond[1]);
    }
}

#[test]
fn emission_has_its_own_texture_and_no_base_texture_dims_it() {
    let black = json!({"baseColorFactor": [0, 0, 0, 1]});
    let unlit = json!({"extensions": {"KHR_materials_unlit": {}}});
    for (material, left, right) in [
        (
            textured(json!({"emissiveFactor": [0, 0.5, 0]})),
            [0.25, 0.5, 0.0],
            [0.0, 0.5, 0.25],
        ),
        (
            json!({"emissiveFactor": [1, 1, 0], "emissiveTexture": {"index": 0}, "pbrMetallicRoughness": black}),
            RED,
            BLACK,
        ),
        (textured(unlit), RED, [0.0, 0.0, 1.0]),
    ] {
        let Some(picture) = squares(json!([material]), REPEAT, 1.0) else {
            return;
        };
        picture.expect(-2.0, 0.0, left);
        picture.expect(2.0, 0.0, right);
    }
}
