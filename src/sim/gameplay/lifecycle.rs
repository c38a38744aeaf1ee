//! The birth and the end of a body, whatever causes them.

use std::collections::VecDeque;

use rapier3d::prelude::PhysicsWorld;

use super::area::AreaScratch;
use crate::collision::{Impulse, SKIN, Surfaces};
use crate::defs::{Aim, Cause, Trigger};
use crate::math::Key;
use crate::program::{BodyRef, BodySystemId, CompiledSpawn};
use crate::sim::bodies::{Bodies, flag};
use crate::sim::budget::{BirthGrid, Footprint};
use crate::sim::decoration::DecorationSink;
use crate::sim::emit::{Birthing, Newborn, Volley};
use crate::sim::events::EventKind;
use crate::sim::plays::{ActionContext, HostTargets, Struck};
use crate::sim::rules::{Interpreter, RuleEnv, Scheduler};
use crate::sim::steering::{Candidates, TargetFinder};
use crate::sim::world_view::WorldView;

#[derive(Debug, Default)]
pub(crate) struct RuleScratch {
    pub area: AreaScratch,
    births: BirthGrid,
    candidates: Candidates,
    /// The slots of the bodies that are to end for lack of a target.
    lost: VecDeque<u32>,
}

impl RuleScratch {
    /// Call it when everything may have moved.
    pub fn forget(&mut self, bodies: &Bodies) {
        self.area.forget(bodies);
        self.births.forget();
    }
}

/// All that the actions of gameplay may touch.
pub(crate) struct GameplayRules<'a> {
    pub env: RuleEnv<'a>,
    pub world: &'a mut PhysicsWorld,
    pub bodies: &'a mut Bodies,
    pub surfaces: &'a mut Surfaces,
    pub targets: &'a HostTargets,
    pub scheduler: &'a mut Scheduler,
    pub decoration: DecorationSink<'a>,
    pub scratch: &'a mut RuleScratch,
    pub impulses: &'a mut Vec<Impulse>,
}

