//! Gathers what is to be drawn into batches.

use std::ops::Range;

use bytemuck::Zeroable;

use super::ribbons;
use super::sort::Sorter;
use crate::assets::Model;
use crate::defs::Blend;
use crate::draw::{
    Batch, Bounds, Camera, DrawMoment, Geometry, MeshInstance, Meshes, RibbonVertex, Ribbons, SpriteInstance,
    SpriteShape, Sprites,
};
use crate::engine::Simulation;
use crate::math::Aabb;
use crate::program::{Appearance, CompiledSystem, QuadStyle, SystemRef};
use crate::sim::plays::CommonColumns;

/// The buffers that batches point into. They are kept between frames, and left out of clones.
#[derive(Debug, Default)]
pub(crate) struct Canvas {
    /// The share of a step before the end of the last one that is drawn.
    lag: f32,
    entries: Vec<BatchEntry>,
    quads: Pool<SpriteInstance>,
    shapes: Pool<SpriteShape>,
    meshes: Vec<MeshInstance>,
    vertices: Vec<RibbonVertex>,
    indices: Vec<u32>,
    sorter: Sorter,
    spare_meshes: Vec<MeshInstance>,
    ages: Vec<f32>,
    block_bounds: Vec<Aabb>,
}

/// Records that are written over in each frame. It never shrinks, so that it need not be cleared.
#[derive(Debug)]
struct Pool<T> {
    all: Vec<T>,
    used: usize,
    /// For sorting.
    spare: Vec<T>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { all: Vec::new(), used: 0, spare: Vec::new() }
    }
}

impl<T: Zeroable + Clone> Pool<T> {
    fn take(&mut self, count: usize) -> Range<usize> {
        self.used += count;
        self.all.resize(self.all.len().max(self.used), T::zeroed());
        self.used - count..self.used
    }
}

#[derive(Debug)]
struct BatchEntry {
    /// Opaque meshes, then meshes to blend, then the rest: by `order`, what covers before what adds, and trails
    /// before their particles.
    rank: (u8, i32, bool, bool),
    system: SystemRef,
    bounds: Aabb,
    part: Part,
}

#[derive(Debug)]
enum Part {
    Meshes(Range<usize>, Model),
    Quads { instances: Range<usize>, shapes: Range<usize> },
    Ribbons { vertices: Range<usize>, indices: Range<usize> },
}

impl Clone for Canvas {
    fn clone(&self) -> Self {
        Self::default().with_moment_of(self)
    }
}

impl Canvas {
    pub fn with_moment_of(self, other: &Self) -> Self {
        Self { lag: other.lag, ..self }
    }

    fn add_quads(
        &mut self,
        system: SystemRef,
        [instances, shapes]: [Range<usize>; 2],
        bounds: Aabb,
        quad: &QuadStyle,
        camera: &Camera,
        age: impl Fn(usize) -> f32,
    ) {
        if quad.blend == Blend::Alpha {
            self.sorter.sort(self.quads.all[instances.clone()].iter().map(|quad| quad.position), camera, age);
            self.sorter.arrange(&mut self.quads.all[instances.clone()], &mut self.quads.spare);
            self.sorter.arrange(&mut self.shapes.all[shapes.clone()], &mut self.shapes.spare);
        }
        self.entries.push(BatchEntry {
            rank: (2, quad.order, quad.blend == Blend::Additive, true),
            system,
            bounds,
            part: Part::Quads { instances, shapes },
        });
    }

    fn add_trails(
        &mut self,
        system: SystemRef,
        def: &CompiledSystem,
        common: &CommonColumns,
        order: i32,
        time: f64,
        camera: &Camera,
    ) {
        let Some(look) = &def.trail else { return };
        let (first_vertex, first_index) = (self.vertices.len(), self.indices.len());
        let bounds = ribbons::write(&common.trails, look, time, camera, &mut self.vertices, &mut self.indices);
        if self.indices.len() > first_index {
            let part =
                Part::Ribbons { vertices: first_vertex..self.vertices.len(), indices: first_index..self.indices.len() };
            self.entries.push(BatchEntry {
                rank: (2, order, look.blend == Blend::Additive, false),
                system,
                bounds,
                part,
            });
        }
    }
}

impl Simulation {
    /// Sets the moment that [`draw`](Self::draw) shows: 0 is the start of the last step and 1, the default, its end.
    /// Anything else is held to that range. [`Engine::update`](crate::Engine::update) sets it for you.
    pub fn set_interpolation(&mut self, share: f32) {
        self.canvas.lag = if share.is_nan() { self.canvas.lag } else { 1.0 - share.clamp(0.0, 1.0) };
    }

    /// The share that was last [set](Self::set_interpolation), to draw your own bodies at the same moment.
    pub fn interpolation(&self) -> f32 {
        1.0 - self.canvas.lag
    }

    /// Works out what to draw, and gives the batches in the order to draw them in. It changes nothing that a step
    /// reads, so call it for as many cameras and frames as you like.
    pub fn draw(&mut self, camera: &Camera) -> impl ExactSizeIterator<Item = Batch<'_>> + Clone + use<'_> {
        let canvas = &mut self.canvas;
        canvas.entries.clear();
        canvas.meshes.clear();
        canvas.vertices.clear();
        canvas.indices.clear();
        (canvas.quads.used, canvas.shapes.used) = (0, 0);
        for index in 0..self.state.busy_bodies.0.len() {
            self.draw_bodies(self.state.busy_bodies.0[index], camera);
        }
        for index in 0..self.state.busy_sprites.0.len() {
            self.draw_sprites(self.state.busy_sprites.0[index], camera);
        }
        self.canvas.entries.sort_unstable_by_key(|entry| (entry.rank, entry.system.is_body, entry.system.index));
        let simulation = &*self;
        simulation.canvas.entries.iter().map(|entry| simulation.batch(entry))
    }

