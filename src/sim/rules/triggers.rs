//! Matches what has happened to a particle against its system's rules.

use std::collections::VecDeque;

use glam::{Vec3, Vec4};
use rapier3d::geometry::ColliderHandle;

use super::{SimState, Step};
use crate::collision::{FilterData, Thing};
use crate::defs::{Cause, Trigger};
use crate::math::{Site, look_along};
use crate::program::{CompiledRule, Name, ParticleRef};
use crate::sim::plays::{ActionContext, Follows, Plane, PlayId};

/// Something that has happened to a particle. It stands alone, so it can wait until after the particle is gone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TriggerEvent {
    pub trigger: Trigger,
    pub particle: ParticleRef,
    pub context: ActionContext,
    /// Its ancestors in its own system.
    generation: u32,
    pub cause: Option<Cause>,
    pub meeting: Option<CollideFilterInput>,
}

/// What the filters of `Collide` ask about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CollideFilterInput {
    pub other: Other,
    /// The other is a sensor, or pierced.
    pub passes: bool,
    pub closing: f32,
}

/// The thing that was hit, in a form that outlasts it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Other {
    Collider(ColliderHandle),
    Body { system: u32, team: Option<Name> },
}

/// A hit, as one of its two sides sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Collision {
    pub time: f64,
    pub surface: Plane,
    pub velocity: Vec3,
    pub thing: Thing,
    pub meeting: CollideFilterInput,
}

/// `Birth` and `Destroy` rules wait here, so that a long chain is a loop and not a deep recursion.
#[derive(Clone, Debug, Default)]
pub(crate) struct PendingRules {
    births: VecDeque<TriggerEvent>,
    ends: VecDeque<TriggerEvent>,
}

impl PendingRules {
    pub fn shift(&mut self, by: Vec3) {
        self.ends.iter_mut().for_each(|event| event.context.shift(by));
    }
}

impl SimState {
    pub(super) fn wait(&mut self, event: TriggerEvent) {
        self.plays.hold(event.context.play);
        let waiting = &mut self.waiting[usize::from(!event.particle.is_body)];
        if event.trigger == Trigger::Birth { waiting.births.push_back(event) } else { waiting.ends.push_back(event) }
    }

    /// Where a living particle is in its store.
    #[inline]
    pub fn row_of(&self, particle: ParticleRef) -> Option<usize> {
        if particle.is_body {
            self.bodies
                .get(particle.system as usize)?
                .is_alive(particle.slot, particle.serial)
                .then_some(particle.slot as usize)
        } else {
            let store = self.sprites.get(particle.system as usize)?;
            store.row_of(particle.slot, particle.serial).filter(|&row| store.is_alive(row))
        }
    }

    #[inline]
    pub fn play_of(&self, particle: ParticleRef, row: usize) -> PlayId {
        match particle.is_body {
            true => self.bodies[particle.system as usize].records[row].play,
            false => self.sprites[particle.system as usize].play(row),
        }
    }
}

