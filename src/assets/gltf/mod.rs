//! Reads the default scene of a glTF or GLB file, in its rest pose, as a [`Model`].

mod accessors;
mod container;
mod document;
mod images;
mod materials;
mod merged;
mod primitive;
mod scene;

use super::{AlphaMode, Model, Part, PartVertex};
use crate::syntax::quoted;
use accessors::Buffers;
use document::Document;
use images::Images;
use materials::{Finish, Surface};
use merged::MergedMesh;
use scene::Placed;

/// The most vertices in the whole model. It also bounds the number of primitives.
const MAX_VERTICES: usize = 1_000_000;
const MAX_TRIANGLES: usize = 1_000_000;
/// Each part is a draw call.
const MAX_PARTS: usize = 1_000;

/// The extensions that are followed, and the last three, which change nothing in a still model.
const KNOWN_EXTENSIONS: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_animation_pointer",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// Reads a file that the model names, by its path from the model.
type Fetch<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

impl Model {
    /// Decodes a glTF or GLB file, or says in a designer's words why it cannot be. It also lists
    /// what had to be left out.
    pub(crate) fn decode(
        bytes: &[u8],
        has_images: bool,
        fetch: Fetch<'_>,
    ) -> Result<(Self, Vec<String>), String> {
        let (document, blob) = container::parse(bytes)?;
        let mut builder = ModelBuilder::default();
        check_extensions(&document, &mut builder.omissions)?;
        if !document.animations.is_empty() {
            builder.omissions.note("animations");
        }
        let buffers = Buffers::new(&document, blob, fetch)?;
        scene::for_each_mesh(&document, &buffers, |placed| {
            builder.add(&document, &buffers, placed)
        })?;
        builder.finish(&mut Images::new(
            &document,
            &buffers,
            has_images.then_some(fetch),
        ))
    }
}

fn check_extensions(document: &Document, omissions: &mut Omissions) -> Result<(), String> {
    let is_unknown = |name: &&String| !KNOWN_EXTENSIONS.contains(&name.as_str());
    if let Some(name) = document.extensions_required.iter().find(is_unknown) {
        let fix = match name.ends_with("_compression") {
            true => "uncompressed",
            false => "without that",
        };
        let name = quoted(name);
        return Err(format!("it needs the extension {name}; export it {fix}"));
    }
    // A warning has room for only so many.
    for name in document.extensions_used.iter().filter(is_unknown).take(16) {
        omissions.note(&format!("the extension {}", quoted(name)));
    }
    Ok(())
}

fn damaged(reason: impl std::fmt::Display) -> String {
    super::refusal("the glTF file is damaged or cut short", reason)
}

fn too_detailed() -> String {
    "it is too detailed: the limits are 1,000,000 vertices and 1,000,000 triangles".into()
}

/// The kinds of thing in the file that are not drawn.
#[derive(Default)]
struct Omissions(Vec<String>);

impl Omissions {
    fn note(&mut self, what: &str) {
        if !self.0.iter().any(|known| known == what) {
            self.0.push(what.to_owned());
        }
    }
}

#[derive(Default)]
struct ModelBuilder {
    merged: MergedMesh,
    parts: Vec<(Finish, Vec<PartVertex>, Vec<u32>)>,
    primitives: usize,
    omissions: Omissions,
}

impl ModelBuilder {
    fn add(
        &mut self,
        document: &Document,
        buffers: &Buffers<'_>,
        placed: &Placed<'_>,
    ) -> Result<(), String> {
        self.primitives += placed.mesh.primitives.len();
        if self.primitives > MAX_VERTICES {
            return Err(too_detailed());
        }
        for def in &placed.mesh.primitives {
            let room = MAX_TRIANGLES - self.merged.indices.len() / 3;
            let triangles = primitive::triangles(buffers, def, room, &mut self.omissions)?;
            if triangles.is_empty() {
                continue;
            }
            let surface = Surface::of(document, def, &mut self.omissions)?;
            let room = MAX_VERTICES - self.merged.vertices.len();
            let (vertices, indices) =
                primitive::build(buffers, placed, def, &surface, &triangles, room)?;
            self.merged.add(&vertices, &indices, &surface.finish);
            self.add_to_part(surface.finish, &vertices, &indices)?;
        }
        Ok(())
    }

    fn add_to_part(
        &mut self,
        finish: Finish,
        vertices: &[PartVertex],
        indices: &[u32],
    ) -> Result<(), String> {
        let known = self.parts.iter().position(|part| part.0 == finish);
        let place = known.unwrap_or(self.parts.len());
        if place == MAX_PARTS {
            return Err("it has too many materials: the limit is 1,000".into());
        }
        if known.is_none() {
            self.parts.push((finish, Vec::new(), Vec::new()));
        }
        let (_, all_vertices, all_indices) = &mut self.parts[place];
        let first = all_vertices.len() as u32;
        all_vertices.extend_from_slice(vertices);
        all_indices.extend(indices.iter().map(|index| first + index));
        Ok(())
    }

    fn finish(mut self, images: &mut Images<'_>) -> Result<(Model, Vec<String>), String> {
        if self.parts.is_empty() {
            return Err("its scene has no triangles".into());
        }
        let mut parts = Vec::new();
        for (finish, mut vertices, indices) in self.parts {
            let keeps_alpha = finish.alpha != AlphaMode::Opaque;
            let base_map = images.map(finish.base_map, keeps_alpha, &mut self.omissions)?;
            let emissive_map = images.map(finish.emissive_map, false, &mut self.omissions)?;
            if finish.emissive_map.is_some() && emissive_map.is_none() {
                for vertex in &mut vertices {
                    vertex.emissive = [0.0; 3];
                }
            }
            parts.push(Part {
                vertices,
                indices,
                base_map,
                emissive_map,
                alpha: finish.alpha,
                double_sided: finish.double_sided,
                unlit: finish.unlit,
            });
        }
        parts.sort_by_key(|part| part.alpha == AlphaMode::Blend);
        let texture = self.merged.share_texture(images)?;
        let model = Model::new(self.merged.vertices, self.merged.indices, texture, parts);
        Ok((model, self.omissions.0))
    }
}

#[cfg(test)]
mod spec_tests;
#[cfg(test)]
mod tests;
