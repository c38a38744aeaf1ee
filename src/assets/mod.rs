//! Textures, models and sound clips, decoded at load and cheap to clone; and the sources that files
//! are read from.

mod clip;
mod directory;
mod gltf;
mod model;
mod noise;
pub(crate) mod path;
#[cfg(feature = "kira")]
mod samples;
mod shape;
mod source;
mod texture;

pub use clip::Clip;
pub use directory::Directory;
pub(crate) use directory::FileSystem;
pub use model::{Model, Vertex};
pub(crate) use noise::noise;
pub(crate) use shape::solid;
pub use source::{AssetSource, Memory};
pub use texture::Texture;

/// Runs `work`, and returns `None` if it panics. A crafted file might make another crate's decoder
/// do that.
pub(crate) fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}

/// A hash of an asset's contents, so that equal assets share an upload and an edited one gets a new
/// one.
fn content_id(parts: &[&[u8]]) -> u64 {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}
