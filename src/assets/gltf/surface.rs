//! Folds glTF materials into vertex colours and one texture.

use std::ops::Range;

use glam::{Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::mesh::Primitive;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index, Root};

use super::data::{BufferData, read_uri};
use super::{DAMAGED, Fetch};
use crate::assets::{Texture, Vertex};
use crate::defs::srgb_to_linear;

pub(super) struct FlatMaterial {
    pub color: Vec4,
    pub emissive: Vec3,
    pub image: Option<Index<Image>>,
    pub uv_set: u32,
}

impl FlatMaterial {
    pub fn of(root: &Root, primitive: &Primitive) -> Self {
        let Some(material) = primitive.material.and_then(|index| root.get(index)) else {
            return Self {
                color: Vec4::ONE,
                emissive: Vec3::ZERO,
                image: None,
                uv_set: 0,
            };
        };
        let color = Vec4::from(material.pbr_metallic_roughness.base_color_factor.0);
        let texture = material.pbr_metallic_roughness.base_color_texture.as_ref();
        let strength = material
            .extensions
            .as_ref()
            .and_then(|extensions| extensions.emissive_strength.as_ref());
        // Without its texture, the factor of a few lit windows would make the whole surface glow.
        let factor = if material.emissive_texture.is_some() {
            [0.0; 3]
        } else {
            material.emissive_factor.0
        };
        Self {
            color: if material.alpha_mode == Valid(AlphaMode::Opaque) {
                color.with_w(1.0)
            } else {
                color
            },
            emissive: Vec3::from(factor)
                * strength.map_or(1.0, |strength| strength.emissive_strength.0),
            image: texture
                .and_then(|info| root.get(info.index))
                .map(|texture| texture.source),
            uv_set: texture.map_or(0, |info| info.tex_coord),
        }
    }
}

/// A run of vertices with one base colour image.
pub(super) struct VertexRun {
    pub vertices: Range<usize>,
    pub image: Option<Index<Image>>,
}

/// Decodes the first base colour image, and keeps it from showing on the runs that do not use
/// it.
pub(super) fn share_texture(
    root: &Root,
    data: &BufferData<'_>,
    fetch: Fetch<'_>,
    runs: &[VertexRun],
    vertices: &mut [Vertex],
) -> Result<(Option<Texture>, Option<&'static str>), String> {
    let Some(first) = runs.iter().find_map(|run| run.image) else {
        return Ok((None, None));
    };
    let bytes = match root.get(first) {
        Some(Image { uri: Some(uri), .. }) => read_uri(uri, fetch)?,
        Some(&Image {
            buffer_view: Some(view),
            ..
        }) => data.view(view).ok_or(DAMAGED)?.to_vec(),
        _ => Vec::new(),
    };
    if !bytes.starts_with(b"\x89PNG") {
        return Ok((
            None,
            Some("its texture is not a PNG, so it is drawn without it"),
        ));
    }
    let texture = Texture::decode(&bytes).map_err(|why| format!("of its texture, {why}"))?;
    let others: Vec<&VertexRun> = runs.iter().filter(|run| run.image != Some(first)).collect();
    if !others.is_empty() {
        let (uv, shade) = whitest_pixel(&texture);
        for index in others.iter().flat_map(|run| run.vertices.clone()) {
            vertices[index].uv = uv;
            vertices[index].color = (Vec4::from(vertices[index].color) / shade).into();
        }
    }
    let has_more = others.iter().any(|run| run.image.is_some());
    Ok((
        Some(texture),
        has_more.then_some("it has several base colour textures, and only the first is drawn"),
    ))
}

/// The centre and colour of the pixel that is easiest to cancel by dividing by it.
fn whitest_pixel(texture: &Texture) -> ([f32; 2], Vec4) {
    let pixels = texture.rgba().as_chunks::<4>().0.iter().enumerate();
    let (index, &[r, g, b, a]) = pixels
        .max_by_key(|(_, pixel)| pixel.iter().min())
        .unwrap_or((0, &[255; 4]));
    let width = texture.width() as usize;
    let height = texture.height() as usize;
    let uv = [
        ((index % width) as f32 + 0.5) / width as f32,
        ((index / width) as f32 + 0.5) / height as f32,
    ];
    (
        uv,
        Vec3::from([r, g, b].map(srgb_to_linear))
            .extend(f32::from(a) / 255.0)
            .max(Vec4::splat(1e-3)),
    )
}
