//! What the `flak` command and the examples are made of. A game needs none of it.
//!
//! `cli` is not listed here, because it is built as the command's own crate.

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods, reason = "it decides no gameplay")]
pub(crate) mod document;
#[cfg(all(feature = "cli", feature = "viewer"))]
#[allow(clippy::disallowed_methods, reason = "it decides no gameplay")]
pub(crate) mod editor;
pub mod scene;
#[cfg(all(
    feature = "wgpu",
    any(feature = "cli", feature = "viewer", target_arch = "wasm32")
))]
#[allow(clippy::disallowed_methods, reason = "it decides no gameplay")]
pub(crate) mod studio;
#[cfg(feature = "viewer")]
#[allow(clippy::disallowed_methods, reason = "it decides no gameplay")]
pub mod viewer;
