//! Each clause of the specification, on a file made for it.

use base64::Engine;
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::assets::{AlphaMode, Model, Part, Wrap};

const TRIANGLE: [f32; 9] = [0., 0., 0., 1., 0., 0., 0., 1., 0.];

/// A file whose one node shows one primitive, `TRIANGLE`, with material 0.
struct File(Value);

fn uri(bytes: &[u8]) -> String {
    let digits = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!("data:application/octet-stream;base64,{digits}")
}

impl File {
    fn new() -> Self {
        let mut file = Self(json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}, "material": 0}]}], "materials": [{}],
            "buffers": [], "bufferViews": [], "accessors": [], "images": [], "textures": [],
        }));
        file.attribute("POSITION", "VEC3", &TRIANGLE);
        file
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.0[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let buffer = self.push(
            "buffers",
            json!({"uri": uri(bytes), "byteLength": bytes.len()}),
        );
        self.push(
            "bufferViews",
            json!({"buffer": buffer, "byteLength": bytes.len()}),
        )
    }

    fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "count": count, "type": shape}),
        )
    }

    fn floats(&mut self, shape: &str, count: usize, numbers: &[f32]) -> usize {
        self.accessor(shape, 5126, count, bytemuck::cast_slice(numbers))
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn attribute(&mut self, name: &str, shape: &str, numbers: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(shape, 3, numbers).into();
    }

    /// Adds a texture of one pixel, and gives a reference to it. The first set of coordinates is
    /// then the triangle's X and Y.
    fn texture(&mut self, pixel: [u8; 4]) -> Value {
        self.attribute("TEXCOORD_0", "VEC2", &[0., 0., 1., 0., 0., 1.]);
        let mut png = std::io::Cursor::new(Vec::new());
        let image = image::RgbaImage::from_pixel(1, 1, image::Rgba(pixel));
        image.write_to(&mut png, image::ImageFormat::Png).unwrap();
        let image = self.push("images", json!({"uri": uri(png.get_ref())}));
        json!({"index": self.push("textures", json!({"source": image}))})
    }

    fn decode(&self) -> Result<(Model, Vec<String>), String> {
        Model::decode(self.0.to_string().as_bytes(), true, &mut |_| {
            Err("no files".into())
        })
    }

    fn part(&self) -> Part {
        let (model, omissions) = self.decode().unwrap();
        assert_eq!((model.parts().len(), omissions), (1, Vec::new()));
        model.parts()[0].clone()
    }

    #[track_caller]
    fn has_corners(&self, expected: &[[f32; 3]]) {
        let found: Vec<_> = self.part().vertices.iter().map(|it| it.position).collect();
        let is_near =
            |(a, b): (&[f32; 3], &[f32; 3])| Vec3::from(*a).abs_diff_eq((*b).into(), 1e-5);
        assert!(
            found.len() == expected.len() && found.iter().zip(expected).all(is_near),
            "{found:?}"
        );
    }
}

#[test]
fn materials_that_differ_only_in_colour_share_a_part_and_blended_parts_come_last() {
    let mut file = File::new();
    let texture = file.texture([10, 20, 30, 40]);
    let textured = json!({"baseColorTexture": texture, "baseColorFactor": [1, 1, 1, 0.5]});
    file.0["materials"] = json!([
        {"alphaMode": "BLEND", "pbrMetallicRoughness": textured},
        {"pbrMetallicRoughness": textured},
        {"alphaMode": "MASK", "doubleSided": true},
        {"alphaMode": "MASK", "doubleSided": true, "emissiveFactor": [1, 0, 0]},
    ]);
    let attributes = file.primitive()["attributes"].clone();
    file.0["meshes"][0]["primitives"] = (0..4)
        .map(|material| json!({"attributes": attributes, "material": material}))
        .collect();
    let (model, _) = file.decode().unwrap();
    let summary = |part: &Part| {
        let pixel = part
            .base_map
            .as_ref()
            .map(|map| map.texture.rgba().to_vec());
        (
            part.alpha,
            part.double_sided,
            part.indices.len(),
            part.vertices[0].color[3],
            pixel,
        )
    };
    let expected = [
        (
            AlphaMode::Opaque,
            false,
            3,
            1.0,
            Some(vec![10, 20, 30, 255]),
        ),
        (AlphaMode::Mask(0.5), true, 6, 1.0, None),
        (AlphaMode::Blend, false, 3, 0.5, Some(vec![10, 20, 30, 40])),
    ];
    assert_eq!(Vec::from_iter(model.parts().iter().map(summary)), expected);
    assert_eq!(model.indices().len(), 12);
}