impl GameplayRules<'_> {
    pub(super) fn spawn(
        &mut self,
        system: BodySystemId,
        spawn: &CompiledSpawn,
        context: &ActionContext,
        key: Key,
    ) {
        let RuleEnv { program, clock, .. } = self.env;
        let body = &program.bodies[system];
        let birthing = Birthing {
            system: &body.system,
            radius: body.radius,
            margin: 2.0 * SKIN,
            target: (spawn.aim == Aim::Target)
                .then(|| self.target_of(context))
                .flatten(),
        };
        let ledgers = self.scheduler.ledgers(self.env.plays);
        let Some(mut volley) = Volley::new(spawn, context, key, birthing, ledgers) else {
            return;
        };

        let store = &mut self.bodies.stores[system];
        if store.end == 0 {
            // A system's search tree is left as it is while the system is idle.
            self.scratch.area.bodies[system].forget();
        }
        let room = store.counts.room_for(volley.count, &body.system);
        let footprint = Footprint::of_body(body).placed_by(spawn, &body.system, program);
        let is_late = self.bodies.have_moved;
        self.bodies.active.insert(system);
        // Those that may overlap a lot have each a price of their own, and are admitted one by one.
        let may_crowd = room > 0
            && !self.scheduler.budget.is_out_of_work()
            && self.scratch.births.prepare(
                (system, body),
                volley.size(),
                room,
                self.bodies,
                program,
            );
        let mut count = if may_crowd {
            room
        } else {
            self.admit(system, room, footprint)
        };
        for index in 0..count {
            let Some(newborn) = volley.newborn(index, self.scheduler.ledgers(self.env.plays))
            else {
                continue;
            };
            let context = volley.context();
            if may_crowd && !self.admit_among_others(system, &newborn, footprint) {
                count = index;
                break;
            }
            self.make_room(system, body.system.capacity - 1, context.time);
            let store = &mut self.bodies.stores[system];
            let slot = store.add(&newborn, context, body, is_late, self.env.plays);
            let particle = store.body_ref(system, slot);
            self.decoration.note_birth(
                particle,
                &newborn,
                context,
                &body.system,
                self.env.reborrow(),
            );
            self.scratch.area.note_moved(particle);
            if store.is_rigid {
                let absent_in = if is_late { clock.step } else { 0 };
                store.enter_world(
                    particle,
                    body,
                    self.env.plays,
                    absent_in,
                    self.surfaces,
                    self.world,
                );
            }
            let kind = EventKind::Birth {
                particle: program.id_of(particle),
            };
            self.env.report(
                kind,
                context.time,
                newborn.position,
                store.motion[slot].velocity,
                context.play,
            );
            if !body.system.rules(Trigger::Birth).is_empty() {
                let site = store.site(slot, body, newborn.position, 0.0);
                let lineage = store.lineage(slot, context.time, clock);
                let event = self.env.trigger_event(
                    Trigger::Birth,
                    particle.into(),
                    &lineage,
                    site,
                    context.time,
                );
                self.scheduler.defer(event, self.env.plays);
            }
        }
        self.bodies.stores[system]
            .counts
            .count_drops(volley.count, room, count);
    }

    /// How many of `count` bodies the budget has room for.
    #[inline]
    fn admit(&mut self, system: BodySystemId, count: u32, footprint: Footprint) -> u32 {
        let store = &mut self.bodies.stores[system];
        let in_use = store.slots_in_use();
        self.scheduler
            .budget
            .admit_births(count, footprint, in_use, &mut store.counts.reservation)
    }

    /// Whether the budget has room for one body and all that it will overlap.
    fn admit_among_others(
        &mut self,
        system: BodySystemId,
        newborn: &Newborn,
        mut footprint: Footprint,
    ) -> bool {
        let body = &self.env.program.bodies[system];
        let overlaps = self.scratch.births.add_newborn(
            (system, body),
            newborn.position,
            newborn.scale * newborn.size,
            self.world,
        );
        footprint.birth += overlaps;
        let is_admitted = self.admit(system, 1, footprint) == 1;
        if !is_admitted {
            // Finding that out was work too, so a flood of such births cannot go on asking.
            self.scheduler.budget.count_work(overlaps);
        }
        is_admitted
    }

    /// Gives each guided body its target for this step, and ends those that must end for lack of
    /// one.
    pub fn choose_targets(&mut self) {
        let RuleEnv { program, clock, .. } = self.env;
        let mut cursor = None;
        while let Some(system) = self.bodies.active.advance(&mut cursor) {
            let view = WorldView {
                world: self.world,
                program,
                surfaces: self.surfaces,
                plays: self.env.plays,
                clock,
            };
            let RuleScratch {
                candidates, lost, ..
            } = &mut *self.scratch;
            TargetFinder {
                view,
                host: self.targets,
            }
            .choose(
                system,
                &mut self.bodies.stores,
                candidates,
                &mut self.scheduler.budget,
                lost,
            );
            while let Some(slot) = self.scratch.lost.pop_front() {
                self.end(
                    self.bodies.stores[system].body_ref(system, slot as usize),
                    clock.start,
                    Cause::Lost,
                    None,
                );
            }
        }
    }

    /// Ends the oldest bodies of a system that has `ReplaceOldest`, until no more than `most` are
    /// alive.
    #[inline]
    fn make_room(&mut self, system: BodySystemId, most: u32, time: f64) {
        while self.bodies.stores[system].counts.alive > most {
            let store = &mut self.bodies.stores[system];
            let Some(slot) = store.oldest() else { return };
            store.counts.dropped += 1;
            let oldest = store.body_ref(system, slot);
            self.end(oldest, time, Cause::Replaced, None);
        }
    }

    /// Ends a body, unless it has ended already. `surface` is one that it has just hit.
    pub fn end(&mut self, particle: BodyRef, time: f64, cause: Cause, surface: Option<Struck>) {
        self.end_with_credit(particle, time, cause, None, surface);
    }

    /// The same, where `by` is the owner of what killed it.
    pub(super) fn end_with_credit(
        &mut self,
        particle: BodyRef,
        time: f64,
        cause: Cause,
        by: Option<u64>,
        surface: Option<Struck>,
    ) {
        let Some(slot) = self.bodies.slot_of(particle) else {
            return;
        };
        let RuleEnv { program, clock, .. } = self.env;
        let body = &program.bodies[particle.system];
        let record = &self.bodies.stores[particle.system].records[slot];
        let play = record.play;
        let time = time.max(record.born);
        let position = self.bodies.position_at(particle, time, clock);

        let store = &mut self.bodies.stores[particle.system];
        let velocity = store.motion[slot].velocity;
        let has_flown = self.bodies.have_moved && !store.has(slot, flag::LATE);
        self.decoration
            .end_trail(particle, position, time, body, store);
        store.end(slot, position, time);
        store.leave_world(slot, self.surfaces, self.world);

        self.env.report(
            EventKind::Destroy {
                particle: program.id_of(particle),
                cause,
                by,
            },
            time,
            position,
            velocity,
            play,
        );
        if body
            .system
            .rules(Trigger::Destroy)
            .iter()
            .any(|rule| rule.takes(cause))
        {
            let ago = if has_flown {
                (clock.end - time) as f32
            } else {
                0.0
            };
            let site = store.site(slot, body, position, ago);
            let lineage = store.lineage(slot, time, clock);
            let mut event =
                self.env
                    .trigger_event(Trigger::Destroy, particle.into(), &lineage, site, time);
            event.cause = Some(cause);
            event.context.surface = surface;
            self.scheduler.defer(event, self.env.plays);
        }
    }
}