impl Step<'_> {
    #[inline]
    pub(super) fn has_rules(&self, particle: ParticleRef, trigger: Trigger) -> bool {
        !self.program.system(particle.is_body, particle.system).rules(trigger).is_empty()
    }

    pub(super) fn event(
        &mut self,
        trigger: Trigger,
        particle: ParticleRef,
        row: usize,
        site: Site,
        time: f64,
    ) -> TriggerEvent {
        let (state, system) = (&mut *self.state, self.program.system(particle.is_body, particle.system));
        let play = state.play_of(particle, row);
        let (common, key, target) = if particle.is_body {
            let store = &state.bodies[particle.system as usize];
            (&store.common, store.records[row].key, store.target_at(row, time, &state.clock))
        } else {
            let store = &state.sprites[particle.system as usize];
            (&store.common, store.identity.get(row).map(|identity| identity.key).unwrap_or_default(), None)
        };
        let (tint, own): (Vec4, _) = (*common.tint.get(row), *common.ancestry.get(row));
        // These can happen to one particle many times, and each time must be a new draw.
        let repeats = matches!(trigger, Trigger::Collide | Trigger::Aligned);
        let context = ActionContext {
            tint,
            ancestry: state.ancestries.of_children(own, system.name, system.generations),
            parent: key.fingerprint(),
            subject: Some(particle),
            target,
            is_decoration: !particle.is_body,
            ..ActionContext::new(site, time, play, if repeats { key.with(time.to_bits()) } else { key })
        };
        TriggerEvent {
            trigger,
            particle,
            context,
            generation: state.ancestries.count(own, system.name),
            cause: None,
            meeting: None,
        }
    }

    /// Reports a hit on a living particle, and gets its rules ready if it has any.
    pub(super) fn report_strike(
        &mut self,
        particle: ParticleRef,
        row: usize,
        collision: &Collision,
    ) -> Option<TriggerEvent> {
        let &Collision { time, surface, velocity, thing, meeting } = collision;
        let kind =
            crate::EventKind::Collide { particle: self.program.id_of(particle), normal: surface.normal, other: thing };
        self.state.report(kind, time, surface.point, velocity, self.state.play_of(particle, row));
        let rules = self.program.system(particle.is_body, particle.system).rules(Trigger::Collide);
        (!rules.is_empty()).then(|| {
            let mut site = Site::at(surface.point).moving(velocity);
            if rules.iter().any(|rule| rule.is_aimed) {
                site.rotation = look_along(surface.normal, Vec3::Y);
            }
            let mut event = self.event(Trigger::Collide, particle, row, site, time);
            if let Other::Collider(handle) = meeting.other {
                // Two things met at one moment must not share their draws.
                event.context.key = event.context.key.with(handle.into_raw_parts().0.into());
            }
            (event.context.surface, event.context.other, event.meeting) = (Some(surface), Some(thing), Some(meeting));
            event
        })
    }

    /// Runs every rule that matches, in the order written.
    pub(super) fn run_rules(&mut self, event: &mut TriggerEvent) {
        let &mut TriggerEvent { trigger, particle, .. } = event;
        if self.state.plays[event.context.play].is_killed {
            return;
        }
        for rule in self.program.system(particle.is_body, particle.system).rules(trigger) {
            // Out of budget, only what could keep a bullet from ending is worth a look.
            if !rule.destroys && !particle.is_body && self.state.budget.is_overdrawn(true) {
                self.state.budget.drop_actions(1);
                continue;
            }
            if !self.passes_filters(rule, event) {
                continue;
            }
            let context = &mut event.context;
            if rule.follows && context.anchor.is_none() && matches!(trigger, Trigger::Birth | Trigger::Aligned) {
                let follows =
                    if trigger == Trigger::Birth { Follows::Particle(particle) } else { Follows::Aligned(particle) };
                context.anchor = Some(self.state.anchors.add(follows, context.site, context.time));
            }
            self.run_all(&rule.then, context);
        }
        self.state.anchors.release(event.context.anchor.take());
    }

    fn passes_filters(&mut self, rule: &CompiledRule, event: &TriggerEvent) -> bool {
        let (play, particle) = (&self.state.plays[event.context.play], event.particle);
        if let Some(CollideFilterInput { other, passes, closing }) = event.meeting {
            let own = FilterData { team: play.team, ..FilterData::NOBODY };
            let other = || match other {
                Other::Collider(handle) => self.state.surfaces.filter_data(handle, false, self.program),
                Other::Body { system, team } => {
                    FilterData { team, ..FilterData::body(system, &self.program.bodies[system as usize]) }
                }
            };
            let wanted = if rule.with.is_empty() { !passes } else { own.sees(&rule.with, &other()) };
            let too_slow = rule.min_speed > 0.0 && closing < rule.min_speed * play.scale;
            if !wanted || too_slow || (!rule.without.is_empty() && own.sees(&rule.without, &other())) {
                return false;
            }
        }
        if event.cause.is_some_and(|cause| !rule.takes(cause))
            || rule.max_generation.is_some_and(|most| event.generation > most)
        {
            return false;
        }
        if rule.skip > 0 {
            // A particle that an earlier rule has just destroyed still has its row, and its count.
            let system = particle.system as usize;
            let counted = if particle.is_body {
                let store = &mut self.state.bodies[system];
                store.holds(particle.slot, particle.serial).then_some((&mut store.common, particle.slot as usize))
            } else {
                let store = &mut self.state.sprites[system];
                store.row_of(particle.slot, particle.serial).map(|row| (&mut store.common, row))
            };
            // Something that happens only once is always among those let go by.
            let happens_once = !matches!(event.trigger, Trigger::Collide | Trigger::Aligned);
            if happens_once || counted.is_none_or(|(common, row)| common.skips(row, rule.key, rule.skip)) {
                return false;
            }
        }
        rule.chance >= 1.0 || event.context.key.with(rule.key.0).random().unit() < rule.chance
    }

    /// Runs the waiting rules of bodies, or of sprites, and all that they lead to. Once the step's budget is spent,
    /// `Destroy` rules wait for the next. Returns whether any ran.
    #[inline]
    pub fn run_waiting(&mut self, of_sprites: bool) -> bool {
        let mut any = false;
        loop {
            let (waiting, budget) = (&mut self.state.waiting[usize::from(of_sprites)], &self.state.budget);
            let may_end = !budget.is_spent(of_sprites) || budget.is_backlog(waiting.ends.len());
            let Some(mut event) = waiting.births.pop_front().or_else(|| may_end.then(|| waiting.ends.pop_front())?)
            else {
                return any;
            };
            if !of_sprites {
                event.context.time = event.context.time.max(self.state.clock.start - f64::from(self.state.clock.dt));
            }
            self.run_rules(&mut event);
            self.state.plays.release(event.context.play);
            any = true;
        }
    }
}
