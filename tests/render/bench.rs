//! A host with a pass of its own, which draws an effect and reads the pixels back.
//!
//! Its camera is at z = 10 and looks along -Z. It shows x and y from -4 to 4 m, at 8 pixels a
//! metre.

use std::io::Cursor;

use flak::glam::camera::rh::proj::directx;
use flak::glam::{Mat4, Quat, Vec3};
use flak::render::wgpu::{self, LoadOp, StoreOp, TextureFormat, TextureUsages};
use flak::render::{Renderer, Target, View};
use flak::{Engine, Library, Settings, Site, assets::Memory, draw::Camera};
use serde_json::{Value, json};

const SIDE: u32 = 64;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const LEVELS: [u8; 4] = [0, 51, 153, 255];
/// The position and the texture coordinates of each corner.
const SQUARE: [[f32; 5]; 4] = [
    [-1.0, -1.0, 0.0, 0.0, 1.0],
    [1.0, -1.0, 0.0, 1.0, 1.0],
    [-1.0, 1.0, 0.0, 0.0, 0.0],
    [1.0, 1.0, 0.0, 1.0, 0.0],
];
pub const BLACK: [f32; 3] = [0.0; 3];
pub const RED: [f32; 3] = [1.0, 0.0, 0.0];
pub const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
pub const BLUE: [f32; 3] = [0.0, 0.0, 1.0];
pub const WHITE: [f32; 3] = [1.0; 3];

pub struct Bench {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Option<Renderer>,
    pub format: TextureFormat,
    pub samples: u32,
    /// With this the camera has perspective, and the scale above holds at z = 0.
    pub reversed_depth: bool,
    /// The z of a black wall of the host's.
    pub wall: f32,
    pub toward_sun: Vec3,
    /// With this the camera asks for batches in order of depth.
    pub interleaves: bool,
    /// Whether it lends the renderer a copy of its picture.
    pub lends_color: bool,
    /// Turns the camera about the origin.
    pub orbit: Quat,
}

/// Linear red, green and blue.
#[derive(PartialEq)]
pub struct Picture(Vec<[f32; 3]>);

impl Picture {
    /// The pixel whose top left corner is at this point.
    pub fn at(&self, x: f32, y: f32) -> [f32; 3] {
        self.0[((4.0 - y) * 8.0) as usize * SIDE as usize + ((x + 4.0) * 8.0) as usize]
    }

    #[track_caller]
    pub fn expect(&self, x: f32, y: f32, color: [f32; 3]) {
        let found = self.at(x, y);
        assert!(
            Vec3::from(found).abs_diff_eq(color.into(), 0.03),
            "at ({x}, {y}): {found:?}, not {color:?}"
        );
    }

