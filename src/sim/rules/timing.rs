//! Runs delayed and lasting actions, along the paths of the sites that they follow.

use super::{Interpreter, TimerPhase, perform};
use crate::program::{DecorationOp, Op};
use crate::sim::emit::Timer;
use crate::sim::plays::{Anchor, AnchorId, Plays, Scope};

/// Runs the timers of a phase that have not yet run in this step. Returns whether there were any.
pub(crate) fn run_timers<'a>(interpreter: &mut impl Interpreter<'a>, phase: TimerPhase) -> bool {
    let clock = interpreter.env().clock;
    let mut any = false;
    while let Some(index) = interpreter.scheduler().timers(phase).next_awake(clock) {
        // It runs as a copy, since its actions may add more timers to the list.
        let mut timer = interpreter.scheduler().timers(phase).timers[index];
        let wake = run_timer(interpreter, &mut timer);
        let list = interpreter.scheduler().timers(phase);
        list.timers[index].repeats = timer.repeats;
        list.sleep(index, wake);
        any = true;
    }
    any
}

/// Makes the repeats that fall in this step, and returns when the timer is next needed.
fn run_timer<'a, I: Interpreter<'a>>(
    interpreter: &mut I,
    Timer {
        action,
        context,
        repeats,
        ..
    }: &mut Timer,
) -> Option<f64> {
    let env = interpreter.env();
    let program = env.program;
    let clock = env.clock;
    let action = program.action(*action);
    let timing = &action.timing;
    let play = &env.plays[context.play];
    // One that stays put outlasts a stop, but not if it was dimmed to nothing, since it would then
    // never end.
    let is_abandoned = context.anchor.is_none()
        && timing.is_lasting()
        && play.intensity == 0.0
        && env.plays.anchors[play.anchor].has_ended();
    if play.is_killed || is_abandoned {
        return None;
    }

    context
        .anchor
        .into_iter()
        .for_each(|id| interpreter.update_anchor(id));
    let plays = &*interpreter.env().plays;
    let play = &plays[context.play];
    let anchor = anchor_of(plays, context.anchor);
    repeats.prepare(
        timing,
        anchor,
        play.intensity.into(),
        1.0 / f64::from(play.scale),
        clock,
    );
    if let Some(anchor) = anchor {
        context.target = anchor.target;
        context.tint = if anchor.is_hosts() {
            play.tint
        } else {
            context.tint
        };
    }
    if context.scope == Scope::OnlySprites
        && timing.is_lasting()
        && let Op::Decoration(DecorationOp::Spawn(system, _)) = action.op
    {
        // A prewarm need not make sprites that would be gone by now and leave nothing behind.
        let system = &program.sprites[system].system;
        if let Some(lifetime) = system.lifetime.filter(|_| !system.has_rules) {
            repeats.skip_until(timing, clock.start - f64::from(lifetime.max));
        }
    }

    let key = context.key.with(action.key.0);
    loop {
        let (env, scheduler) = interpreter.parts();
        let anchor = anchor_of(env.plays, context.anchor);
        let due = repeats.due(timing, anchor, clock);
        let Some(time) = due.filter(|_| !scheduler.budget.is_spent()) else {
            // What runs only once can wait for the next step. Repeats cannot, or they would pile
            // up.
            if due.is_some() && timing.is_lasting() {
                scheduler
                    .budget
                    .drop_actions(repeats.skip_step(timing, anchor, clock));
            }
            return repeats.wake_time(timing, anchor, clock);
        };
        context.time = I::LAYER.catch_up_from(time, clock);
        context.site = anchor.map_or(context.site, |anchor| anchor.site_at(time));
        perform(interpreter, action, context, key.with(repeats.made));
        repeats.made += 1;
        if !action.is_decoration {
            // It may have destroyed what it follows.
            context
                .anchor
                .into_iter()
                .for_each(|id| interpreter.update_anchor(id));
        }
    }
}

#[inline]
fn anchor_of(plays: &Plays, id: Option<AnchorId>) -> Option<&Anchor> {
    id.map(|id| &plays.anchors[id])
}
