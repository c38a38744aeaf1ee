//! Turns sprites into quads.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::plain::{self, PlainColumns, PlainParameters};
use super::pool::Pool;
use super::quad::shape_quad;
use super::sort::Sorter;
use super::{Camera, DrawMoment, SpriteInstance, SpriteShape, SpriteView};
use crate::defs::{Blend, Facing};
use crate::math::{Aabb, packed_axis, packed_color, with_simd};
use crate::program::{CURVE_SAMPLES, SpriteSystem};

use crate::sim::sprites::SpriteStore;
use crate::workers::Workers;

const BLOCK: usize = 8192;
/// The longest life, in seconds, whose baked shades are all briefer than a frame at 240 Hz.
const LONGEST_BAKED_LIFE: f32 = CURVE_SAMPLES as f32 / 240.0;

/// Where quads are written.
pub(super) struct QuadPools<'a> {
    pub instances: &'a mut Pool<SpriteInstance>,
    pub shapes: &'a mut Pool<SpriteShape>,
}

/// The parts of the pools that hold the quads of one system.
pub(super) struct WrittenQuads {
    pub instances: Range<usize>,
    /// Empty if all are plain.
    pub shapes: Range<usize>,
    pub bounds: Aabb,
}

/// It holds only scratch memory.
#[derive(Debug, Default)]
pub(super) struct SpriteWriter {
    sorter: Sorter,
    block_bounds: Vec<Aabb>,
}

impl SpriteWriter {
    /// Writes the quads that are in view, if any are. Those that cover each other go back to front.
    pub fn write(
        &mut self,
        sprites: SpriteView<'_>,
        camera: &Camera,
        workers: &Workers,
        pools: QuadPools<'_>,
    ) -> Option<WrittenQuads> {
        let SpriteView {
            store,
            sprite,
            moment,
        } = sprites;
        let instances = pools.instances.take(store.len());
        let shapes = pools
            .shapes
            .take(store.len() * usize::from(has_shapes(store, sprite)));
        let out = (
            &mut pools.instances.all[instances.clone()],
            &mut pools.shapes.all[shapes.clone()],
        );
        let bounds = write_quads(store, sprite, moment, out, workers, &mut self.block_bounds);
        if !camera.may_see(&bounds) {
            return None;
        }
        if sprite.quad.blend == Blend::Alpha {
            let quads = &mut pools.instances.all[instances.clone()];
            let positions = quads.iter().map(|quad| quad.position);
            self.sorter.sort(positions, camera, |row| store.age(row));
            self.sorter.arrange(quads, &mut pools.instances.spare);
            self.sorter.arrange(
                &mut pools.shapes.all[shapes.clone()],
                &mut pools.shapes.spare,
            );
        }
        Some(WrittenQuads {
            instances,
            shapes,
            bounds,
        })
    }
}

fn has_shapes(store: &SpriteStore, sprite: &SpriteSystem) -> bool {
    let quad = &sprite.quad;
    quad.facing != Facing::Camera
        || quad.flipbook.columns * quad.flipbook.rows > 1
        || !store.turn.is_unused()
        || !store.aspect.is_unused()
}

/// Fills an instance for each row and, if there is room for them, a shape. Returns a box that holds
/// them all.
fn write_quads(
    store: &SpriteStore,
    sprite: &SpriteSystem,
    moment: DrawMoment<'_>,
    out: (&mut [SpriteInstance], &mut [SpriteShape]),
    workers: &Workers,
    block_bounds: &mut Vec<Aabb>,
) -> Aabb {
    let curves = &sprite.system.curves;
    let parameters = PlainParameters {
        ballistic: store.ballistic,
        now: store.now - moment.lag,
        lag: moment.lag,
        samples: curves.samples(),
    };
    let is_baked = store.common.tint.is_unused()
        && sprite
            .system
            .lifetime
            .is_none_or(|life| life.max <= LONGEST_BAKED_LIFE);
    let is_plain =
        is_baked && out.1.is_empty() && store.scale.is_unused() && store.carrier.is_unused();
    let blocks = workers.each_block(
        (out, store.len()),
        BLOCK,
        block_bounds,
        |first, (instances, shapes), bounds| {
            let rows = first..first + instances.len();
            let columns = PlainColumns {
                positions: &store.positions[rows.clone()],
                velocities: &store.velocities[rows.clone()],
                born: &store.born[rows.clone()],
                inverse_lifetime: &store.inverse_lifetime[rows.clone()],
            };
            let [low, high] = with_simd!(_simd => plain::write(&columns, &parameters, instances));
            *bounds = Aabb {
                min: Vec3A::from_vec4(low),
                max: Vec3A::from_vec4(high),
            }
            .padded(high.w * curves.largest * std::f32::consts::FRAC_1_SQRT_2);
            // The rest is done while the block is still in the cache, and only for a system that
            // needs it.
            if !is_plain {
                let mut shapes = shapes.iter_mut();
                *bounds = rows
                    .zip(instances)
                    .fold(Aabb::EMPTY, |all, (row, instance)| {
                        let shape = refine(store, row, sprite, moment, is_baked, instance);
                        shapes.next().into_iter().for_each(|out| *out = shape);
                        all.union(instance.bounds(&shape))
                    });
            }
        },
    );
    blocks
        .iter()
        .fold(Aabb::EMPTY, |all, bounds| all.union(*bounds))
}

/// Adds to a plain instance all that the optional columns hold, and returns its shape.
#[inline(always)]
fn refine(
    store: &SpriteStore,
    row: usize,
    sprite: &SpriteSystem,
    moment: DrawMoment<'_>,
    is_baked: bool,
    instance: &mut SpriteInstance,
) -> SpriteShape {
    let age = (store.age(row) - moment.lag).max(0.0);
    let mut shape = SpriteShape {
        aspect: store.aspect.get(row).0,
        ..SpriteShape::PLAIN
    };
    if !is_baked {
        let (color, size) = store.color_and_size(row, sprite, age);
        (instance.color, instance.size) = (packed_color(color), size);
    }
    if store.ballistic.is_some() && store.scale.get(row).0 != 1.0 {
        instance.position = store.motion(row, moment.lag).0.into();
    }
    if let Some(anchor) = store
        .carrier
        .get(row)
        .map(|id| &moment.anchors[id])
        .filter(|anchor| moment.lag > 0.0 && anchor.moved_in == moment.clock.step)
    {
        let now = anchor.to.0;
        let then = anchor.site_at(moment.clock.end - f64::from(moment.lag));
        instance.position = (then.position
            + then.rotation
                * (now.rotation.inverse() * (Vec3::from(instance.position) - now.position)))
            .into();
    }
    if !store.turn.is_unused() {
        shape.rotation = store.rotation_and_spin(row, sprite, age).0;
    }
    if sprite.quad.facing == Facing::Fixed {
        shape.axis = packed_axis(*store.orientation.get(row) * Vec3::NEG_Z);
    }
    shape_quad(
        (instance, &mut shape),
        &sprite.quad,
        age,
        age * store.inverse_lifetime[row],
        || store.motion(row, moment.lag).1,
    );
    shape
}
