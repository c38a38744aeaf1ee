//! Textures, models and sound clips, decoded at load and cheap to clone; and the sources that files
//! are read from.

mod clip;
mod directory;
#[cfg(feature = "kira")]
mod downmix;
mod gltf;
mod model;
mod noise;
mod part;
pub(crate) mod path;
#[cfg(feature = "kira")]
mod samples;
mod shape;
mod source;
mod texture;
#[cfg(feature = "kira")]
mod wav;

pub use clip::Clip;
pub use directory::Directory;
pub(crate) use directory::FileSystem;
pub use model::{Model, Vertex};
pub(crate) use noise::noise;
pub use part::{AlphaMode, Part, PartVertex, TextureMap, Wrap};
pub(crate) use shape::solid;
pub use source::{AssetSource, Memory, WithoutMedia};
pub use texture::Texture;

/// Runs `work`, and returns `None` if it panics. A crafted file might make another crate's decoder
/// do that.
pub(crate) fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}

/// A verdict on a file, with the reason that its decoder gave. That may quote the file, so it is
/// kept to one short line.
fn refusal(verdict: &str, reason: impl std::fmt::Display) -> String {
    let reason = reason.to_string().replace(char::is_control, " ");
    let reason: String = reason.trim().chars().take(200).collect();
    format!("{verdict} ({})", reason.trim_end_matches('.'))
}

/// A hash of an asset's contents, so that equal assets share an upload and an edited one gets a new
/// one.
#[allow(
    clippy::disallowed_methods,
    reason = "ids are compared only within one process"
)]
pub(crate) fn content_id(parts: &[&[u8]]) -> u64 {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}
