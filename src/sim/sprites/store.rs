//! The sprites of one system, by column and with no gaps.
//!
//! Under steady gravity and drag a sprite's path is a formula of its age. A system that has nothing
//! else therefore keeps each sprite as it was born, and works out where it is only when it is drawn
//! or asked about.

use glam::{Quat, Vec3, Vec4};

use crate::collections::{Column, Slab, grow_gently};

use crate::math::{Clock, Flight, Key, Site, look_along};
use crate::program::{CompiledSystem, SpriteRef, SpriteSystem, SpriteSystemId};
use crate::sim::emit::Newborn;
use crate::sim::particles::{CommonColumns, Lineage, ParticleCounts, Trails};
use crate::sim::plays::{ActionContext, AnchorId, PlayId, Plays};

/// The birth time of a sprite that has ended. It never expires again, and is removed when the step
/// ends.
const ENDED: f32 = f32::INFINITY;

/// The epoch moves on by this many seconds at a time, which keeps the times that count from it
/// exact.
const ERA: f32 = 4.0;

/// What a sprite needs only if rules are about it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Identity {
    pub serial: u64,
    pub key: Key,
    /// Its entry in [`SpriteStore::rows`].
    pub slot: u32,
    pub ended_at: f64,
}

/// A velocity, with the play in the lane that would otherwise be padding.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(16))]
pub(crate) struct VelocityAndPlay {
    pub velocity: Vec3,
    pub play: PlayId,
}

/// The steady flight that takes each sprite from its birth to now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ballistic {
    /// At scale 1.
    pub accel: Vec3,
    pub drag: f32,
}

