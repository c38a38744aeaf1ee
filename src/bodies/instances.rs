//! Turns bodies into instances.

use glam::{Vec3, Vec4};

use super::BodyStore;
use crate::defs::Facing;
use crate::draw::{MeshInstance, SpriteInstance};
use crate::program::{BodySystem, SpriteSystem};
use crate::sprites::{View, packed_axis, shape_quad};
use crate::types::Flight;

impl BodyStore {
    /// Its age in seconds, and the share of its life, at the moment that is drawn.
    #[inline]
    pub fn age(&self, slot: usize, view: View<'_>) -> (f32, f32) {
        let born = self.records[slot].born;
        let age = ((view.clock.end - born) as f32 - view.lag).max(0.0);
        (age, age / ((self.motion[slot].ends_at - born) as f32).max(1e-9))
    }

    #[inline]
    pub fn mesh_instance(&self, slot: usize, body: &BodySystem, view: View<'_>) -> MeshInstance {
        let motion = &self.motion[slot];
        let (color, grow) = body.system.look.at(self.age(slot, view).1);
        let flown = ((view.clock.end - self.records[slot].born) as f32).min(view.clock.dt).max(1e-9);
        MeshInstance {
            position: (motion.position + (motion.previous - motion.position) * (view.lag / flown).min(1.0)).into(),
            scale: motion.scale * grow,
            rotation: self.rotation_before(slot, view.lag).to_array(),
            color: (color * *self.heritage.tint.get(slot)).into(),
        }
    }

    /// A body with the look of `sprite`. The two systems' curves multiply, over the body's life.
    pub fn sprite_instance(
        &self,
        slot: usize,
        body: &BodySystem,
        sprite: &SpriteSystem,
        view: View<'_>,
    ) -> SpriteInstance {
        let (mesh, quad, (age, life)) = (self.mesh_instance(slot, body, view), &sprite.quad, self.age(slot, view));
        let (color, grow) = sprite.system.look.at(life);
        let mut random = self.records[slot].key.with(1).random();
        let height = random.within(quad.size) * grow * mesh.scale;
        let spun = random.within(sprite.system.spin) * Flight::new(sprite.system.spin_drag, age).glide;
        let mut instance = SpriteInstance {
            position: mesh.position,
            rotation: (random.within(quad.rotation) + spun).to_radians(),
            size: [height * random.within(quad.aspect), height],
            axis: if quad.facing == Facing::Fixed { packed_axis(self.rotation(slot) * Vec3::NEG_Z) } else { [0; 3] },
            frame: 0,
            color: (color * Vec4::from(mesh.color)).into(),
        };
        shape_quad(&mut instance, quad, age, life, self.motion[slot].velocity);
        instance
    }
}
