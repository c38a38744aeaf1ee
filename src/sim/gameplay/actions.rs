//! Runs the actions of gameplay. A new kind is one arm of `perform_own`.

use super::GameplayRules;
use super::area::Area;
use crate::collision::{Hittable, Surfaces};
use crate::defs::Cause;
use crate::math::Key;
use crate::program::{ActionId, CompiledAction, Filter, GameplayOp, Op, ParticleRef};
use crate::sim::budget::price;
use crate::sim::decoration::GameplayView;
use crate::sim::particles::CommonColumns;
use crate::sim::plays::{ActionContext, AnchorId};
use crate::sim::rules::{
    Interpreter, Layer, RuleEnv, Scheduler, TimerPhase, run_all, run_one, run_pending, run_timers,
};

/// Runs the timers and waiting rules that are due by this point of the step, and all that they set
/// off.
pub(crate) fn run_due(rules: &mut GameplayRules<'_>) {
    loop {
        let mut any = run_pending(rules);
        any |= run_timers(rules, TimerPhase::BeforePhysics);
        any |= rules.bodies.have_moved && run_timers(rules, TimerPhase::AfterMoving);
        if !any {
            break;
        }
    }
}

impl<'a> Interpreter<'a> for GameplayRules<'a> {
    const LAYER: Layer = Layer::Gameplay;

    #[inline]
    fn parts(&mut self) -> (&mut RuleEnv<'a>, &mut Scheduler) {
        (&mut self.env, self.scheduler)
    }

    fn surfaces(&self) -> &Surfaces {
        self.surfaces
    }

    #[inline]
    fn dispatch(&mut self, action: ActionId, context: &ActionContext) {
        match Layer::of(self.env.program.action(action), context) {
            Layer::Gameplay => run_one(self, action, context),
            Layer::Decoration => {
                let view = GameplayView {
                    world: self.world,
                    surfaces: self.surfaces,
                    bodies: self.bodies,
                    targets: self.targets,
                };
                self.decoration
                    .run(action, context, self.env.reborrow(), view);
            }
        }
    }

    #[inline]
    fn perform_own(&mut self, action: &'a CompiledAction, context: &ActionContext, key: Key) {
        debug_assert!(
            !action.is_decoration,
            "decoration is dispatched to its own interpreter"
        );
        let Op::Gameplay(op) = &action.op else { return };
        match op {
            GameplayOp::Spawn(system, spawn) => self.spawn(*system, spawn, context, key),
            GameplayOp::Blast(blast) => area(self).blast(blast, context),
            &GameplayOp::Damage(name, amount) => self.damage(name, amount, context),
            GameplayOp::Steer(steer) => self.steer(steer, context),
            GameplayOp::Stick => self.stick(context),
            GameplayOp::Within { radius, with, then } => within(
                self,
                *radius,
                with,
                then,
                &ActionContext { key, ..*context },
            ),
        }
    }

    #[inline]
    fn destroy_subject(&mut self, context: &ActionContext) {
        if let Some(ParticleRef::Body(body)) = context.subject {
            self.end(body, context.time, Cause::Rule, context.surface);
        }
    }

    #[inline]
    fn update_anchor(&mut self, anchor: AnchorId) {
        self.bodies.update_anchor(
            &mut self.env.plays.anchors[anchor],
            self.env.program,
            self.env.clock,
        );
    }

    fn columns_of(&mut self, particle: ParticleRef) -> Option<(&mut CommonColumns, usize)> {
        let ParticleRef::Body(body) = particle else {
            return None;
        };
        let store = &mut self.bodies.stores[body.system];
        store
            .holds(body.slot, body.serial)
            .then_some((&mut store.common, body.slot as usize))
    }
}

fn area<'r>(rules: &'r mut GameplayRules<'_>) -> Area<'r> {
    Area {
        program: rules.env.program,
        clock: rules.env.clock,
        plays: rules.env.plays,
        surfaces: rules.surfaces,
        world: rules.world,
        bodies: rules.bodies,
        budget: &mut rules.scheduler.budget,
        scratch: &mut rules.scratch.area,
    }
}

fn within(
    rules: &mut GameplayRules<'_>,
    radius: f32,
    with: &Filter,
    then: &[ActionId],
    context: &ActionContext,
) {
    let centre = context.site.position;
    let radius = radius * rules.env.plays[context.play].scale;
    let candidates = area(rules).gather(radius, with, context);
    rules
        .scheduler
        .budget
        .count_search(candidates.len() as u64 * price::VISIT);
    for index in candidates.clone() {
        let other = rules.scratch.area.found[index];
        // It is looked at only now, since the actions for an earlier one may have ended it.
        let Some(seen) = area(rules)
            .examine(other, context)
            .filter(|seen| seen.distance <= radius)
        else {
            continue;
        };
        let about = ActionContext {
            site: seen
                .site
                .rotated(context.site.rotation)
                .facing(seen.site.position - centre),
            key: context.key.with(seen.key),
            anchor: None,
            subject: if let Hittable::Body(body) = other {
                Some(body.into())
            } else {
                None
            },
            other: Some(rules.surfaces.thing(other, rules.env.program)),
            distance: Some(seen.distance),
            surface: None,
            ..*context
        };
        run_all(rules, then, &about);
    }
    rules.scratch.area.found.truncate(candidates.start);
}
