//! Gathers what is to be drawn into batches.

mod interleave;
mod lights;
mod mesh_sprites;
mod order;

use std::ops::Range;

use super::pool::{Pool, QuadPools};
use super::ribbons::{RibbonBuffers, RibbonRanges};
use super::sort::Sorter;
use super::sprites::{SpriteWriter, WrittenQuads};
use super::{
    Batch, BodyInstances, Bounds, Camera, DrawMoment, Geometry, Lights, Material, MaterialState,
    MeshInstance, MeshSprites, Meshes, PointLight, Ribbons, SpriteInstance, SpriteShape,
    SpriteView, Sprites,
};
use crate::assets::Model;
use crate::defs::Blend;
use crate::math::Aabb;
use crate::program::{Appearance, Names, Program, QuadStyle, SpriteSystem, SystemId};
use crate::sim::SimState;
use crate::sim::particles::Trails;
use crate::workers::Workers;
use interleave::Interleaver;
use order::DrawOrder;

/// The buffers that batches point into. They are kept between frames, and left out of clones.
#[derive(Debug, Default)]
pub(crate) struct Canvas {
    /// How long before the end of the last step the moment that is drawn is, as a share of a step.
    pub lag: f32,
    entries: Vec<BatchEntry>,
    quads: Pool<SpriteInstance>,
    shapes: Pool<SpriteShape>,
    states: Pool<MaterialState>,
    lights: Vec<PointLight>,
    meshes: Vec<MeshInstance>,
    ribbons: RibbonBuffers,
    sorter: Sorter,
    spare_meshes: Vec<MeshInstance>,
    ages: Vec<f32>,
    sprite_writer: SpriteWriter,
    interleaver: Interleaver,
}

#[derive(Clone, Debug)]
struct BatchEntry {
    order: DrawOrder,
    system: SystemId,
    bounds: Aabb,
    ranges: BatchRanges,
}

/// Where in the buffers a batch is.
#[derive(Clone, Debug)]
enum BatchRanges {
    Lights(Range<usize>),
    MeshSprites {
        instances: Range<usize>,
        states: Range<usize>,
        model: Model,
    },
    Meshes(Range<usize>, Model),
    Quads {
        instances: Range<usize>,
        shapes: Range<usize>,
        states: Range<usize>,
    },
    Ribbons(RibbonRanges, RibbonKind),
}

#[derive(Clone, Copy, Debug)]
enum RibbonKind {
    Trails,
    Beams,
}

impl Clone for Canvas {
    fn clone(&self) -> Self {
        Self {
            lag: self.lag,
            ..Self::default()
        }
    }
}

impl Canvas {
    /// Writes the instances of all that there is to see, in place of the last frame's.
    pub fn fill(
        &mut self,
        program: &Program,
        state: &SimState,
        camera: &Camera,
        workers: &Workers,
    ) {
        self.entries.clear();
        self.meshes.clear();
        self.ribbons.clear();
        self.quads.used = 0;
        self.shapes.used = 0;
        self.states.used = 0;
        self.lights.clear();
        self.sprite_writer
            .begin_frame(&state.decoration.play_ranges, camera, &state.clock);
        let SimState {
            clock,
            gameplay,
            decoration,
            ..
        } = state;
        let moment = DrawMoment {
            lag: self.lag * clock.dt,
            clock,
            anchors: &gameplay.plays.anchors,
        };
        for system in gameplay.bodies.active.iter() {
            let bodies = BodyInstances {
                store: &gameplay.bodies.stores[system],
                body: &program.bodies[system],
                moment,
            };
            if bodies.store.counts.alive > 0 {
                self.add_bodies(SystemId::Body(system), bodies, camera);
            }
        }
        for system in decoration.active_body_trails.iter() {
            self.add_trails(
                SystemId::Body(system),
                program,
                &decoration.body_trails[system],
                moment,
                camera,
            );
        }
        for system in decoration.active_sprites.iter() {
            let store = &decoration.sprites[system];
            let sprite = &program.sprites[system];
            let id = SystemId::Sprite(system);
            let sprites = SpriteView {
                store,
                sprite,
                moment,
            };
            if let Some(light) = &sprite.system.light {
                self.add_lights(id, light, sprites.iter(), camera);
            }
            if let Some(def) = &sprite.beam {
                let beams = self
                    .ribbons
                    .add_beams(&decoration.beams[system], def, sprites, camera);
                self.entries
                    .extend(beams.map(|(ranges, bounds)| BatchEntry {
                        order: DrawOrder::flat(sprite.quad.order, sprite.quad.blend, true),
                        system: id,
                        bounds,
                        ranges: BatchRanges::Ribbons(ranges, RibbonKind::Beams),
                    }));
            } else if store.len() > 0 {
                self.add_sprites(id, sprites, camera, workers);
            }
            self.add_trails(
                SystemId::Sprite(system),
                program,
                &store.trails,
                moment,
                camera,
            );
        }
        self.entries
            .sort_unstable_by_key(|entry| (entry.order, entry.system));
        if let Some(max_batches) = camera.max_batches {
            self.interleave(camera, max_batches);
        }
    }

