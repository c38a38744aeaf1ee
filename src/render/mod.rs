//! Draws [`draw::Batch`](crate::draw::Batch)es with wgpu, into your own render pass.
//!
//! ```no_run
//! use flak::{draw::Camera, glam::Mat4, render::{Renderer, Target, View, wgpu}};
//!
//! # fn frame(device: &wgpu::Device, queue: &wgpu::Queue, pass: &mut wgpu::RenderPass, fx: &mut flak::Engine,
//! #          camera: Camera, view: Mat4, projection: Mat4) {
//! // Once:
//! let target = Target::new(wgpu::TextureFormat::Bgra8UnormSrgb).with_depth(wgpu::TextureFormat::Depth32Float);
//! let mut renderer = Renderer::new(device, queue, target);
//!
//! // Each frame:
//! renderer.prepare(&View::new(view, projection, [1280, 720]), fx.draw(&camera));
//! renderer.draw(pass);
//! # }
//! ```

mod bindings;
mod cache;
mod materials;
mod mipmaps;
mod options;
mod pipelines;
mod renderer;
mod stream;
#[cfg(any(feature = "cli", feature = "viewer"))]
pub(crate) mod studio;

pub use options::{Target, View};
pub use renderer::Renderer;
// Only so that the `flak` command can reach it. It is no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use studio::Offscreen;
pub use wgpu;
