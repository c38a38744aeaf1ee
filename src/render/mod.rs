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

pub(crate) mod bindings;
mod cache;
mod lamps;
mod layer;

mod mipmaps;
pub(crate) mod models;
pub(crate) mod options;
mod particles;
pub(crate) mod pipelines;
mod renderer;
mod stream;
mod textures;

pub use layer::Layer;
pub use options::{Target, View};
pub use renderer::Renderer;
pub use wgpu;
