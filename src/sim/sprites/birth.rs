//! Adds sprites to a store.

use glam::{Quat, Vec3};

use super::range::SpriteRange;
use super::store::{Ballistic, Factor, Identity, Moment, SpriteStore, VelocityAndLife};
use crate::collections::grow_gently;
use crate::math::{Clock, Key, Random};
use crate::program::SpriteSystem;
use crate::sim::emit::Newborn;
use crate::sim::plays::{ActionContext, Plays};

impl SpriteStore {
    /// Call it before adding `count` sprites.
    #[inline]
    pub fn prepare(&mut self, count: u32, sprite: &SpriteSystem, gravity: Vec3, clock: &Clock) {
        if self.born.is_empty() {
            (self.ballistic, self.epoch) = (Ballistic::of(sprite, gravity), clock.start);
            self.flown_until = Moment::EVER_SINCE;
            self.turned_until = Moment::EVER_SINCE;
            self.longest_life = 0.0;
            self.accel = sprite.system.steady_accel(gravity);
            self.range = SpriteRange::default();
            self.range_unknown_until = f64::NEG_INFINITY;
            self.set_time(clock);
        }
        let len = self.len() + count as usize;
        if len > self.born.capacity() {
            grow_gently(&mut self.positions, len);
            grow_gently(&mut self.velocities, len);
            grow_gently(&mut self.born, len);
            grow_gently(&mut self.plays, len);
            grow_gently(&mut self.due, len);
        }
    }

    /// Adds a sprite, which has still to be moved to the end of the step, and returns its row.
    #[inline(always)]
    pub fn add(
        &mut self,
        newborn: &Newborn,
        context: &ActionContext,
        sprite: &SpriteSystem,
        plays: &mut Plays,
    ) -> usize {
        let row = self.len();
        let system = &sprite.system;
        let quad = &sprite.quad;
        let mut random = newborn.key.second_random();
        let lifetime = newborn
            .lifetime
            .or(system.lifetime)
            .map(|lifetime| lifetime.sample(&mut random).max(1e-6));
        match lifetime {
            Some(seconds) => self.longest_life = self.longest_life.max(seconds),
            None => self.range_unknown_until = f64::INFINITY,
        }
        self.positions.push(
            newborn
                .position
                .extend(quad.size.sample(&mut random) * newborn.scale * newborn.size),
        );
        self.velocities.push(VelocityAndLife {
            velocity: newborn.velocity,
            inverse_lifetime: lifetime.map_or(0.0, f32::recip),
        });
        self.plays.push(context.play);
        self.due.push(0);
        self.born.push((context.time - self.epoch) as f32);
        plays.hold(context.play);

        self.turn.set(
            row,
            [
                quad.rotation.sample(&mut random).to_radians(),
                system.spin.sample(&mut random).to_radians(),
            ],
        );
        self.aspect
            .set(row, Factor(quad.aspect.sample(&mut random)));
        self.scale.set(row, Factor(newborn.scale));
        if sprite.is_oriented() {
            self.orient(row, context.site.rotation, sprite, &mut random);
        }
        self.first_frame
            .set(row, quad.flipbook.first_frame(&mut random).into());
        if quad.material.erosion.is_some() {
            self.seed.set(row, random.unit());
        }
        if sprite.local {
            plays.anchors.hold(context.anchor);
            self.carrier.set(row, context.anchor);
        }
        let serial = self.counts.count_birth();
        if system.has_rules {
            self.identify(row, serial, newborn.key);
        }
        self.common.add(row, newborn, context, system);
        let mut newborn = *newborn;
        if system.forces.swirls() {
            let arm = *self.common.swirl_arm.get(row);
            newborn.position +=
                arm.truncate() * (arm.w * (system.forces.first_swirl_radius() - 1.0));
            self.set_motion(row, (newborn.position, newborn.velocity));
        }
        self.trails.begin(row, &newborn, context, system, plays);
        if self.born[row] < self.flown_until.0.max(self.turned_until.0) {
            self.catch_up(row, sprite);
        }
        row
    }

    fn orient(&mut self, row: usize, site: Quat, sprite: &SpriteSystem, random: &mut Random) {
        let mut orientation = site;
        if let Some(tumble) = sprite.tumble {
            self.tumble.set(
                row,
                random
                    .on_sphere()
                    .extend(tumble.sample(random).to_radians()),
            );
        }
        if sprite.starts_any_way_up {
            let share = random.unit();
            let [first, second] = [
                random.on_circle() * share.sqrt(),
                random.on_circle() * (1.0 - share).sqrt(),
            ];
            orientation = Quat::from_xyzw(first.x, first.y, second.x, second.y).normalize();
        } else if sprite.local
            && sprite.quad.model.is_none()
            && (site * Vec3::Z).cross(sprite.quad.up).length() < 1e-3
        {
            // A level quad lies with its right along +X, which is half a turn from how a site that has
            // been pitched up or down would leave it.
            orientation *= Quat::from_xyzw(0.0, 0.0, 1.0, 0.0);
        }
        *self.orientation.get_mut(row) = orientation;
    }

    fn identify(&mut self, row: usize, serial: u64, key: Key) {
        let slot = self.rows.insert(row as u32);
        self.identity.set(
            row,
            Some(Identity {
                serial,
                key,
                slot,
                ended_at: f64::INFINITY,
            }),
        );
    }

    /// Gives an identity to sprites that were born before a reload gave their system rules. They
    /// take the highest numbers so far, which went to sprites that had no identity either.
    pub fn identify_all(&mut self, key: Key) {
        let mut serial = self.counts.born;
        for row in (0..self.len()).rev() {
            if self.identity.get(row).is_none() {
                serial -= 1;
                self.identify(row, serial, key.with(serial));
            }
        }
    }
}
