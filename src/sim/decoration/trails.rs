//! Sprites and bodies, as their trails see them.

use glam::Vec3;

use crate::math::Clock;
use crate::program::{Appearance, BodySystem, SpriteSystem};
use crate::sim::bodies::{BodyStore, flag};
use crate::sim::particles::{TrailSource, Turn};
use crate::sim::sprites::SpriteStore;

pub(super) struct TrailingSprites<'a> {
    pub store: &'a SpriteStore,
    pub sprite: &'a SpriteSystem,
}

impl TrailSource for TrailingSprites<'_> {
    #[inline(always)]
    fn motion(&self, row: usize) -> Option<(Vec3, Vec3)> {
        Some(self.store.motion(row, 0.0))
    }

    #[inline(always)]
    fn start(&self, _: usize) -> Option<Vec3> {
        None
    }

    fn turn(&self, row: usize, ago: f32) -> Turn {
        Turn::Roll(self.store.rotation_and_spin(row, self.sprite, ago).0)
    }

    fn alpha(&self, row: usize) -> f32 {
        let age = self.store.age(row);
        self.store.color_and_size(row, self.sprite, age).0.w
    }
}

pub(super) struct TrailingBodies<'a> {
    pub store: &'a BodyStore,
    pub body: &'a BodySystem,
    pub clock: &'a Clock,
}

impl TrailSource for TrailingBodies<'_> {
    #[inline(always)]
    fn motion(&self, slot: usize) -> Option<(Vec3, Vec3)> {
        // One that is still fresh when a step is over was born too late to fly in it.
        let motion = &self.store.motion[slot];
        (!self.store.has(slot, flag::FRESH)).then_some((motion.position, motion.velocity))
    }

    #[inline(always)]
    fn start(&self, slot: usize) -> Option<Vec3> {
        self.store
            .is_rigid
            .then(|| self.store.motion[slot].previous)
    }

    fn turn(&self, slot: usize, ago: f32) -> Turn {
        Turn::Whole(self.store.rotation_before(slot, ago))
    }

    fn alpha(&self, slot: usize) -> f32 {
        alpha_of_body(self.store, self.body, slot, self.clock.end)
    }
}

/// A body's alpha as it is drawn at `time`.
pub(super) fn alpha_of_body(store: &BodyStore, body: &BodySystem, slot: usize, time: f64) -> f32 {
    let born = store.records[slot].born;
    let lifetime = (store.motion[slot].ends_at - born).max(1e-9);
    let life = ((time - born) / lifetime) as f32;
    let borrowed = match &body.appearance {
        Appearance::Sprite(sprite) => sprite.system.curves.at(life).0.w,
        _ => 1.0,
    };
    body.system.curves.at(life).0.w * borrowed * store.common.tint.get(slot).w
}