    /// Expects these colours at the top left, top right, bottom left and bottom right of a square
    /// about the origin.
    #[track_caller]
    pub fn expect_corners(&self, half_side: f32, colors: [[f32; 3]; 4]) {
        for ([x, y], color) in [[-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
            .into_iter()
            .zip(colors)
        {
            self.expect(x * half_side, y * half_side, color);
        }
    }

    pub fn upside_down(&self) -> Self {
        Self(self.0.rchunks(SIDE as usize).flatten().copied().collect())
    }

    /// The square metres that it would take to hold all of its red.
    pub fn red_area(&self) -> f32 {
        self.0.iter().map(|pixel| pixel[0]).sum::<f32>() / 64.0
    }
}

/// Runs the effect "show" for `steps`. The files that it may use are:
///
/// - `white.png`, which is plain;
/// - `quarters.png`, which is red, green, blue and white;
/// - `greys.png`, whose quarters have a red of 0, 0.2, 0.6 and 1;
/// - `window.png`, which is black, and whose quarters have an alpha of 0, 0.2, 0.6 and 1;
/// - `square.gltf`, a square of 2 m that faces +Z and has `quarters.png` on it;
/// - `roof.gltf`, a red square of 2 m at z = 1 and then a green one at z = -1.
pub fn engine(definitions: &str, actions: &str, steps: u32) -> Engine {
    let png = |paint: fn(u32, u32) -> [u8; 4]| {
        let mut bytes = Cursor::new(Vec::new());
        let image = image::RgbaImage::from_fn(32, 32, |x, y| image::Rgba(paint(x / 16, y / 16)));
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    let quarters = png(|x, y| {
        [
            [255, 0, 0, 255],
            [0, 255, 0, 255],
            [0, 0, 255, 255],
            [255; 4],
        ][(2 * y + x) as usize]
    });
    let text = format!(r#"({definitions}, effects: {{"show": [{actions}]}})"#);
    let files = Memory::new()
        .with("white.png", png(|_, _| [255; 4]))
        .with("quarters.png", quarters)
        .with(
            "greys.png",
            png(|x, y| [LEVELS[(2 * y + x) as usize], 90, 90, 255]),
        )
        .with(
            "window.png",
            png(|x, y| [0, 0, 0, LEVELS[(2 * y + x) as usize]]),
        )
        .with(
            "square.gltf",
            squares(&[(0.0, json!({"baseColorTexture": {"index": 0}}))]),
        )
        .with(
            "roof.gltf",
            squares(&[
                (1.0, json!({"baseColorFactor": [1, 0, 0, 1]})),
                (-1.0, json!({"baseColorFactor": [0, 1, 0, 1]})),
            ]),
        )
        .with("square.bin", bytemuck::cast_slice(SQUARE.as_flattened()))
        .with("a.ron", text);
    let library = Library::from_source(&files, "a.ron").unwrap_or_else(|error| panic!("{error}"));
    let mut engine = Engine::new(library, Settings::default()).unwrap();
    engine.play("show", Site::at(Vec3::ZERO)).unwrap();
    (0..steps).for_each(|_| engine.step());
    engine
}

/// A glTF file with a square at each of these z, of each of these materials.
fn squares(squares: &[(f32, Value)]) -> String {
    let each = |make: &dyn Fn(usize, &(f32, Value)) -> Value| {
        Value::from_iter(
            squares
                .iter()
                .enumerate()
                .map(|(index, square)| make(index, square)),
        )
    };
    let attributes = json!({"POSITION": 0, "TEXCOORD_0": 1});
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": each(&|index, _| json!(index))}],
        "nodes": each(&|index, (z, _)| json!({"mesh": index, "translation": [0, 0, z]})),
        "meshes": each(&|index, _| json!({"primitives": [{"attributes": attributes, "mode": 5, "material": index}]})),
        "materials": each(&|_, (_, material)| json!({"pbrMetallicRoughness": material})),
        "buffers": [{"uri": "square.bin", "byteLength": 80}],
        "bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 20}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2"},
        ],
        "images": [{"uri": "quarters.png"}],
        "textures": [{"source": 0}],
    })
    .to_string()
}