#[test]
fn a_texture_is_scaled_then_turned_anticlockwise_then_moved_in_the_set_that_it_names() {
    let mut file = File::new();
    let mut texture = file.texture([255; 4]);
    file.attribute("TEXCOORD_1", "VEC2", &[0., 0., 2., 0., 0., 2.]);
    texture["extensions"]["KHR_texture_transform"] = json!({"offset": [1, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [3, 1], "texCoord": 1});
    file.0["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = texture;
    file.0["samplers"] = json!([{"wrapS": 33648, "wrapT": 33071, "magFilter": 9728}]);
    file.0["textures"][0]["sampler"] = 0.into();
    let part = file.part();
    // A quarter turn takes right to up, which is -V, and down to right.
    assert!(Vec2::from(part.vertices[1].uv).abs_diff_eq(Vec2::new(1.0, -5.0), 1e-5));
    assert!(Vec2::from(part.vertices[2].uv).abs_diff_eq(Vec2::new(3.0, 1.0), 1e-5));
    let map = part.base_map.unwrap();
    assert_eq!((map.wrap, map.smooth), ([Wrap::Mirror, Wrap::Clamp], false));
}

#[test]
fn textured_emission_is_in_the_part_and_not_in_the_merged_mesh() {
    let mut file = File::new();
    let texture = file.texture([9, 9, 9, 0]);
    file.0["materials"][0] = json!({"emissiveFactor": [1, 0.5, 0], "emissiveTexture": texture});
    let part = file.part();
    assert_eq!(
        (part.vertices[1].emissive, part.vertices[1].emissive_uv),
        ([1.0, 0.5, 0.0], [1.0, 0.0])
    );
    assert_eq!(part.emissive_map.unwrap().texture.rgba(), [9, 9, 9, 255]);
    assert_eq!(file.decode().unwrap().0.vertices()[1].emissive, [0.0; 3]);
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let mut file = File::new();
    let joints = file.accessor("VEC4", 5121, 3, &[0, 1, 0, 0].repeat(3));
    file.primitive()["attributes"]["JOINTS_0"] = joints.into();
    file.attribute(
        "WEIGHTS_0",
        "VEC4",
        &[1., 0., 0., 0., 0., 1., 0., 0., 0.25, 0.75, 0., 0.],
    );
    let inverses = [
        glam::Mat4::IDENTITY,
        glam::Mat4::from_translation(Vec3::NEG_X),
    ];
    let inverses = file.floats("MAT4", 2, bytemuck::cast_slice(&inverses));
    file.0["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": inverses}]);
    file.0["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
        {"children": [2], "translation": [0, 0, 1]},
        {"translation": [1, 0, 4]},
    ]);
    file.has_corners(&[[0., 0., 1.], [1., 0., 5.], [0., 1., 4.]]);
}

#[test]
fn a_sparse_accessor_replaces_some_values_of_its_view_or_of_zeros() {
    let mut file = File::new();
    let places = file.view(&[1, 2]);
    let values = file.view(bytemuck::cast_slice(&[5f32, 0., 0., 0., 7., 0.]));
    file.0["accessors"][0]["sparse"] = json!({"count": 2, "indices": {"bufferView": places, "componentType": 5121}, "values": {"bufferView": values}});
    file.has_corners(&[[0.; 3], [5., 0., 0.], [0., 7., 0.]]);
    file.0["accessors"][0]["sparse"]["count"] = 1.into();
    file.has_corners(&[[0.; 3], [5., 0., 0.], [0., 1., 0.]]);
    file.0["accessors"][0]["bufferView"].take();
    file.has_corners(&[[0.; 3], [5., 0., 0.], [0.; 3]]);
    file.0["accessors"][0]["count"] = 1e15.into();
    assert!(file.decode().unwrap_err().contains("too detailed"));
}

