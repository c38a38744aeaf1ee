//! Turns bodies into instances.

use glam::{Quat, Vec3, Vec4};

use super::quad::shape_quad;
use super::sprite_view::DrawnSprite;
use super::{DrawMoment, MeshInstance, SpriteInstance, SpriteShape};
use crate::defs::Facing;
use crate::math::{Flight, packed_axis, packed_color};
use crate::program::{Appearance, BodySystem, SpriteSystem};
use crate::sim::bodies::BodyStore;

/// These tell apart the draws that a body makes from its key each time that it is drawn as a
/// sprite.
const SIZE_DRAW: u64 = 1;
const SHAPE_DRAW: u64 = 4;
const SEED_DRAW: u64 = 5;
const FRAME_DRAW: u64 = 6;

/// The bodies of one system, at the moment that is drawn.
#[derive(Clone, Copy)]
pub(crate) struct BodyInstances<'a> {
    pub store: &'a BodyStore,
    pub body: &'a BodySystem,
    pub moment: DrawMoment<'a>,
}

impl<'a> BodyInstances<'a> {
    /// The sprite whose look they have.
    pub fn sprite(&self) -> Option<&'a SpriteSystem> {
        match &self.body.appearance {
            Appearance::Sprite(sprite) => Some(sprite),
            Appearance::Model(_) | Appearance::Nothing => None,
        }
    }

    /// Replaces `ages` with the age of each living body.
    pub fn write_ages(&self, ages: &mut Vec<f32>) {
        ages.clear();
        ages.extend(self.store.living().map(|slot| self.age(slot).0));
    }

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

    /// The aspect of a body that has the look of `sprite`, and the radians that it is turned in its
    /// own plane.
    fn aspect_and_rotation(&self, slot: usize, sprite: &SpriteSystem, age: f32) -> (f32, f32) {
        let mut random = self.store.records[slot].key.with(SHAPE_DRAW).random();
        let spun = sprite.system.spin.sample(&mut random)
            * Flight::new(sprite.system.spin_drag, age).glide;
        let aspect = sprite.quad.aspect.sample(&mut random);
        (
            aspect,
            (sprite.quad.rotation.sample(&mut random) + spun).to_radians(),
        )
    }

    /// A body in the form that lights, materials and mesh sprites are made from.
    pub fn drawn(&self, slot: usize) -> DrawnSprite {
        let mesh = self.mesh(slot);
        let motion = &self.store.motion[slot];
        let (age, life) = self.age(slot);
        let sprite = self.sprite();
        let own = (mesh.color.into(), mesh.scale);
        let (color, size) = sprite.map_or(own, |sprite| self.color_and_size(slot, &mesh, sprite));
        DrawnSprite {
            position: mesh.position.into(),
            velocity: motion.velocity,
            age,
            life,
            size,
            color,
            rotation: sprite.map_or(0.0, |sprite| self.aspect_and_rotation(slot, sprite, age).1),
            orientation: Quat::from_array(mesh.rotation),
            scale: motion.scale,
            seed: self.store.records[slot].key.with(SEED_DRAW).random().unit(),
        }
    }

    pub fn quad(&self, slot: usize, sprite: &SpriteSystem) -> (SpriteInstance, SpriteShape) {
        let mesh = self.mesh(slot);
        let quad = &sprite.quad;
        let (age, life) = self.age(slot);
        let (color, size) = self.color_and_size(slot, &mesh, sprite);
        let (aspect, rotation) = self.aspect_and_rotation(slot, sprite, age);
        let mut instance = SpriteInstance {
            position: mesh.position,
            size,
            color: packed_color(color),
        };
        let mut shape = SpriteShape {
            aspect,
            rotation,
            axis: if quad.facing == Facing::Fixed {
                packed_axis(self.store.rotation(slot) * Vec3::NEG_Z)
            } else {
                [0; 3]
            },
            frame: quad
                .flipbook
                .first_frame(&mut self.store.records[slot].key.with(FRAME_DRAW).random()),
        };
        shape_quad((&mut instance, &mut shape), quad, age, life, || {
            self.store.motion[slot].velocity
        });
        (instance, shape)
    }
}
