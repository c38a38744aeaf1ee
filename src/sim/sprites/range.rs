//! Where sprites can get to, worked out as they are born, so that an effect that is out of view need
//! not be looked at sprite by sprite. It decides only how quickly they are drawn.

use glam::{Vec3, Vec3A};

use super::SpriteStore;
use crate::math::{Aabb, Clock, Flight};
use crate::program::SpriteSystem;
use crate::sim::plays::{PlayId, Renumbering};

/// A box that holds some sprites for all of their lives. It has two parts, so that it can let go of
/// where an emitter was long ago.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SpriteRange {
    /// Each with the time by which all of its sprites have ended. Newborns join the second.
    parts: [(Aabb, f64); 2],
}

impl SpriteRange {
    #[inline]
    fn add(&mut self, bounds: Aabb, until: f64, now: f64) {
        if self.parts[0].1 < now {
            self.parts = [self.parts[1], (Aabb::EMPTY, 0.0)];
        }
        self.parts[1] = (self.parts[1].0.union(bounds), self.parts[1].1.max(until));
    }

    /// `None` if all of its sprites have ended.
    #[inline]
    pub fn bounds(&self, now: f64) -> Option<Aabb> {
        let living = self.parts.iter().filter(|part| part.1 >= now);
        living.map(|part| part.0).reduce(Aabb::union)
    }

    pub fn shift(&mut self, by: Vec3) {
        for (bounds, _) in &mut self.parts {
            bounds.min += Vec3A::from(by);
            bounds.max += Vec3A::from(by);
        }
    }
}

/// The range of each play's sprites, in all the systems that [have one](SpriteStore::range).
#[derive(Clone, Debug, Default)]
pub(crate) struct PlayRanges(Vec<SpriteRange>);

impl PlayRanges {
    /// By the index of the play.
    pub fn all(&self) -> &[SpriteRange] {
        &self.0
    }

    #[inline]
    fn of(&mut self, play: PlayId) -> &mut SpriteRange {
        if self.0.len() <= play.index() {
            self.0.resize_with(play.index() + 1, Default::default);
        }
        &mut self.0[play.index()]
    }

    pub fn renumber(&mut self, ids: &Renumbering<'_>) {
        let old = std::mem::take(&mut self.0);
        for (was, is) in ids.plays() {
            *self.of(is) = old.get(was.index()).copied().unwrap_or_default();
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.0.iter_mut().for_each(|range| range.shift(by));
    }
}

impl SpriteStore {
    /// A box that holds all that it draws, if that is known. So are the ranges of its plays then.
    pub fn range(&self, clock: &Clock) -> Option<Aabb> {
        let is_known = self.range_unknown_until < clock.start && self.len() == self.old;
        self.range.bounds(clock.start).filter(|_| is_known)
    }

    /// Call it when the sprites that are alive may go further than they could when they were born.
    pub fn forget_range(&mut self, clock: &Clock) {
        let until = clock.end + f64::from(self.longest_life);
        self.range_unknown_until = self.range_unknown_until.max(until);
    }

    /// Adds the sprites that were born in this step, which have been moved to the end of it.
    pub(super) fn extend_ranges(
        &mut self,
        sprite: &SpriteSystem,
        clock: &Clock,
        plays: &mut PlayRanges,
    ) {
        let system = &sprite.system;
        if self.old == self.len() {
            return;
        }
        if sprite.collide || sprite.local || system.forces.swirls() {
            return self.forget_range(clock);
        }
        let seconds = self.longest_life + clock.dt;
        let flight = Flight::new(system.drag, seconds);
        let fall = Vec3A::from(self.accel * flight.fall);
        // A force that varies acts at the start of each step, and so a little sooner.
        let stray = system.forces.widest_push * (flight.fall + 2.0 * clock.dt * flight.glide);
        let quad = &sprite.quad;
        let corner = (quad.pivot - 0.5).abs() + 0.5;
        let radius = system.curves.largest * libm::hypotf(corner.x * quad.aspect.max, corner.y);
        // A streak sticks out along its velocity, and what is drawn may be a step behind.
        let lead = quad.facing.stretch() * corner.y + clock.dt;
        let gain = (self.accel.abs().max_element() + system.forces.widest_push) * flight.glide;
        let until = clock.end + f64::from(seconds);

        let mut all = Aabb::EMPTY;
        let mut row = self.old;
        for run in self.plays[self.old..].chunk_by(|a, b| a == b) {
            let mut bounds = Aabb::EMPTY;
            for row in row..row + run.len() {
                let velocity = Vec3A::from(self.velocities[row].velocity);
                let scale = self.scale.get(row).0;
                let margin = self.positions[row].w * radius + (stray + gain * lead) * scale;
                let margin = velocity.abs() * lead + margin;
                let start = Vec3A::from_vec4(self.positions[row]);
                let own = Aabb {
                    min: start - margin,
                    max: start + margin,
                };
                bounds = bounds.union(own.swept(velocity * flight.glide).swept(fall * scale));
            }
            row += run.len();
            plays.of(run[0]).add(bounds, until, clock.start);
            all = all.union(bounds);
        }
        self.range.add(all, until, clock.start);
    }
}
