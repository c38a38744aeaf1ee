//! The birth and the end of a particle.

use super::Step;
use super::state::scenery;
use crate::collision::SKIN;
use crate::defs::{Aim, Cause, Range, Spawn, Trigger};
use crate::math::{Key, Site};
use crate::program::{ParticleRef, SystemRef};
use crate::sim::EventKind;
use crate::sim::bodies::flag;
use crate::sim::emit::Volley;
use crate::sim::plays::{ActionContext, Plane, Scope};
use crate::sim::steering::Targets;

/// The metres between a surface and a sprite born on it, which also keep a scorch mark from flickering.
const SPRITE_CLEARANCE: f32 = 0.01;

impl Step<'_> {
    pub(super) fn spawn(&mut self, system: SystemRef, spawn: &Spawn, context: &ActionContext, key: Key) {
        let play = &self.state.plays[context.play];
        let site_target = || {
            let targets = Targets { scenery: scenery!(self), host: &self.state.targets };
            Some(targets.locate(play.target?, context.time, &self.state.bodies)?.0)
        };
        let target = if spawn.aim == Aim::Target { context.target.or_else(site_target) } else { None };
        if system.is_body {
            let clearance = self.program.bodies[system.index as usize].radius * play.scale + 2.0 * SKIN;
            self.spawn_bodies(system.index, &Volley::new(spawn, context, key, play.scale, clearance, target), context);
        } else {
            self.spawn_sprites(
                system.index,
                &Volley::new(spawn, context, key, play.scale, SPRITE_CLEARANCE, target),
                context,
            );
        }
    }

    fn spawn_sprites(&mut self, system: u32, volley: &Volley<'_>, context: &ActionContext) {
        let sprite = &self.program.sprites[system as usize];
        let outlived = |life: Range| context.time + f64::from(life.max) < self.state.clock.start;
        if context.scope == Scope::OnlySprites
            && !sprite.system.has_rules
            && sprite.system.lifetime.is_some_and(outlived)
        {
            // A prewarm's long-gone sprites must not use up the births of those that are still there.
            return;
        }
        let store = &mut self.state.sprites[system as usize];
        let count = store.counts.admit(volley.count, &sprite.system);
        if store.counts.born_this_step == 0 {
            self.state.busy_sprites.add(system);
        }
        store.prepare(count, sprite, self.world.gravity, &self.state.clock);
        let has_rules = !sprite.system.rules(Trigger::Birth).is_empty();
        for index in 0..count {
            let (state, newborn) = (&mut *self.state, volley.newborn(index));
            let store = &mut state.sprites[system as usize];
            let row = store.add(&newborn, context, sprite, &mut state.plays, &mut state.anchors);
            if has_rules && let Some(particle) = self.sprite_ref(system, row) {
                let site = Site::at(newborn.position)
                    .moving(newborn.velocity)
                    .facing(newborn.velocity.normalize_or(newborn.aim));
                let event = self.event(Trigger::Birth, particle, row, site, context.time);
                self.state.report_at(EventKind::Birth { particle: self.program.id_of(particle) }, &event.context);
                self.state.wait(event);
            }
        }
    }

    fn spawn_bodies(&mut self, system: u32, volley: &Volley<'_>, context: &ActionContext) {
        let body = &self.program.bodies[system as usize];
        let count = self.state.bodies[system as usize].counts.admit(volley.count, &body.system);
        self.state.busy_bodies.add(system);
        for index in 0..count {
            self.make_room(system, body.system.capacity - 1, context.time);
            let (state, newborn) = (&mut *self.state, volley.newborn(index));
            let store = &mut state.bodies[system as usize];
            let slot = store.add(&newborn, context, body, state.has_swept, &mut state.plays);
            let particle = store.particle(system, slot);
            if store.is_rigid {
                let absent_in = if state.has_swept { state.clock.step } else { 0 };
                store.enter_world(particle, body, &state.plays, absent_in, &mut state.surfaces, self.world);
            }
            let kind = EventKind::Birth { particle: self.program.id_of(particle) };
            state.report(kind, context.time, newborn.position, newborn.velocity, context.play);
            if self.has_rules(particle, Trigger::Birth) {
                let site = self.state.bodies[system as usize].site(slot, body, newborn.position, 0.0);
                let event = self.event(Trigger::Birth, particle, slot, site, context.time);
                self.state.wait(event);
            }
        }
    }

    /// Ends the oldest bodies of a system that has `ReplaceOldest`, until no more than `most` are alive.
    #[inline]
    fn make_room(&mut self, system: u32, most: u32, time: f64) {
        while self.state.bodies[system as usize].counts.alive > most {
            let store = &mut self.state.bodies[system as usize];
            let Some(slot) = store.oldest() else { return };
            store.counts.dropped += 1;
            self.end_body(system, slot, time, Cause::Replaced, None);
        }
    }

    /// A sprite as something that rules can be about, if its system has any.
    pub fn sprite_ref(&self, system: u32, row: usize) -> Option<ParticleRef> {
        let identity = self.state.sprites[system as usize].identity.get(row).as_ref()?;
        Some(ParticleRef { is_body: false, system, slot: identity.slot, serial: identity.serial })
    }

    /// Ends a particle, unless it has ended already. `surface` is one that it has just hit.
    pub fn end(&mut self, particle: ParticleRef, time: f64, cause: Cause, surface: Option<Plane>) {
        match self.state.row_of(particle) {
            Some(slot) if particle.is_body => self.end_body(particle.system, slot, time, cause, surface),
            Some(row) => self.end_sprite(particle.system, row, time, cause, surface),
            None => {}
        }
    }

    pub fn end_body(&mut self, system: u32, slot: usize, time: f64, cause: Cause, surface: Option<Plane>) {
        let (state, body) = (&mut *self.state, &self.program.bodies[system as usize]);
        let store = &mut state.bodies[system as usize];
        let (particle, play, time) =
            (store.particle(system, slot), store.records[slot].play, time.max(store.records[slot].born));
        let position =
            if state.has_swept { store.position_at(slot, time, &state.clock) } else { store.motion[slot].position };
        let velocity = store.motion[slot].velocity;
        let ago = if state.has_swept && !store.has(slot, flag::LATE) { (state.clock.end - time) as f32 } else { 0.0 };
        store.end(slot, position, time, body);
        store.leave_world(slot, &mut state.surfaces, self.world);
        state.report(
            EventKind::Destroy { particle: self.program.id_of(particle), cause },
            time,
            position,
            velocity,
            play,
        );
        if body.system.rules(Trigger::Destroy).iter().any(|rule| rule.takes(cause)) {
            let site = self.state.bodies[system as usize].site(slot, body, position, ago);
            let mut event = self.event(Trigger::Destroy, particle, slot, site, time);
            (event.cause, event.context.surface) = (Some(cause), surface);
            self.state.wait(event);
        }
    }

    pub fn end_sprite(&mut self, system: u32, row: usize, time: f64, cause: Cause, surface: Option<Plane>) {
        let sprite = &self.program.sprites[system as usize];
        self.state.sprites[system as usize].end(row, time, &sprite.system);
        if !sprite.system.rules(Trigger::Destroy).is_empty()
            && let Some(particle) = self.sprite_ref(system, row)
        {
            let site = self.state.sprites[system as usize].site(row);
            let mut event = self.event(Trigger::Destroy, particle, row, site, time);
            (event.cause, event.context.surface) = (Some(cause), surface);
            self.state.report_at(EventKind::Destroy { particle: self.program.id_of(particle), cause }, &event.context);
            self.state.wait(event);
        }
    }
}
