//! Runs the actions of gameplay. A new kind is one arm of `perform_own`.

use glam::Vec3;

use super::GameplayRules;
use crate::collision::Surfaces;
use crate::defs::Cause;
use crate::math::Key;
use crate::program::{ActionId, CompiledAction, GameplayOp, NearestAim, Op, ParticleRef};
use crate::sim::bodies::Bodies;
use crate::sim::decoration::GameplayView;
use crate::sim::particles::CommonColumns;
use crate::sim::plays::{ActionContext, AnchorId};
use crate::sim::rules::{
    Interpreter, Layer, RuleEnv, Scheduler, TimerPhase, run_one, run_pending, run_timers,
};
use crate::sim::steering::TargetFinder;
use crate::sim::world_view::WorldView;

/// Runs the timers and waiting rules that are due by this point of the step, and all that they set
/// off.
pub(crate) fn run_due(rules: &mut GameplayRules<'_>) {
    loop {
        let mut any = run_pending(rules);
        any |= run_timers(rules, TimerPhase::BeforePhysics);
        any |= rules.bodies.have_moved && run_timers(rules, TimerPhase::AfterMoving);
        any |= rules.bodies.have_moved && run_timers(rules, TimerPhase::Cosmetic);
        if !any {
            break;
        }
    }
}

impl GameplayRules<'_> {
    pub(super) fn view(&self) -> GameplayView<'_> {
        GameplayView {
            world: self.world,
            surfaces: self.surfaces,
            bodies: self.bodies,
            targets: self.targets,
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

    fn bodies(&self) -> &Bodies {
        self.bodies
    }

    fn target_of(&self, context: &ActionContext) -> Option<Vec3> {
        let view = WorldView {
            world: self.world,
            program: self.env.program,
            surfaces: self.surfaces,
            plays: self.env.plays,
            clock: self.env.clock,
        };
        TargetFinder {
            view,
            host: self.targets,
        }
        .aimed_at(context, &self.bodies.stores)
    }

    fn find_nearest(
        &mut self,
        aim: &NearestAim,
        context: &ActionContext,
        key: Key,
    ) -> Option<(Vec3, Vec3)> {
        self.nearest_match(aim, context, key)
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
            GameplayOp::Blast(blast) => {
                self.blast(blast, context, key);
            }
            GameplayOp::Within(within) => {
                self.within(action, within, context, key);
            }
            GameplayOp::Ray(ray) => {
                self.ray(action, ray, context, key);
            }
            GameplayOp::Damage(name, amount) => {
                if let Some(amount) = self.evaluator(context, key).number(amount) {
                    self.damage(*name, amount, context);
                }
            }
            GameplayOp::Steer(steer) => {
                self.steer(steer, context, key);
            }
            GameplayOp::Stick => self.stick(context),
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