    pub fn batches<'a>(
        &'a self,
        program: &'a Program,
        names: &'a Names,
    ) -> impl ExactSizeIterator<Item = Batch<'a>> + Clone {
        self.entries.iter().map(|entry| Batch {
            name: names.text(program.system(entry.system).name),
            bounds: Bounds {
                min: entry.bounds.min.into(),
                max: entry.bounds.max.into(),
            },
            geometry: self.geometry(entry, program),
        })
    }

    fn geometry<'a>(&'a self, entry: &'a BatchEntry, program: &'a Program) -> Geometry<'a> {
        match &entry.ranges {
            BatchRanges::Lights(range) => Geometry::Lights(Lights {
                instances: &self.lights[range.clone()],
            }),
            BatchRanges::MeshSprites {
                instances,
                states,
                model,
            } => {
                let Some(style) = program.quad_style(entry.system) else {
                    unreachable!("mesh sprites are made from a style")
                };
                Geometry::MeshSprites(MeshSprites {
                    instances: &self.meshes[instances.clone()],
                    model,
                    texture: style.texture.as_ref(),
                    blend: style.blend,
                    soft: style.soft,
                    material: &style.material,
                    states: &self.states.all[states.clone()],
                })
            }
            BatchRanges::Meshes(range, model) => Geometry::Meshes(Meshes {
                instances: &self.meshes[range.clone()],
                model,
            }),
            BatchRanges::Quads {
                instances,
                shapes,
                states,
            } => {
                let Some(quad) = program.quad_style(entry.system) else {
                    unreachable!("quads are made from a style")
                };
                Geometry::Sprites(Sprites {
                    instances: &self.quads.all[instances.clone()],
                    shapes: &self.shapes.all[shapes.clone()],
                    texture: quad.texture.as_ref(),
                    frames: [quad.flipbook.columns, quad.flipbook.rows],
                    blend: quad.blend,
                    facing: quad.facing,
                    up: quad.up,
                    soft: quad.soft,
                    pivot: quad.pivot,
                    material: &quad.material,
                    states: &self.states.all[states.clone()],
                })
            }
            BatchRanges::Ribbons(ranges, RibbonKind::Beams) => {
                let Some(quad) = program.quad_style(entry.system) else {
                    unreachable!("beams are made from a style")
                };
                Geometry::Ribbons(Ribbons {
                    vertices: &self.ribbons.vertices[ranges.vertices.clone()],
                    indices: &self.ribbons.indices[ranges.indices.clone()],
                    texture: quad.texture.as_ref(),
                    blend: quad.blend,
                    soft: quad.soft,
                    material: &quad.material,
                    states: &self.ribbons.states[ranges.states.clone()],
                })
            }
            BatchRanges::Ribbons(ranges, RibbonKind::Trails) => {
                let style = program.system(entry.system).trail.as_ref();
                Geometry::Ribbons(Ribbons {
                    vertices: &self.ribbons.vertices[ranges.vertices.clone()],
                    indices: &self.ribbons.indices[ranges.indices.clone()],
                    texture: style.and_then(|style| style.texture.as_ref()),
                    blend: style.map_or(Blend::Alpha, |style| style.blend),
                    soft: 0.0,
                    material: style.map_or(Material::PLAIN, |style| &style.material),
                    states: &self.ribbons.states[ranges.states.clone()],
                })
            }
        }
    }

    fn add_sprites(
        &mut self,
        system: SystemId,
        sprites: SpriteView<'_>,
        camera: &Camera,
        workers: &Workers,
    ) {
        let quad = &sprites.sprite.quad;
        if let Some(model) = &quad.model {
            return self.add_mesh_sprites(system, quad, model, sprites.iter(), camera);
        }
        let pools = QuadPools {
            instances: &mut self.quads,
            shapes: &mut self.shapes,
            states: &mut self.states,
        };
        if let Some(quads) = self.sprite_writer.write(sprites, camera, workers, pools) {
            self.add_quads(system, quads, quad);
        }
    }

    fn add_bodies(&mut self, system: SystemId, bodies: BodyInstances<'_>, camera: &Camera) {
        let each = || bodies.store.living().map(|slot| bodies.drawn(slot));
        let sprite = bodies.sprite();
        let own_light = bodies.body.system.light.as_ref();
        if let Some(light) = own_light.or(sprite.and_then(|sprite| sprite.system.light.as_ref())) {
            self.add_lights(system, light, each(), camera);
        }
        match &bodies.body.appearance {
            Appearance::Model(model) => self.add_meshes(system, bodies, model, camera),
            Appearance::Sprite(sprite) => match &sprite.quad.model {
                Some(model) => self.add_mesh_sprites(system, &sprite.quad, model, each(), camera),
                None => self.add_body_quads(system, bodies, sprite, camera),
            },
            Appearance::Nothing => {}
        }
    }

    fn add_body_quads(
        &mut self,
        system: SystemId,
        bodies: BodyInstances<'_>,
        sprite: &SpriteSystem,
        camera: &Camera,
    ) {
        let style = &sprite.quad;
        let count = bodies.store.counts.alive as usize;
        let instances = self.quads.take(count);
        let shapes = self.shapes.take(count);
        let states = self
            .states
            .take(count * usize::from(style.material.has_states()));
        let quads = &mut self.quads.all[instances.clone()];
        let quad_shapes = &mut self.shapes.all[shapes.clone()];
        let quad_states = &mut self.states.all[states.clone()];
        let mut bounds = Aabb::EMPTY;
        for ((instance, shape), slot) in quads
            .iter_mut()
            .zip(&mut *quad_shapes)
            .zip(bodies.store.living())
        {
            (*instance, *shape) = bodies.quad(slot, sprite);
            bounds = bounds.union(instance.bounds(shape, style.pivot));
        }
        if !camera.may_see(&bounds) {
            return;
        }
        for (state, slot) in quad_states.iter_mut().zip(bodies.store.living()) {
            *state = bodies.drawn(slot).state(&style.material);
        }
        if style.blend == Blend::Alpha {
            bodies.write_ages(&mut self.ages);
            let positions = quads.iter().map(|quad| quad.position);
            self.sorter
                .sort(positions, camera, |index| self.ages[index]);
            self.sorter.arrange(quads, &mut self.quads.spare);
            self.sorter.arrange(quad_shapes, &mut self.shapes.spare);
            self.sorter.arrange(quad_states, &mut self.states.spare);
        }
        self.add_quads(
            system,
            WrittenQuads {
                instances,
                shapes,
                states,
                bounds,
            },
            style,
        );
    }

    fn add_quads(&mut self, system: SystemId, quads: WrittenQuads, style: &QuadStyle) {
        self.entries.push(BatchEntry {
            order: DrawOrder::flat(style.order, style.blend, true),
            system,
            bounds: quads.bounds,
            ranges: BatchRanges::Quads {
                instances: quads.instances,
                shapes: quads.shapes,
                states: quads.states,
            },
        });
    }

    fn add_meshes(
        &mut self,
        system: SystemId,
        bodies: BodyInstances<'_>,
        model: &Model,
        camera: &Camera,
    ) {
        let first = self.meshes.len();
        self.meshes
            .extend(bodies.store.living().map(|slot| bodies.mesh(slot)));
        let bounds_of =
            |mesh: &MeshInstance| Aabb::around(mesh.position, model.radius() * mesh.scale.abs());
        let bounds = self.meshes[first..]
            .iter()
            .map(bounds_of)
            .fold(Aabb::EMPTY, Aabb::union);
        let is_blended =
            model.is_translucent() || self.meshes[first..].iter().any(|mesh| mesh.color[3] < 1.0);
        if is_blended {
            bodies.write_ages(&mut self.ages);
            let meshes = &mut self.meshes[first..];
            self.sorter
                .sort(meshes.iter().map(|mesh| mesh.position), camera, |index| {
                    self.ages[index]
                });
            self.sorter.arrange(meshes, &mut self.spare_meshes);
        }
        let order = if is_blended {
            DrawOrder::BlendedMeshes
        } else {
            DrawOrder::OpaqueMeshes
        };
        let ranges = BatchRanges::Meshes(first..self.meshes.len(), model.clone());
        self.entries.push(BatchEntry {
            order,
            system,
            bounds,
            ranges,
        });
    }

    fn add_trails(
        &mut self,
        system: SystemId,
        program: &Program,
        trails: &Trails,
        moment: DrawMoment<'_>,
        camera: &Camera,
    ) {
        let Some(style) = &program.system(system).trail else {
            return;
        };
        if let Some((ranges, bounds)) = self.ribbons.add_trails(trails, style, moment, camera) {
            let own_order = program.quad_style(system).map_or(0, |quad| quad.order);
            let order = DrawOrder::flat(own_order, style.blend, false);
            let ranges = BatchRanges::Ribbons(ranges, RibbonKind::Trails);
            self.entries.push(BatchEntry {
                order,
                system,
                bounds,
                ranges,
            });
        }
    }
}
