//! Moves the sprites and runs their rules, with the rest of the decoration.

use super::triggers::{CollideFilterInput, Collision, Other};
use super::{Step, TimerPhase};
use crate::defs::{Cause, Trigger};
use crate::program::SpriteSystem;
use crate::sim::EventKind;
use crate::sim::plays::Plane;
use crate::sim::sprites::{SpriteHit, SpriteStore, Surroundings};

impl Step<'_> {
    pub fn run_decoration(&mut self) {
        self.each_sprite_system(|step, system| step.move_sprites(system, SpriteStore::advance));
        // Timers come last, since one may follow a sprite and must know where and when that ends.
        while self.settle_newborns() || self.run_timers(TimerPhase::Decoration) || self.replace_oldest() {}
    }

    /// Returns whether anything happened.
    fn settle_newborns(&mut self) -> bool {
        let mut any = self.run_waiting(true);
        self.each_sprite_system(|step, system| {
            if step.state.sprites[system as usize].has_unsettled() {
                // `Birth` rules run where the sprite was born.
                step.run_waiting(true);
                step.move_sprites(system, SpriteStore::settle);
                any = true;
            }
        });
        any
    }

    fn move_sprites(&mut self, system: u32, mover: fn(&mut SpriteStore, &SpriteSystem, Surroundings<'_>) -> usize) {
        let (state, sprite) = (&mut *self.state, &self.program.sprites[system as usize]);
        let around = Surroundings {
            world: self.world,
            program: self.program,
            surfaces: &state.surfaces,
            motions: &mut state.motions,
            plays: &state.plays,
            clock: &state.clock,
            workers: self.workers,
        };
        let store = &mut state.sprites[system as usize];
        let blocks = mover(store, sprite, around);
        let outputs = std::mem::take(&mut store.outputs);
        for block in &outputs[..blocks] {
            block.hits.iter().for_each(|hit| self.sprite_hit(system, hit));
            if self.state.sprites[system as usize].is_watched() {
                block.expired.iter().for_each(|&row| self.sprite_timeout(system, row as usize));
            } else {
                self.state.sprites[system as usize].end_unwatched(&block.expired);
            }
        }
        self.state.sprites[system as usize].outputs = outputs;
    }

    fn sprite_hit(&mut self, system: u32, hit: &SpriteHit) {
        let (row, surfaces) = (hit.row as usize, &self.state.surfaces);
        let Some(particle) = self.sprite_ref(system, row) else { return };
        let as_body = surfaces
            .particle(hit.collider)
            .map(|rigid| Other::Body { system: rigid.particle.system, team: rigid.team });
        let collision = Collision {
            time: hit.time,
            surface: Plane { point: hit.point, normal: hit.normal },
            velocity: hit.velocity,
            thing: surfaces.thing(hit.collider, self.program),
            meeting: CollideFilterInput {
                other: as_body.unwrap_or(Other::Collider(hit.collider)),
                passes: false,
                closing: hit.closing,
            },
        };
        if let Some(mut event) = self.report_strike(particle, row, &collision) {
            self.run_rules(&mut event);
        }
    }

    fn sprite_timeout(&mut self, system: u32, row: usize) {
        let store = &self.state.sprites[system as usize];
        if !store.is_alive(row) {
            return;
        }
        let time = store.expiry(row).min(self.state.clock.end);
        if let Some(particle) =
            self.sprite_ref(system, row).filter(|&particle| self.has_rules(particle, Trigger::Timeout))
        {
            let mut event = self.event(Trigger::Timeout, particle, row, store.site(row), time);
            self.state.report_at(EventKind::Timeout { particle: self.program.id_of(particle) }, &event.context);
            self.run_rules(&mut event);
        }
        if self.state.sprites[system as usize].is_alive(row) {
            self.end_sprite(system, row, time, Cause::Timeout, None);
        }
    }

    /// Sprites are in no order, so the oldest are found once for all of a step's births. Returns whether any ended.
    fn replace_oldest(&mut self) -> bool {
        let mut any = false;
        self.each_sprite_system(|step, system| {
            let (store, limits) =
                (&mut step.state.sprites[system as usize], &step.program.sprites[system as usize].system);
            let excess = store.counts.alive.saturating_sub(limits.capacity);
            if excess > 0 {
                let mut rows = std::mem::take(&mut step.state.scratch);
                store.oldest(excess as usize, &mut rows);
                store.counts.dropped += u64::from(excess);
                rows.iter().for_each(|&row| {
                    step.end_sprite(system, row as usize, step.state.clock.end, Cause::Replaced, None)
                });
                (step.state.scratch, any) = (rows, true);
            }
        });
        any
    }
}
