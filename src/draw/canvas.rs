//! Gathers what is to be drawn into batches.

use std::ops::Range;

use super::pool::{Pool, QuadPools};
use super::ribbons::{RibbonBuffers, RibbonRanges};
use super::sort::Sorter;
use super::sprites::SpriteWriter;
use super::{
    Batch, BodyInstances, Bounds, Camera, DrawMoment, Geometry, Material, MaterialState,
    MeshInstance, Meshes, Ribbons, SpriteInstance, SpriteShape, SpriteView, Sprites,
};
use crate::assets::Model;
use crate::defs::Blend;
use crate::math::Aabb;
use crate::program::{Appearance, Names, Program, QuadStyle, SpriteSystem, SystemId};
use crate::sim::SimState;
use crate::sim::particles::Trails;

use crate::workers::Workers;

/// The buffers that batches point into. They are kept between frames, and left out of clones.
#[derive(Debug, Default)]
pub(crate) struct Canvas {
    /// How long before the end of the last step the moment that is drawn is, as a share of a step.
    pub lag: f32,
    entries: Vec<BatchEntry>,
    quads: Pool<SpriteInstance>,
    shapes: Pool<SpriteShape>,
    quad_states: Pool<MaterialState>,
    meshes: Vec<MeshInstance>,
    ribbons: RibbonBuffers,
    sorter: Sorter,
    spare_meshes: Vec<MeshInstance>,
    ages: Vec<f32>,
    sprite_writer: SpriteWriter,
}

/// Batches are drawn in the order of these, field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum DrawOrder {
    OpaqueMeshes,
    BlendedMeshes,
    /// What covers comes before what adds, and trails come before their particles.
    Flat {
        order: i32,
        is_additive: bool,
        is_quads: bool,
    },
}

#[derive(Debug)]
struct BatchEntry {
    order: DrawOrder,
    system: SystemId,
    bounds: Aabb,
    ranges: BatchRanges,
}

/// Where in the buffers a batch is.
#[derive(Debug)]
enum BatchRanges {
    Meshes(Range<usize>, Model),
    Quads {
        instances: Range<usize>,
        shapes: Range<usize>,
        states: Range<usize>,
    },
    Trails(RibbonRanges),
    Beams(RibbonRanges),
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
        self.quad_states.used = 0;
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
            match &bodies.body.appearance {
                _ if bodies.store.counts.alive == 0 => {}
                Appearance::Model(model) => {
                    self.add_meshes(SystemId::Body(system), bodies, model, camera)
                }
                Appearance::Sprite(sprite) => {
                    self.add_body_quads(SystemId::Body(system), bodies, sprite, camera)
                }
                Appearance::Nothing => {}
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
            if let Some(def) = &sprite.beam {
                let sprites = SpriteView {
                    store,
                    sprite,
                    moment,
                };
                if let Some((ranges, bounds)) =
                    self.ribbons
                        .add_beams(&decoration.beams[system], def, sprites, camera)
                {
                    let order = DrawOrder::Flat {
                        order: sprite.quad.order,
                        is_additive: sprite.quad.blend == Blend::Additive,
                        is_quads: true,
                    };
                    self.entries.push(BatchEntry {
                        order,
                        system: SystemId::Sprite(system),
                        bounds,
                        ranges: BatchRanges::Beams(ranges),
                    });
                }
            } else if store.len() > 0 {
                let sprites = SpriteView {
                    store,
                    sprite: &program.sprites[system],
                    moment,
                };
                self.add_sprites(SystemId::Sprite(system), sprites, camera, workers);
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
                    soft: quad.soft,
                    pivot: quad.pivot,
                    material: &quad.material,
                    states: &self.quad_states.all[states.clone()],
                })
            }
            BatchRanges::Beams(ranges) => {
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
            BatchRanges::Trails(ranges) => {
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
        let pools = QuadPools {
            instances: &mut self.quads,
            shapes: &mut self.shapes,
            states: &mut self.quad_states,
        };
        if let Some(quads) = self.sprite_writer.write(sprites, camera, workers, pools) {
            self.add_quads(
                system,
                [quads.instances, quads.shapes, quads.states],
                quads.bounds,
                &sprites.sprite.quad,
            );
        }
    }

    fn add_body_quads(
        &mut self,
        system: SystemId,
        bodies: BodyInstances<'_>,
        sprite: &SpriteSystem,
        camera: &Camera,
    ) {
        let count = bodies.store.counts.alive as usize;
        let instances = self.quads.take(count);
        let shapes = self.shapes.take(count);
        let mut bounds = Aabb::EMPTY;
        let out = self.quads.all[instances.clone()]
            .iter_mut()
            .zip(&mut self.shapes.all[shapes.clone()]);
        for ((instance, shape), slot) in out.zip(bodies.store.living()) {
            (*instance, *shape) = bodies.quad(slot, sprite);
            bounds = bounds.union(instance.bounds(shape));
        }
        if sprite.quad.blend == Blend::Alpha {
            self.note_ages(bodies);
            let positions = self.quads.all[instances.clone()]
                .iter()
                .map(|quad| quad.position);
            self.sorter
                .sort(positions, camera, |index| self.ages[index]);
            self.sorter.arrange(
                &mut self.quads.all[instances.clone()],
                &mut self.quads.spare,
            );
            self.sorter
                .arrange(&mut self.shapes.all[shapes.clone()], &mut self.shapes.spare);
        }
        self.add_quads(system, [instances, shapes, 0..0], bounds, &sprite.quad);
    }

    fn add_quads(
        &mut self,
        system: SystemId,
        [instances, shapes, states]: [Range<usize>; 3],
        bounds: Aabb,
        quad: &QuadStyle,
    ) {
        let order = DrawOrder::Flat {
            order: quad.order,
            is_additive: quad.blend == Blend::Additive,
            is_quads: true,
        };
        self.entries.push(BatchEntry {
            order,
            system,
            bounds,
            ranges: BatchRanges::Quads {
                instances,
                shapes,
                states,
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
            self.note_ages(bodies);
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

    fn note_ages(&mut self, bodies: BodyInstances<'_>) {
        self.ages.clear();
        self.ages
            .extend(bodies.store.living().map(|slot| bodies.age(slot).0));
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
            let order = DrawOrder::Flat {
                order: program.quad_style(system).map_or(0, |quad| quad.order),
                is_additive: style.blend == Blend::Additive,
                is_quads: false,
            };
            let ranges = BatchRanges::Trails(ranges);
            self.entries.push(BatchEntry {
                order,
                system,
                bounds,
                ranges,
            });
        }
    }
}
