//! What gameplay and decoration each supply, so that rules and timers are written once.

use glam::Vec3;

use super::{RuleEnv, Scheduler, TimerPhase};
use crate::collision::Surfaces;
use crate::defs::Timing;
use crate::math::{Clock, Key};
use crate::program::{ActionId, CompiledAction, NearestAim, ParticleRef};
use crate::sim::bodies::Bodies;
use crate::sim::emit::Evaluator;
use crate::sim::emit::Timer;
use crate::sim::particles::CommonColumns;
use crate::sim::plays::{ActionContext, AnchorId, Plays};

/// The two halves of a simulation. Gameplay sets off decoration, and decoration never changes
/// gameplay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    Gameplay,
    Decoration,
}

impl Layer {
    #[inline]
    pub fn of(action: &CompiledAction, context: &ActionContext) -> Self {
        if action.is_decoration || context.is_decoration {
            Self::Decoration
        } else {
            Self::Gameplay
        }
    }

    pub fn timer_phase(
        self,
        action: &CompiledAction,
        context: &ActionContext,
        plays: &Plays,
    ) -> TimerPhase {
        let follows_particle = || {
            context
                .anchor
                .is_some_and(|anchor| !plays.anchors[anchor].is_hosts())
        };
        if self == Self::Gameplay && action.is_cosmetic {
            TimerPhase::Cosmetic
        } else if self == Self::Decoration || follows_particle() {
            TimerPhase::AfterMoving
        } else {
            TimerPhase::BeforePhysics
        }
    }

    /// When something that was due at `time` is done. Sprites catch up any way, and bodies by one
    /// step at most.
    #[inline]
    pub fn catch_up_from(self, time: f64, clock: &Clock) -> f64 {
        if self == Self::Decoration {
            time
        } else {
            time.max(clock.previous_start())
        }
    }
}

/// Whether anybody would notice what a timer makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Attention {
    Awake,
    /// Somebody has just come, so it makes the repeats that it has missed.
    CatchingUp,
    /// Nobody would. It holds when to look again, or `None` if the timer is over.
    Asleep(Option<f64>),
}

/// Runs the actions of one [`Layer`].
pub(crate) trait Interpreter<'a> {
    const LAYER: Layer;

    fn parts(&mut self) -> (&mut RuleEnv<'a>, &mut Scheduler);

    fn surfaces(&self) -> &Surfaces;

    fn bodies(&self) -> &Bodies;

    /// Where the target of the rule's body is, or else that of the play.
    fn target_of(&self, context: &ActionContext) -> Option<Vec3>;

    /// The position and velocity of what `aim: Nearest` aims at. Only gameplay searches.
    fn find_nearest(&mut self, _: &NearestAim, _: &ActionContext, _: Key) -> Option<(Vec3, Vec3)> {
        None
    }

    /// Hands an action to [`run_one`](super::run_one), with the interpreter of the layer that it
    /// belongs to.
    fn dispatch(&mut self, action: ActionId, context: &ActionContext);

    /// Does an action that only this layer can. `key` is for this one time.
    fn perform_own(&mut self, action: &'a CompiledAction, context: &ActionContext, key: Key);

    /// Ends the particle that a rule is about, unless it has ended already.
    fn destroy_subject(&mut self, context: &ActionContext);

    /// Brings an anchor up to date with the particle that it follows, which must have moved in this
    /// step.
    fn update_anchor(&mut self, anchor: AnchorId);

    /// A particle's columns and its row in them. One that has ended in this step still has them.
    fn columns_of(&mut self, particle: ParticleRef) -> Option<(&mut CommonColumns, usize)>;

    /// For the formulas of one run of an action, which has this `key`.
    #[inline(always)]
    fn evaluator<'s>(&'s mut self, context: &'s ActionContext, key: Key) -> Evaluator<'s>
    where
        'a: 's,
    {
        let (env, scheduler) = self.parts();
        let (plays, budget, faults) = scheduler.ledgers(env.plays);
        Evaluator {
            context,
            key,
            index: 0,
            plays,
            budget,
            faults,
        }
    }

    /// Whether an action with no timing should be given a timer anyway, to wait for a viewer.
    #[inline]
    fn postpones(&self, _: &CompiledAction, _: &ActionContext) -> bool {
        false
    }

    /// Until when to keep a timer that is over, in case a rollback undoes what ended it.
    #[inline]
    fn lingers_until(&self, _: &Timer) -> Option<f64> {
        None
    }

    /// Gameplay never depends on who is looking.
    #[inline]
    fn attention(&mut self, _: &mut Timer, _: &CompiledAction, _: &Timing) -> Attention {
        Attention::Awake
    }

    #[inline]
    fn env(&mut self) -> &mut RuleEnv<'a> {
        self.parts().0
    }

    #[inline]
    fn scheduler<'s>(&'s mut self) -> &'s mut Scheduler
    where
        'a: 's,
    {
        self.parts().1
    }
}
