//! One sprite at a time, as it is drawn.

use glam::{Quat, Vec3, Vec4};

use super::{DrawMoment, Material, MaterialState};
use crate::program::SpriteSystem;
use crate::sim::sprites::SpriteStore;

/// The sprites of one system, at the moment that is drawn.
#[derive(Clone, Copy)]
pub(crate) struct SpriteView<'a> {
    pub store: &'a SpriteStore,
    pub sprite: &'a SpriteSystem,
    pub moment: DrawMoment<'a>,
}

/// A sprite at the moment that is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawnSprite {
    pub position: Vec3,
    pub velocity: Vec3,
    /// In seconds.
    pub age: f32,
    /// The share of its lifetime that has passed, which stays 0 for an endless sprite.
    pub life: f32,
    /// Its height, before any stretch.
    pub size: f32,
    pub color: Vec4,
    /// Radians that `rotation` and `spin` have turned it in its own plane.
    pub rotation: f32,
    /// The rotation of its site, as its carrier and `tumble` have turned it since. It is the
    /// identity unless the system [is oriented](SpriteSystem::is_oriented).
    pub orientation: Quat,
    /// The scale of its site.
    pub scale: f32,
    /// From 0 to 1, and its own for life, if its material erodes.
    pub seed: f32,
}

impl DrawnSprite {
    #[inline]
    pub fn state(&self, material: &Material) -> MaterialState {
        material.state(self.age.into(), self.life, self.seed)
    }
}

impl SpriteView<'_> {
    pub fn iter(&self) -> impl Iterator<Item = DrawnSprite> {
        (0..self.store.len()).map(|row| self.get(row))
    }

    #[inline]
    pub fn get(&self, row: usize) -> DrawnSprite {
        let Self { store, sprite, .. } = *self;
        let DrawMoment {
            lag,
            clock,
            anchors,
        } = self.moment;
        let age = (store.age(row) - lag).max(0.0);
        let (color, size) = store.color_and_size(row, sprite, age);
        let (mut position, mut velocity) = store.motion(row, lag);
        if store.ballistic.is_none() {
            position -= velocity * lag.min(store.age(row)).max(0.0);
        }
        let mut orientation = store.orientation_and_tumble(row, sprite, lag).0;
        if let Some(anchor) = store.carrier(row).map(|id| &anchors[id])
            && lag > 0.0
            && anchor.moved_in == clock.step
        {
            let now = anchor.to.0;
            let then = anchor.site_at(clock.end - f64::from(lag));
            let turn = then.rotation * now.rotation.inverse();
            position = then.position + turn * (position - now.position);
            velocity = turn * velocity;
            orientation = turn * orientation;
        }
        DrawnSprite {
            position,
            velocity,
            age,
            life: (age * store.inverse_lifetime(row)).min(1.0),
            size,
            color,
            rotation: store.rotation_and_spin(row, sprite, lag).0,
            orientation,
            scale: store.scale.get(row).0,
            seed: *store.seed.get(row),
        }
    }
}
