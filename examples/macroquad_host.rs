//! Another renderer: macroquad draws the batches, with no help from flak's `wgpu` feature.
//!
//! `cargo run --no-default-features --example macroquad_host`. With `-- --check` it tests a frame's
//! pixels and exits.

use std::collections::HashMap;

use flak::draw::{Camera as Eye, Geometry, Sprites};
use flak::{
    Engine, Library, Settings, Site, assets, defs::Blend, defs::Facing,
    rapier3d::prelude::ColliderBuilder,
};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

const EFFECTS: &str = r##"(
    sprites: {
        "spark": (lifetime: (0.4, 0.9), size: 0.07, gravity: 1, color: ["#ff9020", "#ff300000"], blend: Additive, facing: Velocity(stretch: 0.04)),
        "ring": (lifetime: 0.6, size: 1.5, grow: [0, 1], color: ["#ff4010", "#ff401000"], facing: Fixed),
    },
    bodies: {"cube": (shape: Box(size: (0.3, 0.3, 0.3)), color: "#30d040", spin: 300, lifetime: 2.5,
        trail: (seconds: 0.5, width: [0.15, 0], color: ["#2050ff", "#2050ff00"]))},
    effects: {"fountain": [Spawn(system: "cube", rate: 15, speed: (7, 9), spread: 15)]},
    rules: [(on: Collide("cube"), then: [Spawn(system: "spark", count: 60, speed: (1, 5), spread: 70), Spawn(system: "ring"), Destroy])],
)"##;

const VERTEX: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
uniform mat4 Projection; varying mediump vec2 uv; varying lowp vec4 color;
void main() { gl_Position = Projection * vec4(position, 1); color = color0 / 255.0; uv = texcoord; }";
const FRAGMENT: &str = "#version 100
uniform sampler2D Texture; varying mediump vec2 uv; varying lowp vec4 color;
void main() { gl_FragColor = color * texture2D(Texture, uv); }";

const EYE: Vec3 = vec3(0.0, 3.0, 9.0);
const FOCUS: Vec3 = vec3(0.0, 1.8, 0.0);

