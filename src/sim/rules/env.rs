//! What the rules of gameplay and of decoration share.

use glam::Vec3;

use super::trigger::{Collision, TriggerEvent};
use crate::collision::{Hittable, Surfaces};
use crate::defs::Trigger;
use crate::math::{Canonical, Clock, Site, look_along};
use crate::program::{Needs, ParticleRef, Program};
use crate::sim::events::{Event, EventKind};
use crate::sim::particles::Lineage;
use crate::sim::plays::{ActionContext, ParticleFacts, PlayId, Plays, Struck};

pub(crate) struct RuleEnv<'a> {
    pub program: &'a Program,
    pub clock: &'a Clock,
    pub plays: &'a mut Plays,
    /// What the host will be told.
    pub events: &'a mut Vec<Event>,
}

impl RuleEnv<'_> {
    pub fn reborrow(&mut self) -> RuleEnv<'_> {
        RuleEnv {
            program: self.program,
            clock: self.clock,
            plays: self.plays,
            events: self.events,
        }
    }

    #[inline(always)]
    pub fn report(
        &mut self,
        kind: EventKind,
        time: f64,
        position: Vec3,
        velocity: Vec3,
        play: PlayId,
    ) {
        self.events.push(Event {
            kind,
            step: self.clock.step,
            time: time.clamp(self.clock.start, self.clock.end),
            position,
            velocity,
            effect: self.plays.id(play),
            owner: self.plays[play].owner,
        });
    }

    #[inline]
    pub fn report_at(&mut self, kind: EventKind, context: &ActionContext) {
        self.report(
            kind,
            context.time,
            context.site.position,
            context.site.velocity,
            context.play,
        );
    }

    pub fn trigger_event(
        &mut self,
        trigger: Trigger,
        particle: ParticleRef,
        lineage: &Lineage,
        site: Site,
        time: f64,
    ) -> TriggerEvent {
        let system = self.program.system(particle.system());
        let ancestries = &mut self.plays.ancestries;
        // Each time that a trigger repeats must be a new draw.
        let key = if trigger.repeats() {
            lineage.key.with(time.canonical_bits())
        } else {
            lineage.key
        };
        let generation = ancestries.count(lineage.ancestry, system.name);
        // One that was born before a reload gave it formulas has no origin.
        let (birthplace, born) = lineage.origin.unwrap_or((site.position, time));
        let context = ActionContext {
            facts: ParticleFacts {
                born,
                birthplace,
                travelled: match lineage.origin {
                    Some(_) => site.position.distance(birthplace),
                    None => 0.0,
                },
                generation: generation as f32,
                health: f32::NAN,
            },
            tint: lineage.tint,
            ancestry: ancestries.of_children(lineage.ancestry, system.name, system.generations),
            parent: lineage.key.fingerprint(),
            sender: Some(particle),
            subject: Some(particle),
            target: lineage.target,
            is_decoration: matches!(particle, ParticleRef::Sprite(_)),
            ..ActionContext::new(site, time, lineage.play, key)
        };
        TriggerEvent {
            trigger,
            particle,
            context,
            generation,
            cause: None,
            collide: None,
        }
    }

    /// Reports a hit on a living particle, and returns what its rules need if it has any.
    #[inline]
    pub fn report_collision(
        &mut self,
        particle: ParticleRef,
        lineage: &Lineage,
        collision: &Collision,
        surfaces: &Surfaces,
    ) -> Option<TriggerEvent> {
        let &Collision {
            time,
            surface,
            velocity,
            filter,
        } = collision;
        let other = surfaces.thing(filter.other, self.program);
        let kind = EventKind::Collide {
            particle: self.program.id_of(particle),
            normal: surface.normal,
            other,
            triangle: filter.triangle,
        };
        self.report(kind, time, surface.point, velocity, lineage.play);
        let system = self.program.system(particle.system());
        let rules = system.rules(Trigger::Collide);
        // A chain remembers a hit whether or not it has a rule for it, such as one for sparks.
        if rules.is_empty() && !system.needs.has_any(Needs::CHAIN) {
            return None;
        }
        let mut site = Site::at(surface.point).moving(velocity);
        if rules.iter().any(|rule| rule.is_aimed) {
            site.rotation = look_along(surface.normal, self.program.host.up);
        }
        let mut event = self.trigger_event(Trigger::Collide, particle, lineage, site, time);
        if let Hittable::Collider(handle) = filter.other {
            // Two things that are met at one moment must not share their draws.
            event.context.key = event.context.key.with(surfaces.number(handle).into());
        }
        event.context.surface = Some(Struck {
            point: surface.point,
            normal: surface.normal,
            incoming: velocity,
        });
        event.context.other = Some(other);
        event.collide = Some(filter);
        Some(event)
    }
}
