//! All that gameplay may do to decoration.

use glam::Vec3;

use super::trails::alpha_of_body;
use super::{Decoration, DecorationRules, GameplayView};
use crate::program::{ActionId, BodyRef, BodySystem, CompiledSystem};
use crate::sim::bodies::BodyStore;
use crate::sim::budget::Footprint;
use crate::sim::emit::Newborn;
use crate::sim::plays::ActionContext;
use crate::sim::rules::{RuleEnv, run_one};

/// No method returns anything, so nothing that gameplay does can depend on decoration.
pub(crate) struct DecorationSink<'a>(&'a mut Decoration);

impl<'a> DecorationSink<'a> {
    pub fn new(decoration: &'a mut Decoration) -> Self {
        Self(decoration)
    }

    /// Runs an action that leads to nothing but sprites and sounds.
    #[inline]
    pub fn run(
        &mut self,
        action: ActionId,
        context: &ActionContext,
        env: RuleEnv<'_>,
        gameplay: GameplayView<'_>,
    ) {
        let Decoration {
            cues, scheduler, ..
        } = &mut *self.0;
        if cues.repeats_action(env.program.action(action), context, env.plays, env.clock) {
            return;
        }
        // In a replay even a single volley waits as a timer.
        if cues.is_replaying() && !scheduler.budget.admit_emitter(scheduler.timer_count()) {
            return;
        }
        run_one(
            &mut DecorationRules {
                env,
                gameplay,
                state: self.0,
            },
            action,
            context,
        );
    }

    /// Gives a newborn its trail, if it is to have one, has none from before a rollback, and the
    /// budget of decoration has room.
    #[inline]
    pub fn note_birth(
        &mut self,
        body: BodyRef,
        newborn: &Newborn,
        context: &ActionContext,
        system: &CompiledSystem,
        RuleEnv { plays, clock, .. }: RuleEnv<'_>,
    ) {
        if self
            .0
            .cues
            .repeats_birth((body, newborn.key), context, plays, clock)
        {
            return;
        }
        let Some(style) = system
            .trail
            .as_ref()
            .filter(|_| self.0.audience.share() > 0.0)
        else {
            return;
        };
        let trails = &mut self.0.body_trails[body.system];
        let memory = &mut self.0.body_trail_memory[body.system];
        if self
            .0
            .scheduler
            .budget
            .admit_births(1, Footprint::of_trail(style), trails.len(), memory)
            == 1
        {
            trails.begin(body.slot as usize, newborn, context, system, plays);
            self.0.active_body_trails.insert(body.system);
        }
    }

    #[inline]
    pub fn bounce_trail(
        &mut self,
        body: BodyRef,
        position: Vec3,
        time: f64,
        system: &CompiledSystem,
    ) {
        self.0.body_trails[body.system].bounce(body.slot as usize, position, time, system);
    }

    /// Call it while the body's `store` still has its lifetime.
    #[inline]
    pub fn end_trail(
        &mut self,
        particle: BodyRef,
        position: Vec3,
        time: f64,
        body: &BodySystem,
        store: &BodyStore,
    ) {
        let trails = &mut self.0.body_trails[particle.system];
        let slot = particle.slot as usize;
        if body
            .system
            .trail
            .as_ref()
            .is_some_and(|trail| trail.shape.fades)
        {
            trails.fade(slot, alpha_of_body(store, body, slot, time));
        }
        trails.end(slot, position, time, &body.system);
    }
}
