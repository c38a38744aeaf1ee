//! The JSON of a glTF file, as far as a still model needs it. Anything else in it is passed over,
//! so no valid file is refused for what is not read.

use std::collections::BTreeMap;

use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};

/// An index, a count or a code. The specification lets these be written as `1.0` or `1e3`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Whole(pub usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        if number >= 0.0 && number.fract() == 0.0 {
            Ok(Self(number as usize))
        } else {
            Err(D::Error::custom(format!(
                "{number:?} is not a whole number"
            )))
        }
    }
}

impl Whole {
    /// The entry of `list` that it points to. `kind` names one, for the message.
    pub fn of<'a, T>(self, list: &'a [T], kind: &str) -> Result<&'a T, String> {
        list.get(self.0)
            .ok_or_else(|| super::damaged(format!("there is no {kind} {}", self.0)))
    }
}

/// Accessors by the name of what they hold, such as `POSITION`.
pub(super) type Attributes = BTreeMap<String, Whole>;

/// Declares objects whose properties are all optional, and are named in camel case.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub(super) struct $name {
            $($(#[$meta])* pub $field: $type,)*
        }
    )*};
}

objects! {
    Header {
        asset: Asset,
    }
    Asset {
        version: String,
    }
    Document {
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<Whole>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        skins: Vec<Skin>,
        animations: Vec<IgnoredAny>,
        meshes: Vec<Mesh>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
    }

    Scene {
        nodes: Vec<Whole>,
    }
    Node {
        children: Vec<Whole>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: [f32; 4],
        scale: Option<[f32; 3]>,
        mesh: Option<Whole>,
        skin: Option<Whole>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Instancing,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
    }
    Instancing {
        attributes: Attributes,
    }
    Visibility {
        visible: Option<bool>,
    }
    Skin {
        joints: Vec<Whole>,
        inverse_bind_matrices: Option<Whole>,
    }
    Mesh {
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
    }
    Primitive {
        attributes: Attributes,
        indices: Option<Whole>,
        material: Option<Whole>,
        mode: Option<Whole>,
        targets: Vec<Attributes>,
    }

    Material {
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<IgnoredAny>,
        occlusion_texture: Option<IgnoredAny>,
        emissive_factor: [f32; 3],
        emissive_texture: Option<TextureInfo>,
        alpha_mode: Option<String>,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureInfo>,
        metallic_roughness_texture: Option<IgnoredAny>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_emissive_strength")]
        emission: Emission,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<IgnoredAny>,
    }
    Emission {
        emissive_strength: Option<f32>,
    }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureInfo>,
        specular_glossiness_texture: Option<IgnoredAny>,
    }
    TextureInfo {
        index: Whole,
        tex_coord: Whole,
        extensions: TextureInfoExtensions,
    }
    TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<Whole>,
    }
    Texture {
        source: Option<Whole>,
        sampler: Option<Whole>,
        extensions: TextureExtensions,
    }
    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: TextureSource,
    }
    TextureSource {
        source: Option<Whole>,
    }
    Sampler {
        mag_filter: Whole,
        wrap_s: Whole,
        wrap_t: Whole,
    }
    Image {
        uri: Option<String>,
        buffer_view: Option<Whole>,
    }

    Accessor {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        component_type: Whole,
        normalized: bool,
        count: Whole,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    Sparse {
        count: Whole,
        indices: SparseArray,
        values: SparseArray,
    }
    SparseArray {
        buffer_view: Whole,
        byte_offset: Whole,
        component_type: Whole,
    }
    BufferView {
        buffer: Whole,
        byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Whole,
    }
    Buffer {
        uri: Option<String>,
    }
}