/// One sprite at the origin.
pub fn sprite(fields: &str, spawn: &str, steps: u32) -> Engine {
    engine(
        &format!(r#"sprites: {{"s": ({fields})}}"#),
        &format!(r#"Spawn(system: "s", {spawn})"#),
        steps,
    )
}

impl Bench {
    /// `None` if the test must be skipped.
    pub fn new() -> Option<Self> {
        Self::limited(wgpu::Limits::downlevel_webgl2_defaults())
    }

    pub fn limited(required_limits: wgpu::Limits) -> Option<Self> {
        // Some Vulkan loaders crash when two threads start them at once.
        static ADAPTER: std::sync::LazyLock<Option<wgpu::Adapter>> =
            std::sync::LazyLock::new(|| {
                let instance = wgpu::Instance::new(
                    wgpu::InstanceDescriptor::new_without_display_handle_from_env(),
                );
                pollster::block_on(instance.request_adapter(&Default::default())).ok()
            });
        let Some(adapter) = &*ADAPTER else {
            crate::skip("there is no GPU adapter");
            return None;
        };
        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        let format = TextureFormat::Rgba8UnormSrgb;
        Some(Self {
            device,
            queue,
            renderer: None,
            format,
            samples: 1,
            reversed_depth: false,
            wall: -9.0,
            toward_sun: Vec3::Z,
            interleaves: false,
            lends_color: true,
            orbit: Quat::IDENTITY,
        })
    }

    pub fn adapter_info(&self) -> wgpu::AdapterInfo {
        self.device.adapter_info()
    }

    /// OpenGL can neither sample the depth that a pass tests against, nor any that is multisampled.
    pub fn is_opengl(&self) -> bool {
        self.adapter_info().backend == wgpu::Backend::Gl
    }

    pub fn draw(&mut self, engine: &mut Engine) -> Picture {
        let target = Target::new(self.format)
            .with_depth(DEPTH)
            .with_samples(self.samples);
        let (target, projection) = match self.reversed_depth {
            true => (
                target.with_reversed_depth(),
                directx::perspective_infinite_reverse(2.0 * 0.4f32.atan(), 1.0, 0.1),
            ),
            false => (
                target,
                directx::orthographic(-4.0, 4.0, -4.0, 4.0, 0.0, 20.0),
            ),
        };
        let read = self.texture(self.format, 1, TextureUsages::COPY_SRC);
        let many = (self.samples > 1)
            .then(|| self.texture(self.format, self.samples, TextureUsages::empty()));
        let behind = self.texture(
            self.format,
            1,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        );
        let [depth, depth_copy] =
            [(); 2].map(|()| self.texture(DEPTH, self.samples, TextureUsages::TEXTURE_BINDING));
        let shares_depth = !self.is_opengl();
        let view = View::new(
            Mat4::from_translation(Vec3::Z * -10.0) * Mat4::from_quat(self.orbit.inverse()),
            projection,
            [SIDE; 2],
        );
        let mut view = view
            .with_scene_depth(if shares_depth { &depth } else { &depth_copy })
            .with_light(self.toward_sun, Vec3::splat(0.5), Vec3::ZERO);
        if self.lends_color {
            view = view.with_scene_color(&behind);
        }
        let mut camera = Camera::new(self.orbit * Vec3::Z * 10.0, self.orbit * Vec3::NEG_Z);
        if self.interleaves {
            camera = camera.interleaved(64);
        }
        let renderer = self
            .renderer
            .get_or_insert_with(|| Renderer::new(&self.device, &self.queue, target));
        renderer.prepare(&view, engine.draw(&camera));

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let wall = LoadOp::Clear(projection.project_point3(Vec3::Z * (self.wall - 10.0)).z);
        let begin = |encoder: &mut wgpu::CommandEncoder, load, depth, depth_load: Option<_>| {
            let store = StoreOp::Store;
            encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                        view: many.as_ref().unwrap_or(&read),
                        resolve_target: many.as_ref().map(|_| &read),
                        depth_slice: None,
                        ops: wgpu::Operations { load, store },
                    })],
                    depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                        view: depth,
                        depth_ops: depth_load.map(|load| wgpu::Operations { load, store }),
                        stencil_ops: None,
                    }),
                    ..Default::default()
                })
                .forget_lifetime()
        };
        let black = LoadOp::Clear(wgpu::Color::BLACK);
        for depth in [&depth_copy, &depth] {
            renderer.draw_opaque(&mut begin(&mut encoder, black, depth, Some(wall)));
        }
        let kept = (!shares_depth).then_some(LoadOp::Load);
        for layer in renderer.layers() {
            if layer.distorts() {
                let [from, to] = [&read, &behind].map(wgpu::TextureView::texture);
                encoder.copy_texture_to_texture(
                    from.as_image_copy(),
                    to.as_image_copy(),
                    to.size(),
                );
            }
            layer.draw(&mut begin(&mut encoder, LoadOp::Load, &depth, kept));
        }
        self.read(encoder, read.texture())
    }

    fn texture(
        &self,
        format: TextureFormat,
        sample_count: u32,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        let size = wgpu::Extent3d {
            width: SIDE,
            height: SIDE,
            depth_or_array_layers: 1,
        };
        let usage = usage | TextureUsages::RENDER_ATTACHMENT;
        let dimension = wgpu::TextureDimension::D2;
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count,
            dimension,
            format,
            usage,
            view_formats: &[],
        };
        self.device
            .create_texture(&descriptor)
            .create_view(&Default::default())
    }

    fn read(&self, mut encoder: wgpu::CommandEncoder, texture: &wgpu::Texture) -> Picture {
        let size = u64::from(SIDE * SIDE * 4);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(SIDE * 4),
            ..Default::default()
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.queue.submit([encoder.finish()]);
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .unwrap();
        let order = if self.format == TextureFormat::Bgra8Unorm {
            [2, 1, 0]
        } else {
            [0, 1, 2]
        };
        let linear = |byte: u8| match f32::from(byte) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        };
        Picture(
            buffer
                .get_mapped_range(..)
                .unwrap()
                .chunks(4)
                .map(|pixel| order.map(|part| linear(pixel[part])))
                .collect(),
        )
    }
}
