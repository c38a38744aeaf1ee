//! Timers whose sprites and sounds nobody would notice.
//!
//! Such a timer makes nothing, but keeps the repeats whose sprites would still be alive. If a
//! viewer comes, it makes those at their own times in the past, as a prewarm does.

use super::DecorationRules;
use crate::defs::Timing;
use crate::program::{CompiledAction, DecorationOp, Op};
use crate::sim::emit::Timer;
use crate::sim::plays::ActionContext;
use crate::sim::rules::Attention;

/// The most seconds that are made up for, unless it is one volley at a site that may yet be stopped.
const LONGEST_MEMORY: f64 = 60.0;
/// A single volley whose sprites are gone in fewer seconds is not worth a timer.
const SHORTEST_MEMORY: f32 = 0.25;
/// The seconds between looks at a sleeper that may run out, since it keeps its play from finishing.
const LONGEST_NAP: f64 = 0.25;

fn is_spawn(action: &CompiledAction) -> bool {
    matches!(action.op, Op::Decoration(DecorationOp::Spawn(..)))
}

impl DecorationRules<'_> {
    /// The metres that a viewer must go to notice an action at its site.
    #[inline]
    pub(super) fn gap_to(&self, action: &CompiledAction, context: &ActionContext) -> f32 {
        let range = action.notice.range * self.env.plays[context.play].scale;
        // What a site carries will be seen where that is now, wherever it was born.
        let carrier = context.anchor.filter(|_| action.notice.is_carried);
        let site = carrier.map_or(context.site, |id| self.env.plays.anchors[id].to.0);
        self.state.audience.gap(site.position, range)
    }

    /// Whether a single volley should wait for a viewer, as a timer.
    #[inline]
    pub(super) fn waits_for_viewer(
        &self,
        action: &CompiledAction,
        context: &ActionContext,
    ) -> bool {
        let seconds = action.notice.seconds;
        let scheduler = &self.state.scheduler;
        // With no decoration wanted, only what would otherwise be missing for good is kept.
        let is_worth_it = |gap: f32| {
            gap > 0.0
                && (gap < f32::INFINITY || (seconds == f32::INFINITY && context.anchor.is_some()))
        };
        is_spawn(action)
            && seconds >= SHORTEST_MEMORY
            && is_worth_it(self.gap_to(action, context))
            && scheduler
                .budget
                .has_emitters_to_spare(scheduler.timer_count())
    }

    /// Puts a timer to sleep if nobody is near it, or has it catch up if somebody has come.
    pub(super) fn attend_to(
        &mut self,
        timer: &mut Timer,
        action: &CompiledAction,
        timing: &Timing,
    ) -> Attention {
        // What runs other actions once leaves it to each of those.
        if !action.is_decoration || !(timing.is_lasting() || is_spawn(action)) {
            return Attention::Awake;
        }
        let clock = self.env.clock;
        let plays = &*self.env.plays;
        let play = &plays[timer.context.play];
        let anchor = timer.context.anchor.map(|id| &plays.anchors[id]);
        let position = anchor.map_or(timer.context.site.position, |anchor| anchor.to.0.position);
        let audience = &mut self.state.audience;
        let gap = audience.gap(position, action.notice.range * play.scale);
        let repeats = &mut timer.repeats;
        let was_dormant = std::mem::replace(&mut repeats.is_dormant, gap > 0.0);
        if gap == 0.0 && !was_dormant {
            return Attention::Awake;
        }

        let has_ended = anchor.unwrap_or(&plays.anchors[play.anchor]).has_ended();
        let mut memory = f64::from(action.notice.seconds);
        if memory == f64::INFINITY && has_ended && gap > 0.0 {
            return Attention::Asleep(None);
        }
        if timing.is_lasting() || (anchor.is_none() && !timer.is_at_its_play) {
            memory = memory.min(LONGEST_MEMORY);
        }
        repeats.forget_before(timing, clock.start - memory);
        if gap == 0.0 {
            return Attention::CatchingUp;
        }
        let is_endless = if timing.is_lasting() {
            timing.duration.is_none() && timing.times.is_none()
        } else {
            memory == f64::INFINITY
        };
        let may_run_out = !is_endless || has_ended || anchor.is_some_and(|it| !it.is_hosts());
        Attention::Asleep(repeats.wake_time(timing, anchor, clock).map(|_| {
            let wake = audience.sleep(gap, anchor, play.anchor, clock);
            if may_run_out {
                wake.min(clock.end + LONGEST_NAP)
            } else {
                wake
            }
        }))
    }
}
