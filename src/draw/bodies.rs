//! Turns bodies into instances.

use glam::{Vec3, Vec4};

use crate::defs::Facing;
use crate::draw::{DrawMoment, MeshInstance, SpriteInstance, SpriteShape, shape_quad};
use crate::math::{Flight, packed_axis, packed_color};
use crate::program::{BodySystem, SpriteSystem};
use crate::sim::bodies::BodyStore;

impl BodyStore {
    /// Its age in seconds, and the share of its life, at the moment that is drawn.
    #[inline]
    pub fn age(&self, slot: usize, view: DrawMoment<'_>) -> (f32, f32) {
        let born = self.records[slot].born;
        let age = ((view.clock.end - born) as f32 - view.lag).max(0.0);
        (age, age / ((self.motion[slot].ends_at - born) as f32).max(1e-9))
    }

    #[inline]
    pub fn mesh_instance(&self, slot: usize, body: &BodySystem, view: DrawMoment<'_>) -> MeshInstance {
        let motion = &self.motion[slot];
        let (color, grow) = body.system.curves.at(self.age(slot, view).1);
        let flown = ((view.clock.end - self.records[slot].born) as f32).min(view.clock.dt).max(1e-9);
        MeshInstance {
            position: (motion.position + (motion.previous - motion.position) * (view.lag / flown).min(1.0)).into(),
            scale: motion.scale * grow,
            rotation: self.rotation_before(slot, view.lag).to_array(),
            color: (color * *self.common.tint.get(slot)).into(),
        }
    }

    /// The colour and height of a body that has the look of `sprite`. The two systems' curves multiply.
    pub fn sprite_look(
        &self,
        slot: usize,
        mesh: &MeshInstance,
        sprite: &SpriteSystem,
        view: DrawMoment<'_>,
    ) -> (Vec4, f32) {
        let (color, grow) = sprite.system.curves.at(self.age(slot, view).1);
        (
            color * Vec4::from(mesh.color),
            sprite.quad.size.sample(&mut self.records[slot].key.with(1).random()) * grow * mesh.scale,
        )
    }

    pub fn quad(
        &self,
        slot: usize,
        body: &BodySystem,
        sprite: &SpriteSystem,
        view: DrawMoment<'_>,
    ) -> (SpriteInstance, SpriteShape) {
        let (mesh, quad, (age, life)) = (self.mesh_instance(slot, body, view), &sprite.quad, self.age(slot, view));
        let ((color, size), mut random) =
            (self.sprite_look(slot, &mesh, sprite, view), self.records[slot].key.with(4).random());
        let spun = sprite.system.spin.sample(&mut random) * Flight::new(sprite.system.spin_drag, age).glide;
        let mut instance = SpriteInstance { position: mesh.position, size, color: packed_color(color) };
        let mut shape = SpriteShape {
            aspect: quad.aspect.sample(&mut random),
            rotation: (quad.rotation.sample(&mut random) + spun).to_radians(),
            axis: if quad.facing == Facing::Fixed { packed_axis(self.rotation(slot) * Vec3::NEG_Z) } else { [0; 3] },
            frame: 0,
        };
        shape_quad((&mut instance, &mut shape), quad, age, life, || self.motion[slot].velocity);
        (instance, shape)
    }
}
