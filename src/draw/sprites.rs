//! Turns sprites into quads.

use glam::{Vec3, Vec3A, Vec4};

use super::plain::{self, PlainColumns, PlainParameters};
use crate::defs::Facing;
use crate::draw::{SpriteInstance, SpriteShape};
use crate::math::{Aabb, Clock, Flight, packed_axis, packed_color, with_simd};
use crate::program::{CURVE_SAMPLES, QuadStyle, SpriteSystem};
use crate::sim::plays::Anchors;
use crate::sim::sprites::SpriteStore;
use crate::workers::Workers;

const BLOCK: usize = 8192;
/// The longest life, in seconds, whose baked shades are all briefer than a frame at 240 Hz.
const LONGEST_BAKED_LIFE: f32 = CURVE_SAMPLES as f32 / 240.0;

/// The moment that is drawn.
#[derive(Clone, Copy)]
pub(crate) struct DrawMoment<'a> {
    /// Seconds before the end of the last step.
    pub lag: f32,
    pub clock: &'a Clock,
    pub anchors: &'a Anchors,
}

/// Applies what a quad takes from its particle's age and velocity: its frame, and its stretch.
#[inline]
pub(crate) fn shape_quad(
    (instance, shape): (&mut SpriteInstance, &mut SpriteShape),
    quad: &QuadStyle,
    age: f32,
    life: f32,
    velocity: impl Fn() -> Vec3,
) {
    let frames = quad.flipbook.columns * quad.flipbook.rows;
    if frames > 1 {
        let once = || ((life * frames as f32) as u32).min(frames - 1);
        shape.frame = quad.flipbook.fps.map_or_else(once, |fps| (age * fps) as u32 % frames) as u16;
    }
    if let Facing::Velocity { stretch } = quad.facing {
        let (along, speed) = velocity().normalize_and_length();
        let length = instance.size + speed * stretch;
        shape.axis = packed_axis(if speed > 0.0 { along } else { Vec3::Y });
        (shape.aspect, instance.size) = (shape.aspect * instance.size / length.max(1e-20), length);
    }
}

impl SpriteInstance {
    /// A box that holds it however it is turned.
    #[inline]
    pub(crate) fn bounds(&self, shape: &SpriteShape) -> Aabb {
        Aabb::around(self.position, self.size * (1.0 + shape.aspect * shape.aspect).sqrt() / 2.0)
    }
}

impl SpriteStore {
    pub fn has_shapes(&self, sprite: &SpriteSystem) -> bool {
        let quad = &sprite.quad;
        quad.facing != Facing::Camera
            || quad.flipbook.columns * quad.flipbook.rows > 1
            || !self.turn.is_unused()
            || !self.aspect.is_unused()
    }

    /// Its colour and height at an age.
    #[inline]
    pub fn look(&self, row: usize, sprite: &SpriteSystem, age: f32) -> (Vec4, f32) {
        let (color, grow) = sprite.system.curves.at(age * self.inverse_lifetime[row]);
        (color * *self.common.tint.get(row), grow * self.positions[row].w)
    }

    /// Its rotation in radians at an age, and its radians a second.
    #[inline]
    pub fn turn(&self, row: usize, sprite: &SpriteSystem, age: f32) -> (f32, f32) {
        let ([start, spin], flight) = (*self.turn.get(row), Flight::new(sprite.system.spin_drag, age));
        (start + spin * flight.glide, spin * flight.decay)
    }

    /// Fills an instance for each row and, if there is room for them, a shape. Returns a box that holds them all.
    pub fn write_quads(
        &self,
        sprite: &SpriteSystem,
        view: DrawMoment<'_>,
        out: (&mut [SpriteInstance], &mut [SpriteShape]),
        workers: &Workers,
        notes: &mut Vec<Aabb>,
    ) -> Aabb {
        let look = &sprite.system.curves;
        let moment = PlainParameters {
            ballistic: self.ballistic,
            now: self.now - view.lag,
            lag: view.lag,
            samples: look.samples(),
        };
        let is_baked =
            self.common.tint.is_unused() && sprite.system.lifetime.is_none_or(|life| life.max <= LONGEST_BAKED_LIFE);
        let is_plain = is_baked && out.1.is_empty() && self.scale.is_unused() && self.carrier.is_unused();
        let blocks = workers.each_block((out, self.len()), BLOCK, notes, |first, (instances, shapes), bounds| {
            let rows = first..first + instances.len();
            let columns = PlainColumns {
                positions: &self.positions[rows.clone()],
                velocities: &self.velocities[rows.clone()],
                born: &self.born[rows.clone()],
                inverse_lifetime: &self.inverse_lifetime[rows.clone()],
            };
            let [low, high] = with_simd!(_simd => plain::write(&columns, &moment, instances));
            *bounds = Aabb { min: Vec3A::from_vec4(low), max: Vec3A::from_vec4(high) }
                .padded(high.w * look.largest * std::f32::consts::FRAC_1_SQRT_2);
            // The rest is done while the block is still in the cache, and only for a system that needs it.
            if !is_plain {
                let mut shapes = shapes.iter_mut();
                *bounds = rows.zip(instances).fold(Aabb::EMPTY, |all, (row, instance)| {
                    let shape = self.refine(row, sprite, view, is_baked, instance);
                    shapes.next().into_iter().for_each(|out| *out = shape);
                    all.union(instance.bounds(&shape))
                });
            }
        });
        blocks.iter().fold(Aabb::EMPTY, |all, bounds| all.union(*bounds))
    }

    /// Adds to a plain instance all that the optional columns hold, and returns its shape.
    #[inline(always)]
    fn refine(
        &self,
        row: usize,
        sprite: &SpriteSystem,
        view: DrawMoment<'_>,
        is_baked: bool,
        instance: &mut SpriteInstance,
    ) -> SpriteShape {
        let (age, mut shape) =
            ((self.age(row) - view.lag).max(0.0), SpriteShape { aspect: self.aspect.get(row).0, ..SpriteShape::PLAIN });
        if !is_baked {
            let (color, size) = self.look(row, sprite, age);
            (instance.color, instance.size) = (packed_color(color), size);
        }
        if self.ballistic.is_some() && self.scale.get(row).0 != 1.0 {
            instance.position = self.motion(row, view.lag).0.into();
        }
        if let Some(anchor) = self
            .carrier
            .get(row)
            .map(|id| &view.anchors[id])
            .filter(|anchor| view.lag > 0.0 && anchor.moved_in == view.clock.step)
        {
            let (now, then) = (anchor.to.0, anchor.site_at(view.clock.end - f64::from(view.lag)));
            instance.position = (then.position
                + then.rotation * (now.rotation.inverse() * (Vec3::from(instance.position) - now.position)))
                .into();
        }
        if !self.turn.is_unused() {
            shape.rotation = self.turn(row, sprite, age).0;
        }
        if sprite.quad.facing == Facing::Fixed {
            // Sprites from before a reload that made them `Fixed` have no normal, and lie flat.
            shape.axis = Some(*self.normal.get(row)).filter(|normal| *normal != [0; 3]).unwrap_or(packed_axis(Vec3::Y));
        }
        shape_quad((instance, &mut shape), &sprite.quad, age, age * self.inverse_lifetime[row], || {
            self.motion(row, view.lag).1
        });
        shape
    }
}
