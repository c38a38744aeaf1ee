//! What the host tells the renderer about its pass and its camera.

use bytemuck::{Pod, Zeroable};
use glam::{BVec3, Mat4, Vec3, Vec4};
use wgpu::{TextureFormat, TextureView};

use super::bindings;
use super::lamps::{self, Lamp, MAX_LAMPS};
use crate::draw::{Bounds, PointLight};
use crate::math::upright;

/// The attachments of the pass that a [`Renderer`](super::Renderer) draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub(super) color: TextureFormat,
    pub(super) depth: Option<TextureFormat>,
    pub(super) samples: u32,
    pub(super) reversed_depth: bool,
    /// Each blended fragment adds 1 to red, in place of its colour.
    pub(crate) counts_overdraw: bool,
}

impl Target {
    /// One colour attachment, with no depth and no multisampling.
    ///
    /// Float and `Srgb` formats get linear light. `Rgba8Unorm`, `Bgra8Unorm` and `Rgb10a2Unorm` get
    /// sRGB values.
    pub fn new(color: TextureFormat) -> Self {
        Self {
            color,
            depth: None,
            samples: 1,
            reversed_depth: false,
            counts_overdraw: false,
        }
    }

    /// The pass has a depth attachment of this format. Without one, nothing hides anything drawn
    /// after it.
    pub fn with_depth(self, format: TextureFormat) -> Self {
        Self {
            depth: Some(format),
            ..self
        }
    }

    /// The attachments have this many samples a pixel. Default 1.
    pub fn with_samples(self, samples: u32) -> Self {
        Self {
            samples: samples.max(1),
            ..self
        }
    }

    /// Depth is 1 at the near plane and 0 far away. Default: the other way round.
    pub fn with_reversed_depth(self) -> Self {
        Self {
            reversed_depth: true,
            ..self
        }
    }

    /// The WGSL constants that tell a shader what it draws into.
    pub(crate) fn constants(self) -> String {
        let holds_srgb_values = matches!(
            self.color,
            TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm | TextureFormat::Rgb10a2Unorm
        );
        let overdraw = self.counts_overdraw;
        format!("const SRGB = {holds_srgb_values}; const OVERDRAW = {overdraw};")
    }

    pub(super) fn depth_test(self, writes: bool) -> Option<wgpu::DepthStencilState> {
        let nearer = match self.reversed_depth {
            true => wgpu::CompareFunction::GreaterEqual,
            false => wgpu::CompareFunction::LessEqual,
        };
        self.depth
            .map(|format| bindings::depth_test(format, nearer, writes))
    }
}

/// The camera and the light for one frame.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    view: Mat4,
    projection: Mat4,
    size: [u32; 2],
    up: Vec3,
    /// `None` for high up, wherever that is.
    toward_sun: Option<Vec3>,
    sunlight: Vec3,
    ambient: Vec3,
    pub(super) scene_depth: Option<&'a TextureView>,
    pub(super) scene_color: Option<&'a TextureView>,
}

/// This must match `FrameUniform` in `frame.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FrameUniform {
    view: Mat4,
    projection: Mat4,
    inverse_projection: Mat4,
    eye_and_pixel: Vec4,
    toward_sun: Vec4,
    up: Vec4,
    sunlight: Vec4,
    ambient: Vec3,
    lamp_count: u32,
    lamps: [Lamp; MAX_LAMPS],
}

impl<'a> View<'a> {
    /// `view` takes the world to a right-handed camera that looks along -Z. `projection`,
    /// perspective or orthographic, takes that to wgpu's clip space. `size` is the viewport's width
    /// and height in pixels.
    pub fn new(view: Mat4, projection: Mat4, size: [u32; 2]) -> Self {
        let sunlight = Vec3::new(0.8, 0.76, 0.7);
        let ambient = Vec3::new(0.25, 0.28, 0.34);
        Self {
            view,
            projection,
            size,
            up: Vec3::Y,
            toward_sun: None,
            sunlight,
            ambient,
            scene_depth: None,
            scene_color: None,
        }
    }

    /// Lights meshes and `lit` materials from the direction `toward_sun`, with linear colours.
    /// Default: daylight from high up.
    pub fn with_light(self, toward_sun: Vec3, sunlight: Vec3, ambient: Vec3) -> Self {
        Self {
            toward_sun: Some(toward_sun.normalize_or(Vec3::Y)),
            sunlight,
            ambient,
            ..self
        }
    }

    /// Which way the sky is, which most ambient light and the default sun come from. Give it your
    /// [`Settings::up`](crate::Settings::up). Default: +Y.
    pub fn with_up(self, up: Vec3) -> Self {
        Self {
            up: up.normalize_or(Vec3::Y),
            ..self
        }
    }

    /// The depth of what is already drawn, which sprites with `soft` fade into. Default: none, so
    /// edges are hard.
    ///
    /// It is a depth-only view, as large as the target, of a texture with `TEXTURE_BINDING`;
    /// multisampled or not. It may be the pass's own depth attachment if that pass only reads it:
    /// see [`Renderer::draw_transparent`](super::Renderer::draw_transparent).
    pub fn with_scene_depth(self, depth: &'a TextureView) -> Self {
        Self {
            scene_depth: Some(depth),
            ..self
        }
    }

    /// A copy of the picture, which `Distort` bends. Default: none, so distortions are not drawn.
    ///
    /// It is as large as the target and in its format, is not multisampled, and has
    /// `TEXTURE_BINDING`. It is read when the transparent batches are drawn, and must by then hold
    /// all that is opaque: see [`Renderer::layers`](super::Renderer::layers).
    pub fn with_scene_color(self, color: &'a TextureView) -> Self {
        Self {
            scene_color: Some(color),
            ..self
        }
    }

    /// `lights` are left in another order.
    pub(crate) fn uniform(&self, lights: &mut [PointLight]) -> FrameUniform {
        let eye = self.view.inverse().w_axis;
        let merged = lamps::merge(lights, eye.truncate());
        let mut lamps = [Lamp::zeroed(); MAX_LAMPS];
        lamps[..merged.len()].copy_from_slice(&merged);
        let pixel = 2.0 / (self.projection.y_axis.y.abs() * self.size[1].max(1) as f32);
        let high_up = || upright(self.up) * Vec3::new(0.4, 0.8, 0.45).normalize();
        FrameUniform {
            view: self.view,
            projection: self.projection,
            inverse_projection: self.projection.inverse(),
            eye_and_pixel: eye.with_w(pixel),
            toward_sun: self.toward_sun.unwrap_or_else(high_up).extend(0.0),
            up: self.up.extend(0.0),
            sunlight: self.sunlight.extend(0.0),
            ambient: self.ambient,
            lamp_count: merged.len() as u32,
            lamps,
        }
    }

    /// A test that is false for a box that lies wholly outside one side of the view.
    pub(super) fn visibility(&self) -> impl Fn(Bounds) -> bool + use<> {
        let clip = self.projection * self.view;
        let sides =
            [-clip.row(0), clip.row(0), -clip.row(1), clip.row(1)].map(|side| clip.row(3) + side);
        move |bounds| {
            !sides.into_iter().any(|plane| {
                let upper: BVec3 = plane.truncate().cmpgt(Vec3::ZERO);
                plane.dot(Vec3::select(upper, bounds.max, bounds.min).extend(1.0)) < 0.0
            })
        }
    }
}