impl Ballistic {
    pub fn of(sprite: &SpriteSystem, gravity: Vec3) -> Option<Self> {
        let is_steady = !(sprite.collide || sprite.local || sprite.system.forces.vary());
        is_steady.then(|| Self {
            accel: sprite.system.steady_accel(gravity),
            drag: sprite.system.drag,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SpriteStore {
    /// A position, and the size at birth.
    pub positions: Vec<Vec4>,
    pub velocities: Vec<VelocityAndPlay>,
    /// Seconds since `epoch`.
    pub born: Vec<f32>,
    /// One over the lifetime, which is 0 for an endless sprite.
    pub inverse_lifetime: Vec<f32>,

    /// Radians at birth, and radians a second.
    pub turn: Column<[f32; 2]>,
    pub aspect: Column<Factor>,
    pub scale: Column<Factor>,
    /// The rotation of its site, if its system is oriented.
    pub orientation: Column<Quat>,
    /// The site that a `Local` sprite moves with.
    pub carrier: Column<Option<AnchorId>>,
    /// Its age when it last touched something.
    pub touched: Column<Option<f32>>,
    pub identity: Column<Option<Identity>>,
    pub common: CommonColumns,
    pub trails: Trails,

    /// With this, `positions` and `velocities` are as at birth; without it, as they are now.
    pub ballistic: Option<Ballistic>,
    epoch: f64,
    /// The end of the step, in seconds since `epoch`.
    pub now: f32,
    /// The row of each sprite that has an identity, since rows change as others are removed.
    rows: Slab<u32>,
    /// Sprites from this row on were born in this step, and have not been moved or checked for
    /// expiry.
    pub settled: usize,
    ended: Vec<u32>,
    pub counts: ParticleCounts,
}

/// A multiplier, which is usually 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Factor(pub f32);

impl Default for Factor {
    fn default() -> Self {
        Self(1.0)
    }
}

impl SpriteStore {
    #[inline]
    pub fn len(&self) -> usize {
        self.born.len()
    }

    /// Call it before adding `count` sprites.
    #[inline]
    pub fn prepare(&mut self, count: u32, sprite: &SpriteSystem, gravity: Vec3, clock: &Clock) {
        if self.born.is_empty() {
            (self.ballistic, self.epoch) = (Ballistic::of(sprite, gravity), clock.start);
            self.set_time(clock);
        }
        let len = self.len() + count as usize;
        if len > self.inverse_lifetime.capacity() {
            grow_gently(&mut self.positions, len);
            grow_gently(&mut self.velocities, len);
            grow_gently(&mut self.born, len);
            grow_gently(&mut self.inverse_lifetime, len);
        }
    }

    /// Frees the columns of a store that is empty.
    pub fn free_memory(&mut self) {
        debug_assert!(self.born.is_empty() && self.trails.is_empty());
        *self = Self {
            counts: self.counts,
            ..Self::default()
        };
    }

    pub fn set_time(&mut self, clock: &Clock) {
        self.now = (clock.end - self.epoch) as f32;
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
        self.inverse_lifetime.push(
            system
                .lifetime
                .map_or(0.0, |lifetime| 1.0 / lifetime.sample(&mut random).max(1e-6)),
        );
        self.positions.push(
            newborn
                .position
                .extend(quad.size.sample(&mut random) * newborn.scale),
        );
        self.velocities.push(VelocityAndPlay {
            velocity: newborn.velocity,
            play: context.play,
        });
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
            *self.orientation.get_mut(row) = context.site.rotation;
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
        self.trails.begin(row, newborn, context, system, plays);
        row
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

    /// The row of a sprite that has an identity, even if it has ended in this step.
    pub fn row_of(&self, SpriteRef { slot, serial, .. }: SpriteRef) -> Option<usize> {
        let row = self.rows.holds(slot).then(|| self.rows[slot] as usize)?;
        self.identity
            .get(row)
            .is_some_and(|identity| identity.serial == serial)
            .then_some(row)
    }

    #[inline]
    pub fn is_alive(&self, row: usize) -> bool {
        self.born[row] != ENDED
    }

    pub fn has_unsettled(&self) -> bool {
        self.settled < self.len()
    }

    #[inline]
    pub fn play(&self, row: usize) -> PlayId {
        self.velocities[row].play
    }

    /// A sprite as something that rules can be about, if its system has any.
    pub fn sprite_ref(&self, system: SpriteSystemId, row: usize) -> Option<SpriteRef> {
        self.identity
            .get(row)
            .map(|Identity { slot, serial, .. }| SpriteRef {
                system,
                slot,
                serial,
            })
    }

    pub fn lineage(&self, row: usize) -> Lineage {
        let key = self
            .identity
            .get(row)
            .map(|identity| identity.key)
            .unwrap_or_default();
        self.common.lineage(row, self.play(row), key)
    }

    /// Its colour and height at an age.
    #[inline]
    pub fn color_and_size(&self, row: usize, sprite: &SpriteSystem, age: f32) -> (Vec4, f32) {
        let (color, grow) = sprite.system.curves.at(age * self.inverse_lifetime[row]);
        (
            color * *self.common.tint.get(row),
            grow * self.positions[row].w,
        )
    }

    /// Its rotation in radians at an age, and its radians a second.
    #[inline]
    pub fn rotation_and_spin(&self, row: usize, sprite: &SpriteSystem, age: f32) -> (f32, f32) {
        let [start, spin] = *self.turn.get(row);
        let flight = Flight::new(sprite.system.spin_drag, age);
        (start + spin * flight.glide, spin * flight.decay)
    }

    /// Seconds, at the end of the step.
    #[inline]
    pub fn age(&self, row: usize) -> f32 {
        self.now - self.born[row]
    }

    /// When a sprite's lifetime runs out.
    pub fn expiry(&self, row: usize) -> f64 {
        self.epoch + f64::from(self.born[row]) + f64::from(1.0 / self.inverse_lifetime[row])
    }

    /// Its position and velocity at the end of the step, or where it expired or ended. A ballistic
    /// one can also be asked for `ago` seconds before that.
    #[inline]
    pub fn motion(&self, row: usize, ago: f32) -> (Vec3, Vec3) {
        let position = self.positions[row].truncate();
        let velocity = self.velocities[row].velocity;
        let Some(Ballistic { accel, drag }) = self.ballistic else {
            return (position, velocity);
        };
        let flight = Flight::new(
            drag,
            (self.age(row) - ago)
                .min(1.0 / self.inverse_lifetime[row])
                .max(0.0),
        );
        let accel = accel * self.scale.get(row).0;
        (
            position + flight.travel(velocity, accel),
            flight.velocity(velocity, accel),
        )
    }

    pub fn set_motion(&mut self, row: usize, (position, velocity): (Vec3, Vec3)) {
        (self.positions[row], self.velocities[row].velocity) =
            (position.extend(self.positions[row].w), velocity);
    }

    pub fn site(&self, row: usize) -> Site {
        let (position, velocity) = self.motion(row, 0.0);
        let rotation = velocity
            .try_normalize()
            .map_or(Quat::IDENTITY, |forward| look_along(forward, Vec3::Y));
        Site {
            position,
            rotation,
            velocity,
        }
    }

    /// Its row stays until [`remove_ended`](Self::remove_ended).
    pub fn end(&mut self, row: usize, time: f64, system: &CompiledSystem) {
        debug_assert!(self.is_alive(row), "a sprite ends only once");
        // It stays where it ended, for its trail and for what follows it.
        let motion = self.motion(row, self.now - (time - self.epoch) as f32);
        self.set_motion(row, motion);
        if let Some(Some(identity)) = self.identity.stored_mut().get_mut(row) {
            identity.ended_at = time;
        }
        self.trails.end(row, motion.0, time, system);
        self.born[row] = ENDED;
        self.counts.alive -= 1;
        self.ended.push(row as u32);
    }

    /// Whether anything cares where and when its sprites end.
    pub fn is_watched(&self) -> bool {
        !self.identity.is_unused() || self.trails.are_attached()
    }

    /// Ends sprites of a store that is not watched.
    pub fn end_unwatched(&mut self, rows: &[u32]) {
        rows.iter().for_each(|&row| self.born[row as usize] = ENDED);
        self.counts.alive -= rows.len() as u32;
        self.ended.extend_from_slice(rows);
    }

    /// Puts the rows of the `count` oldest living sprites in `rows`.
    pub fn oldest(&self, count: usize, rows: &mut Vec<u32>) {
        rows.clear();
        rows.extend((0..self.len() as u32).filter(|&row| self.is_alive(row as usize)));
        if count < rows.len() {
            rows.select_nth_unstable_by(count, |&a, &b| {
                self.born[a as usize]
                    .total_cmp(&self.born[b as usize])
                    .then(a.cmp(&b))
            });
            rows.truncate(count);
        }
        rows.sort_unstable();
    }

    pub fn remove_ended(&mut self, plays: &mut Plays) {
        let ended = &mut self.ended;
        // From the back, so that the sprite that fills a gap is never one that has ended.
        ended.sort_unstable();
        let rows = || ended.iter().rev().map(|&row| row as usize);
        let len = self.born.len();
        if !(self.carrier.is_unused() && self.identity.is_unused()) {
            for (row, last) in rows().zip((0..len).rev()) {
                plays.anchors.release(*self.carrier.get(row));
                self.identity
                    .get(last)
                    .iter()
                    .for_each(|identity| self.rows[identity.slot] = row as u32);
                self.identity
                    .get(row)
                    .iter()
                    .for_each(|identity| self.rows.remove(identity.slot));
                self.carrier.swap_remove(row, last);
                self.identity.swap_remove(row, last);
            }
        }
        // A column at a time, so that its cache misses overlap.
        self.turn.remove_rows(ended, len);
        self.aspect.remove_rows(ended, len);
        self.scale.remove_rows(ended, len);
        self.orientation.remove_rows(ended, len);
        self.touched.remove_rows(ended, len);
        self.common.remove_rows(ended, len);
        self.trails.remove_rows(ended, len);
        rows().for_each(|row| _ = self.positions.swap_remove(row));
        rows().for_each(|row| _ = self.born.swap_remove(row));
        rows().for_each(|row| _ = self.inverse_lifetime.swap_remove(row));
        rows().for_each(|row| plays.release(self.velocities.swap_remove(row).play));
        self.ended.clear();
        self.settled = self.len();
        debug_assert_eq!(self.len(), self.counts.alive as usize);
        if self.now >= ERA {
            self.born.iter_mut().for_each(|born| *born -= ERA);
            (self.epoch, self.now) = (self.epoch + f64::from(ERA), self.now - ERA);
        }
    }

    pub fn update_trails(&mut self, system: &CompiledSystem, time: f64, plays: &mut Plays) {
        // The trails are taken out, since finding where a sprite is borrows the whole store.
        let mut trails = std::mem::take(&mut self.trails);
        trails.update(system, time, plays, |row| self.motion(row, 0.0).0);
        self.trails = trails;
    }

    pub fn shift(&mut self, by: Vec3) {
        self.positions
            .iter_mut()
            .for_each(|place| *place += by.extend(0.0));
        self.common.shift(by);
        self.trails.shift(by);
    }

    pub fn mix_into(&self, key: Key) -> Key {
        let key = self.trails.mix_into(key.with(self.counts.born));
        (0..self.len()).fold(key, |key, row| {
            let (position, velocity) = self.motion(row, 0.0);
            let key = key
                .with_vectors([position, velocity])
                .with_floats([
                    self.age(row),
                    self.inverse_lifetime[row],
                    self.positions[row].w,
                    self.aspect.get(row).0,
                ])
                .with_floats(*self.turn.get(row))
                .with_floats(*self.touched.get(row));
            self.common.mix_into(row, key)
        })
    }
}
