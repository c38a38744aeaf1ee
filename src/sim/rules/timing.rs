//! Runs delayed and lasting actions, along the paths of the sites that they follow.

use std::sync::Arc;

use super::{Attention, Interpreter, TimerPhase, perform, read_health};
use crate::math::Canonical;
use crate::program::{CompiledFormula, DecorationOp, Op};
use crate::sim::emit::Timer;
use crate::sim::plays::{ActionContext, Anchor, AnchorId, Plays, Scope};

/// Runs the timers of a phase that have not yet run in this step. Returns whether there were any.
pub(crate) fn run_timers<'a>(interpreter: &mut impl Interpreter<'a>, phase: TimerPhase) -> bool {
    let clock = interpreter.env().clock;
    let mut any = false;
    while let Some(index) = interpreter.scheduler().timers(phase).next_awake(clock) {
        // It runs as a copy, since its actions may add more timers to the list.
        let mut timer = interpreter.scheduler().timers(phase).timers[index];
        let wake = run_timer(interpreter, &mut timer).or_else(|| interpreter.lingers_until(&timer));
        let (env, scheduler) = interpreter.parts();
        let dormant_in = timer
            .repeats
            .is_dormant
            .then(|| env.plays[timer.context.play].anchor);
        let list = scheduler.timers(phase);
        list.timers[index].repeats = timer.repeats;
        list.sleep(index, wake, dormant_in);
        any = true;
    }
    any
}

/// Makes the repeats that fall in this step, and returns when the timer is next needed.
fn run_timer<'a, I: Interpreter<'a>>(interpreter: &mut I, timer: &mut Timer) -> Option<f64> {
    let env = interpreter.env();
    let program = env.program;
    let clock = env.clock;
    let action = program.action(timer.action);
    let mut timing = timer.timing(action);
    let frequency = action
        .timing_formulas
        .as_ref()
        .and_then(|formulas| formulas.frequency.as_ref());
    if let Some(formula) = frequency {
        let value = frequency_now(interpreter, timer, formula);
        timing.rate = timing.rate.map(|_| value);
        timing.per_meter = timing.per_meter.map(|_| value);
    }
    let timing = &timing;
    let Timer {
        context, repeats, ..
    } = timer;
    let env = interpreter.env();
    let play = &env.plays[context.play];
    // One that stays put outlasts a stop, but not if it was dimmed to nothing, since it would then
    // never end.
    let is_abandoned = context.anchor.is_none()
        && timing.is_lasting()
        && (play.intensity == 0.0
            || (timing.rate == Some(0.0) && repeats.middle_of_step(clock).is_some()))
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
        && let Op::Decoration(DecorationOp::Spawn(system, ref spawn)) = action.op
    {
        // A prewarm need not make sprites that would be gone by now and leave nothing behind.
        let system = &program.sprites[system].system;
        if let Some(life) = spawn.longest_life(system).filter(|_| !system.has_rules) {
            repeats.skip_until(timing, clock.start - f64::from(life));
        }
    }

    let attention = interpreter.attention(timer, action, timing);
    if let Attention::Asleep(until) = attention {
        return until;
    }
    // A site's path is known for one step only. Before that, it is taken to have gone on as it does now.
    let extrapolates = attention == Attention::CatchingUp && !action.notice.is_carried;

    let Timer {
        context, repeats, ..
    } = timer;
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
            // A formula's rate may change at any time, so it never sleeps.
            let wake = repeats.wake_time(timing, anchor, clock);
            return wake.map(|time| frequency.map_or(time, |_| f64::NEG_INFINITY));
        };
        context.time = I::LAYER.catch_up_from(time, clock);
        context.site = anchor.map_or(context.site, |anchor| anchor.site_at(time));
        if let Some(anchor) = anchor.filter(|it| extrapolates && it.moved_in == clock.step) {
            context.site.position +=
                anchor.path_velocity() * (time - anchor.from.1).min(0.0) as f32;
        }
        if anchor.is_some() {
            context.follow_particle();
        }
        context.repeat = repeats.made as u32;
        // One that was only put off draws what it would have drawn at once.
        let is_postponed = repeats.is_prompt && !action.is_timed;
        let key = if is_postponed {
            key
        } else {
            key.with(repeats.made)
        };
        perform(interpreter, action, context, key);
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

/// What the formula of a timer's `rate` or `per_meter` gives for this step.
fn frequency_now<'a>(
    interpreter: &mut impl Interpreter<'a>,
    timer: &Timer,
    formula: &Arc<CompiledFormula>,
) -> f64 {
    let clock = interpreter.env().clock;
    let Some(time) = timer.repeats.middle_of_step(clock) else {
        return 0.0;
    };
    let mut context = ActionContext {
        time,
        repeat: timer.repeats.made as u32,
        ..timer.context
    };
    if let Some(id) = context.anchor {
        interpreter.update_anchor(id);
        context.site = interpreter.env().plays.anchors[id].site_at(time);
        context.follow_particle();
    }
    read_health(interpreter, &mut context);
    let key = context.key.with(timer.key.0).with(time.canonical_bits());
    interpreter
        .evaluator(&context, key)
        .formula(formula)
        .unwrap_or(0.0)
}

#[inline]
fn anchor_of(plays: &Plays, id: Option<AnchorId>) -> Option<&Anchor> {
    id.map(|id| &plays.anchors[id])
}
