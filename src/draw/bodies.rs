//! Turns bodies into instances.

use glam::{Vec3, Vec4};

use super::quad::shape_quad;
use super::{DrawMoment, MeshInstance, SpriteInstance, SpriteShape};
use crate::defs::Facing;
use crate::math::{Flight, packed_axis, packed_color};
use crate::program::{BodySystem, SpriteSystem};
use crate::sim::bodies::BodyStore;

/// These tell apart the draws that a body makes from its key each time that it is drawn as a
/// sprite.
const SIZE_DRAW: u64 = 1;
const SHAPE_DRAW: u64 = 4;

/// The bodies of one system, at the moment that is drawn.
#[derive(Clone, Copy)]
pub(crate) struct BodyInstances<'a> {
    pub store: &'a BodyStore,
    pub body: &'a BodySystem,
    pub moment: DrawMoment<'a>,
}

impl BodyInstances<'_> {
    /// Its age in seconds, and the share of its life.
    #[inline]
    pub fn age(&self, slot: usize) -> (f32, f32) {
        let born = self.store.records[slot].born;
        let age = ((self.moment.clock.end - born) as f32 - self.moment.lag).max(0.0);
        (
            age,
            age / ((self.store.motion[slot].ends_at - born) as f32).max(1e-9),
        )
    }

    #[inline]
    pub fn mesh(&self, slot: usize) -> MeshInstance {
        let DrawMoment { lag, clock, .. } = self.moment;
        let motion = &self.store.motion[slot];
        let (color, grow) = self.body.system.curves.at(self.age(slot).1);
        let flown = ((clock.end - self.store.records[slot].born) as f32)
            .min(clock.dt)
            .max(1e-9);
        MeshInstance {
            position: (motion.position
                + (motion.previous - motion.position) * (lag / flown).min(1.0))
            .into(),
            scale: self.store.size_of(slot) * grow,
            rotation: self.store.rotation_before(slot, lag).to_array(),
            color: (color * *self.store.common.tint.get(slot)).into(),
        }
    }

    /// The colour and height of a body that has the look of `sprite`. The two systems' curves
    /// multiply.
    pub fn color_and_size(
        &self,
        slot: usize,
        mesh: &MeshInstance,
        sprite: &SpriteSystem,
    ) -> (Vec4, f32) {
        let (color, grow) = sprite.system.curves.at(self.age(slot).1);
        let size = sprite
            .quad
            .size
            .sample(&mut self.store.records[slot].key.with(SIZE_DRAW).random());
        (color * Vec4::from(mesh.color), size * grow * mesh.scale)
    }

    pub fn quad(&self, slot: usize, sprite: &SpriteSystem) -> (SpriteInstance, SpriteShape) {
        let mesh = self.mesh(slot);
        let quad = &sprite.quad;
        let (age, life) = self.age(slot);
        let (color, size) = self.color_and_size(slot, &mesh, sprite);
        let mut random = self.store.records[slot].key.with(SHAPE_DRAW).random();
        let spun = sprite.system.spin.sample(&mut random)
            * Flight::new(sprite.system.spin_drag, age).glide;
        let mut instance = SpriteInstance {
            position: mesh.position,
            size,
            color: packed_color(color),
        };
        let mut shape = SpriteShape {
            aspect: quad.aspect.sample(&mut random),
            rotation: (quad.rotation.sample(&mut random) + spun).to_radians(),
            axis: if quad.facing == Facing::Fixed {
                packed_axis(self.store.rotation(slot) * Vec3::NEG_Z)
            } else {
                [0; 3]
            },
            frame: quad.flipbook.first_frame(&mut random),
        };
        shape_quad((&mut instance, &mut shape), quad, age, life, || {
            self.store.motion[slot].velocity
        });
        (instance, shape)
    }
}