    fn draw_sprites(&mut self, index: u32, camera: &Camera) {
        let (canvas, state, system) = (&mut self.canvas, &self.state, SystemRef { is_body: false, index });
        let (store, sprite) = (&state.sprites[index as usize], &self.program.sprites[index as usize]);
        let view = DrawMoment { lag: canvas.lag * state.clock.dt, clock: &state.clock, anchors: &state.anchors };
        if store.len() > 0 {
            let range = [
                canvas.quads.take(store.len()),
                canvas.shapes.take(if store.has_shapes(sprite) { store.len() } else { 0 }),
            ];
            let out = (&mut canvas.quads.all[range[0].clone()], &mut canvas.shapes.all[range[1].clone()]);
            let bounds = store.write_quads(sprite, view, out, &self.workers, &mut canvas.block_bounds);
            canvas.add_quads(system, range, bounds, &sprite.quad, camera, |row| store.age(row));
        }
        canvas.add_trails(
            system,
            &sprite.system,
            &store.common,
            sprite.quad.order,
            state.clock.end - f64::from(view.lag),
            camera,
        );
    }

    fn draw_bodies(&mut self, index: u32, camera: &Camera) {
        let (canvas, state, system) = (&mut self.canvas, &self.state, SystemRef { is_body: true, index });
        let (store, body) = (&state.bodies[index as usize], &self.program.bodies[index as usize]);
        let view = DrawMoment { lag: canvas.lag * state.clock.dt, clock: &state.clock, anchors: &state.anchors };
        let mut ages = std::mem::take(&mut canvas.ages);
        let mut note_ages = || {
            ages.clear();
            ages.extend(store.living().map(|slot| store.age(slot, view).0));
        };
        match &body.appearance {
            Appearance::Model(model) if store.counts.alive > 0 => {
                let first = canvas.meshes.len();
                canvas.meshes.extend(store.living().map(|slot| store.mesh_instance(slot, body, view)));
                let meshes = &mut canvas.meshes[first..];
                let bounds = meshes.iter().fold(Aabb::EMPTY, |all, mesh| {
                    all.union(Aabb::around(mesh.position, model.radius() * mesh.scale.abs()))
                });
                let is_blended = meshes.iter().any(|mesh| mesh.color[3] < 1.0);
                if is_blended {
                    note_ages();
                    canvas.sorter.sort(meshes.iter().map(|mesh| mesh.position), camera, |place| ages[place]);
                    canvas.sorter.arrange(meshes, &mut canvas.spare_meshes);
                }
                canvas.entries.push(BatchEntry {
                    rank: (is_blended.into(), 0, false, false),
                    system,
                    bounds,
                    part: Part::Meshes(first..canvas.meshes.len(), model.clone()),
                });
            }
            Appearance::Sprite(sprite) if store.counts.alive > 0 => {
                let (count, mut bounds) = (store.counts.alive as usize, Aabb::EMPTY);
                let range = [canvas.quads.take(count), canvas.shapes.take(count)];
                let out = canvas.quads.all[range[0].clone()].iter_mut().zip(&mut canvas.shapes.all[range[1].clone()]);
                for ((instance, shape), slot) in out.zip(store.living()) {
                    (*instance, *shape) = store.quad(slot, body, sprite, view);
                    bounds = bounds.union(instance.bounds(shape));
                }
                if sprite.quad.blend == Blend::Alpha {
                    note_ages();
                }
                canvas.add_quads(system, range, bounds, &sprite.quad, camera, |place| ages[place]);
            }
            _ => {}
        }
        canvas.ages = ages;
        let order = if let Appearance::Sprite(sprite) = &body.appearance { sprite.quad.order } else { 0 };
        canvas.add_trails(system, &body.system, &store.common, order, state.clock.end - f64::from(view.lag), camera);
    }

    fn batch<'a>(&'a self, entry: &'a BatchEntry) -> Batch<'a> {
        let (canvas, SystemRef { is_body, index }) = (&self.canvas, entry.system);
        let (system, appearance) =
            (self.program.system(is_body, index), is_body.then(|| &self.program.bodies[index as usize].appearance));
        let geometry = match (&entry.part, appearance) {
            (Part::Meshes(range, model), _) => {
                Geometry::Meshes(Meshes { instances: &canvas.meshes[range.clone()], model })
            }
            (Part::Quads { instances, shapes }, _) => {
                let quad = if let Some(Appearance::Sprite(sprite)) = appearance {
                    &sprite.quad
                } else {
                    &self.program.sprites[index as usize].quad
                };
                let &QuadStyle { blend, facing, soft, flipbook, .. } = quad;
                let (instances, shapes) = (&canvas.quads.all[instances.clone()], &canvas.shapes.all[shapes.clone()]);
                let (texture, frames) = (quad.texture.as_ref(), [flipbook.columns, flipbook.rows]);
                Geometry::Sprites(Sprites { instances, shapes, texture, frames, blend, facing, soft })
            }
            (Part::Ribbons { vertices, indices }, _) => Geometry::Ribbons(Ribbons {
                vertices: &canvas.vertices[vertices.clone()],
                indices: &canvas.indices[indices.clone()],
                texture: system.trail.as_ref().and_then(|look| look.texture.as_ref()),
                blend: system.trail.as_ref().map_or(Blend::Alpha, |look| look.blend),
            }),
        };
        Batch {
            name: self.name(system.name),
            bounds: Bounds { min: entry.bounds.min.into(), max: entry.bounds.max.into() },
            geometry,
        }
    }
}