#[macroquad::main("flak, drawn by macroquad")]
async fn main() {
    if let Err(error) = run(std::env::args().any(|argument| argument == "--check")).await {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

async fn run(check: bool) -> Result<(), Box<dyn std::error::Error>> {
    let mut fx = Engine::new(Library::from_ron(EFFECTS)?, Settings::default())?;
    fx.physics_mut().insert_collider(
        ColliderBuilder::cuboid(20.0, 0.5, 20.0).translation([0.0, -0.5, 0.0].into()),
        None,
    );
    fx.play(
        "fountain",
        Site::at([0.0, 0.4, 0.0].into()).facing([0.0, 1.0, 0.0].into()),
    )?;
    let mut painter = Painter::new()?;

    for frame in 0.. {
        fx.update(if check { 0.1 } else { get_frame_time() })?;
        clear_background(BLACK);
        set_camera(&Camera3D {
            position: EYE,
            target: FOCUS,
            up: Vec3::Y,
            ..Camera3D::default()
        });
        draw_grid(20, 1.0, DARKGRAY, DARKGRAY);
        // The two crates use different versions of glam, so vectors cross as arrays.
        for batch in fx.draw(&Eye::new(
            EYE.to_array().into(),
            (FOCUS - EYE).to_array().into(),
        )) {
            painter.draw(batch.geometry);
        }
        if check && frame == 25 {
            return check_pixels(&get_screen_data());
        }
        next_frame().await;
    }
    Ok(())
}

/// Sprites are red, meshes green and ribbons blue, so each kind of batch can be found on the
/// screen.
fn check_pixels(screen: &Image) -> Result<(), Box<dyn std::error::Error>> {
    for (channel, kind) in ["sprites", "meshes", "ribbons"].into_iter().enumerate() {
        let is_mostly = |pixel: &&[u8; 4]| {
            (0..3).all(|other| other == channel || pixel[channel] / 2 > pixel[other])
        };
        let pixels = screen.get_image_data().iter().filter(is_mostly).count();
        println!("{kind}: {pixels} pixels");
        if pixels < 300 {
            return Err(format!("the {kind} are missing from the picture").into());
        }
    }
    Ok(())
}

struct Painter {
    alpha: Material,
    additive: Material,
    disc: Texture2D,
    textures: HashMap<u64, Texture2D>,
}

impl Painter {
    fn new() -> Result<Self, macroquad::Error> {
        // miniquad tests depth only when it also writes it, so these are drawn over the meshes.
        let material = |keep| {
            let blend = BlendState::new(
                Equation::Add,
                BlendFactor::Value(BlendValue::SourceAlpha),
                keep,
            );
            let pipeline_params = PipelineParams {
                color_blend: Some(blend),
                ..Default::default()
            };
            load_material(
                ShaderSource::Glsl {
                    vertex: VERTEX,
                    fragment: FRAGMENT,
                },
                MaterialParams {
                    pipeline_params,
                    ..Default::default()
                },
            )
        };
        let opacity = |i: u32| {
            255.0
                * (1.0 - vec2((i % 32) as f32, (i / 32) as f32).distance(Vec2::splat(15.5)) / 15.5)
        };
        let disc: Vec<u8> = (0..32 * 32)
            .flat_map(|i| [255, 255, 255, opacity(i) as u8])
            .collect();
        Ok(Self {
            alpha: material(BlendFactor::OneMinusValue(BlendValue::SourceAlpha))?,
            additive: material(BlendFactor::One)?,
            disc: Texture2D::from_rgba8(32, 32, &disc),
            textures: HashMap::new(),
        })
    }

    /// macroquad has no instancing. It merges small meshes into large draw calls by itself.
    fn draw(&mut self, geometry: Geometry<'_>) {
        let mut mesh = Mesh {
            vertices: Vec::new(),
            indices: Vec::new(),
            texture: None,
        };
        match geometry {
            Geometry::Meshes(meshes) => {
                gl_use_default_material();
                mesh.texture = self.upload(meshes.model.texture());
                mesh.indices = meshes
                    .model
                    .indices()
                    .iter()
                    .map(|&index| index as u16)
                    .collect();
                for copy in meshes.instances {
                    let rotation = Quat::from_array(copy.rotation);
                    mesh.vertices.clear();
                    mesh.vertices
                        .extend(meshes.model.vertices().iter().map(|corner| {
                            let light = 0.6 + 0.4 * (rotation * Vec3::from(corner.normal)).y;
                            let color = Vec4::from(corner.color)
                                * Vec4::from(copy.color)
                                * Vec3::splat(light).extend(1.0);
                            vertex(
                                Vec3::from(copy.position)
                                    + rotation * Vec3::from(corner.position) * copy.scale,
                                corner.uv,
                                color.into(),
                            )
                        }));
                    draw_mesh(&mesh);
                }
            }
            Geometry::Sprites(sprites) => {
                self.blend(sprites.blend);
                mesh.texture = self
                    .upload(sprites.texture)
                    .or_else(|| Some(self.disc.clone()));
                mesh.indices = vec![0, 1, 2, 0, 2, 3];
                for quad in quads(&sprites) {
                    mesh.vertices.splice(.., quad);
                    draw_mesh(&mesh);
                }
            }
            Geometry::Ribbons(ribbons) => {
                self.blend(ribbons.blend);
                mesh.texture = self.upload(ribbons.texture);
                mesh.indices = vec![0, 1, 2];
                for triangle in ribbons.indices.chunks(3) {
                    let corners = triangle
                        .iter()
                        .map(|&index| ribbons.vertices[index as usize]);
                    mesh.vertices.splice(
                        ..,
                        corners
                            .map(|corner| vertex(corner.position.into(), corner.uv, corner.color)),
                    );
                    draw_mesh(&mesh);
                }
            }
            _ => {}
        }
        gl_use_default_material();
    }

    fn blend(&self, blend: Blend) {
        gl_use_material(if blend == Blend::Additive {
            &self.additive
        } else {
            &self.alpha
        });
    }

    fn upload(&mut self, texture: Option<&assets::Texture>) -> Option<Texture2D> {
        let texture = texture?;
        let upload = || {
            Texture2D::from_rgba8(
                texture.width() as u16,
                texture.height() as u16,
                texture.rgba(),
            )
        };
        Some(
            self.textures
                .entry(texture.id())
                .or_insert_with(upload)
                .clone(),
        )
    }
}

/// The corners of each sprite, turned as `SpriteShape::axis` describes.
fn quads(sprites: &Sprites<'_>) -> impl Iterator<Item = [Vertex; 4]> {
    let [columns, rows] = sprites.frames;
    sprites.quads().map(move |(sprite, shape)| {
        let centre = Vec3::from(sprite.position);
        let axis = Vec3::from(shape.axis.map(f32::from)).normalize_or_zero();
        let toward_eye = (EYE - centre).normalize_or_zero();
        let across = |up: Vec3, normal: Vec3| up.cross(normal).try_normalize().unwrap_or(Vec3::X);
        let upright = |normal| {
            (
                across(Vec3::Y, normal),
                normal.cross(across(Vec3::Y, normal)),
            )
        };
        let (right, up) = match sprites.facing {
            Facing::Velocity { .. } => (across(axis, toward_eye), axis),
            Facing::Fixed => upright(axis),
            _ => upright(toward_eye),
        };
        let cell = uvec2(
            u32::from(shape.frame) % columns,
            u32::from(shape.frame) / columns,
        )
        .as_vec2();
        [
            vec2(0.0, 1.0),
            vec2(1.0, 1.0),
            vec2(1.0, 0.0),
            vec2(0.0, 0.0),
        ]
        .map(|uv| {
            let offset = Vec2::from_angle(shape.rotation)
                .rotate(vec2(uv.x - 0.5, 0.5 - uv.y) * vec2(shape.aspect, 1.0) * sprite.size);
            let uv = (cell + uv) / uvec2(columns, rows).as_vec2();
            vertex(
                centre + right * offset.x + up * offset.y,
                uv.into(),
                sprite.rgba(),
            )
        })
    })
}

/// flak's colours are linear, and macroquad's are sRGB.
fn vertex(position: Vec3, uv: [f32; 2], [r, g, b, alpha]: [f32; 4]) -> Vertex {
    let [r, g, b] = [r, g, b].map(|linear| linear.powf(1.0 / 2.2));
    Vertex::new2(position, uv.into(), Color::new(r, g, b, alpha))
}
