//! Reads a glTF material: its colours go into vertices, and the rest tells parts apart.

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::document::{Document, Material, Primitive, Sampler, TextureInfo, Whole};
use super::{Omissions, damaged};
use crate::assets::{AlphaMode, Wrap};
use crate::syntax::quoted;

const NEAREST: Whole = Whole(9728);
const CLAMP_TO_EDGE: Whole = Whole(33071);
const MIRRORED_REPEAT: Whole = Whole(33648);

/// What primitives must have in common to be one part.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Finish {
    pub base_map: Option<MapSource>,
    pub emissive_map: Option<MapSource>,
    pub alpha: AlphaMode,
    pub double_sided: bool,
    pub unlit: bool,
}

/// A texture map whose image has yet to be decoded.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct MapSource {
    pub image: Whole,
    pub wrap: [Wrap; 2],
    pub smooth: bool,
}

/// Where a map's coordinates come from.
pub(super) struct Coordinates {
    pub attribute: String,
    pub transform: Affine2,
}

/// A material as it lies on one primitive.
pub(super) struct Surface {
    pub color: Vec4,
    pub emissive: Vec3,
    pub base_uv: Coordinates,
    pub emissive_uv: Coordinates,
    pub finish: Finish,
}

impl Surface {
    pub fn of(
        document: &Document,
        primitive: &Primitive,
        omissions: &mut Omissions,
    ) -> Result<Self, String> {
        let material = match primitive.material {
            Some(index) => index.of(&document.materials, "material")?,
            None => &Material::default(),
        };
        note_unread_maps(material, omissions);
        let metallic = &material.pbr_metallic_roughness;
        let (color, base) = match &material.extensions.specular_glossiness {
            Some(older) => (older.diffuse_factor, older.diffuse_texture.as_ref()),
            None => (
                metallic.base_color_factor,
                metallic.base_color_texture.as_ref(),
            ),
        };
        let unlit = material.extensions.unlit.is_some();
        let strength = material.extensions.emission.emissive_strength;
        let mut emissive = match unlit {
            true => Vec3::ZERO,
            false => Vec3::from(material.emissive_factor) * strength.unwrap_or(1.0),
        };
        let glow = material.emissive_texture.as_ref();
        let glow = glow.filter(|_| emissive != Vec3::ZERO);
        let base_map = map_source(document, primitive, base, omissions)?;
        let emissive_map = map_source(document, primitive, glow, omissions)?;
        // Without its texture, the factor of a few lit windows would make the whole surface glow.
        if glow.is_some() && emissive_map.is_none() {
            emissive = Vec3::ZERO;
        }
        Ok(Self {
            color: color.map_or(Vec4::ONE, Vec4::from),
            emissive,
            base_uv: coordinates(base),
            emissive_uv: coordinates(glow),
            finish: Finish {
                base_map,
                emissive_map,
                alpha: alpha_mode(material)?,
                double_sided: material.double_sided,
                unlit,
            },
        })
    }
}

fn note_unread_maps(material: &Material, omissions: &mut Omissions) {
    let metallic = material.pbr_metallic_roughness.metallic_roughness_texture;
    let older = material.extensions.specular_glossiness.as_ref();
    let glossiness = older.and_then(|older| older.specular_glossiness_texture);
    for (map, name) in [
        (material.normal_texture, "normal maps"),
        (material.occlusion_texture, "occlusion maps"),
        (metallic, "metallic-roughness maps"),
        (glossiness, "specular-glossiness maps"),
    ] {
        if map.is_some() {
            omissions.note(name);
        }
    }
}

fn alpha_mode(material: &Material) -> Result<AlphaMode, String> {
    let cutoff = material.alpha_cutoff.unwrap_or(0.5);
    match material.alpha_mode.as_deref() {
        Some("MASK") if cutoff > 0.0 => Ok(AlphaMode::Mask(cutoff)),
        None | Some("OPAQUE" | "MASK") => Ok(AlphaMode::Opaque),
        Some("BLEND") => Ok(AlphaMode::Blend),
        Some(other) => Err(damaged(format!("{} is no alpha mode", quoted(other)))),
    }
}

fn coordinates(info: Option<&TextureInfo>) -> Coordinates {
    let plain = TextureInfo::default();
    let info = info.unwrap_or(&plain);
    let transform = &info.extensions.transform;
    let set = transform.tex_coord.unwrap_or(info.tex_coord);
    Coordinates {
        attribute: format!("TEXCOORD_{}", set.0),
        // The rotation is anticlockwise as seen, and V points down.
        transform: Affine2::from_scale_angle_translation(
            transform.scale.map_or(Vec2::ONE, Vec2::from),
            -transform.rotation,
            transform.offset.into(),
        ),
    }
}

fn map_source(
    document: &Document,
    primitive: &Primitive,
    info: Option<&TextureInfo>,
    omissions: &mut Omissions,
) -> Result<Option<MapSource>, String> {
    let Some(index) = info.map(|info| info.index) else {
        return Ok(None);
    };
    let texture = index.of(&document.textures, "texture")?;
    let Some(image) = texture.extensions.webp.source.or(texture.source) else {
        omissions.note("textures with no image");
        return Ok(None);
    };
    if !(primitive.attributes).contains_key(&coordinates(info).attribute) {
        omissions.note("textures on meshes with no coordinates for them");
        return Ok(None);
    }
    let sampler = match texture.sampler {
        Some(index) => index.of(&document.samplers, "sampler")?,
        None => &Sampler::default(),
    };
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    Ok(Some(MapSource {
        image,
        wrap,
        smooth: sampler.mag_filter != NEAREST,
    }))
}
