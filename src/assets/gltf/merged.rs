//! The whole of a model as one mesh with one texture, for colliders and for simple renderers.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::document::Whole;
use super::images::Images;
use super::materials::Finish;
use crate::assets::{PartVertex, Texture, Vertex};
use crate::defs::srgb_to_linear;

#[derive(Default)]
pub(super) struct MergedMesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// The vertices of each primitive, and its base colour image.
    runs: Vec<(Range<usize>, Option<Whole>)>,
}

impl MergedMesh {
    pub fn add(&mut self, vertices: &[PartVertex], indices: &[u32], finish: &Finish) {
        let first = self.vertices.len();
        self.vertices.extend(vertices.iter().map(|vertex| Vertex {
            position: vertex.position,
            normal: vertex.normal,
            uv: vertex.uv,
            color: vertex.color,
            // Without its texture, the light of a few windows would cover the whole surface.
            emissive: finish.emissive_map.map_or(vertex.emissive, |_| [0.0; 3]),
        }));
        self.indices
            .extend(indices.iter().map(|index| first as u32 + index));
        let image = finish.base_map.map(|map| map.image);
        self.runs.push((first..self.vertices.len(), image));
    }

    /// Gives the first base colour image, and keeps it from showing where it does not belong.
    pub fn share_texture(&mut self, images: &mut Images<'_>) -> Result<Option<Texture>, String> {
        let Some(first) = self.runs.iter().find_map(|run| run.1) else {
            return Ok(None);
        };
        let Some(texture) = images.texture(first, true)? else {
            return Ok(None);
        };
        let others = self.runs.iter().filter(|run| run.1 != Some(first));
        let mut whitest = None;
        for index in others.flat_map(|run| run.0.clone()) {
            let &mut (uv, shade) = whitest.get_or_insert_with(|| whitest_pixel(&texture));
            let vertex = &mut self.vertices[index];
            vertex.uv = uv;
            vertex.color = (Vec4::from(vertex.color) / shade).into();
        }
        Ok(Some(texture))
    }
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