#[test]
fn morph_targets_are_added_at_the_weights_of_the_node_or_else_of_the_mesh() {
    let mut file = File::new();
    let shifts = file.floats("VEC3", 3, &[0., 0., 4.].repeat(3));
    file.primitive()["targets"] = json!([{"POSITION": shifts}]);
    file.0["meshes"][0]["weights"] = json!([0.5]);
    file.has_corners(&[[0., 0., 2.], [1., 0., 2.], [0., 1., 2.]]);
    file.0["nodes"][0]["weights"] = json!([0.25]);
    file.has_corners(&[[0., 0., 1.], [1., 0., 1.], [0., 1., 1.]]);
}

#[test]
fn quantized_instanced_and_hidden_meshes() {
    let mut file = File::new();
    let numbers = bytemuck::cast_slice(&[0i16, 0, 0, 9, 0, 0, 0, -9, 0]);
    file.primitive()["attributes"]["POSITION"] = file.accessor("VEC3", 5122, 3, numbers).into();
    file.0["extensionsUsed"] = json!(["KHR_mesh_quantization"]);
    let shifts = file.floats("VEC3", 2, &[0., 0., 1., 0., 0., 2.]);
    file.0["nodes"] = json!([
        {"mesh": 0, "children": [1], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": shifts}}}},
        {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}},
    ]);
    file.has_corners(
        [1., 2.]
            .map(|z| [[0., 0., z], [9., 0., z], [0., -9., z]])
            .as_flattened(),
    );
}

#[test]
fn what_is_valid_and_unread_does_no_harm() {
    let mut file = File::new();
    file.push("scenes", json!({}));
    file.0["scene"] = 0.0.into();
    file.0["nodes"][0]["extras"] = json!([1, "two", null]);
    file.0["extras"] = 7.into();
    file.part();
    let json = file.0.to_string().into_bytes();
    let length = (json.len() as u32).to_le_bytes();
    let glb = [
        &b"glTF\x02\0\0\0\0\0\0\0"[..],
        &length,
        b"JSON",
        &json,
        b"\0\0\0\0MORE",
    ];
    Model::decode(&glb.concat(), true, &mut |_| Err(String::new())).unwrap();
}

#[test]
fn what_is_left_out_is_listed_and_a_required_extension_is_named() {
    let mut file = File::new();
    file.0["materials"][0]["normalTexture"] = file.texture([255; 4]);
    file.0["extensionsUsed"] = json!(["KHR_animation_pointer", "KHR_materials_sheen"]);
    file.0["animations"] = json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}]}]);
    let lines = json!({"attributes": {"POSITION": 0}, "mode": 1});
    file.0["meshes"][0]["primitives"]
        .as_array_mut()
        .unwrap()
        .push(lines);
    let expected = [
        r#"the extension "KHR_materials_sheen""#,
        "animations",
        "normal maps",
        "points and lines",
    ];
    assert_eq!(file.decode().unwrap().1, expected);
    file.0["extensionsRequired"] = file.0["extensionsUsed"].clone();
    assert!(file.decode().unwrap_err().contains("KHR_materials_sheen"));
}

#[test]
fn a_refusal_says_what_is_wrong() {
    let mut file = File::new();
    file.0["nodes"][0]["scale"] = "large".into();
    assert!(file.decode().unwrap_err().contains(r#"string "large""#));
    file.0["asset"]["version"] = "1.0".into();
    assert!(file.decode().unwrap_err().contains("export it as glTF 2"));
}
