//! Textures, models and sound clips, decoded at load and cheap to clone.

mod clip;
mod model;
mod shape;
mod texture;

pub use clip::Clip;
pub use model::{Model, Vertex};
pub(crate) use shape::solid;
pub use texture::Texture;

/// A hash of an asset's contents, so that equal assets share an upload and an edited one gets a new one.
fn content_id(parts: &[&[u8]]) -> u64 {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}
