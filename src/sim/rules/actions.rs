//! Runs the actions that both layers have, and hands the rest to their own.

use super::effect::run_effect;
use super::{Interpreter, read_health};
use crate::math::Key;
use crate::program::{ActionId, CompiledAction, Needs, Op};
use crate::sim::emit::{Repeats, Timer};
use crate::sim::events::EventKind;
use crate::sim::plays::ActionContext;

#[inline]
pub(crate) fn run_all<'a>(
    interpreter: &mut impl Interpreter<'a>,
    actions: &[ActionId],
    context: &ActionContext,
) {
    actions
        .iter()
        .for_each(|&action| interpreter.dispatch(action, context));
}

/// Runs an action of the interpreter's own layer now, or sets its timer.
pub(crate) fn run_one<'a, I: Interpreter<'a>>(
    interpreter: &mut I,
    id: ActionId,
    context: &ActionContext,
) {
    let (env, scheduler) = interpreter.parts();
    let action = env.program.action(id);
    if !context.scope.includes(action) {
        return;
    }
    if scheduler.budget.is_overdrawn() && !matches!(action.op, Op::Destroy) {
        scheduler.budget.drop_actions(1);
    } else if action.is_timed {
        start_timer(interpreter, id, context);
    } else if interpreter.postpones(action, context) {
        postpone(interpreter, id, context);
    } else {
        perform(interpreter, action, context, context.key.with(action.key.0));
    }
}

/// Gives an action that is due now a timer, which may run it later as of now.
fn postpone<'a, I: Interpreter<'a>>(interpreter: &mut I, id: ActionId, context: &ActionContext) {
    let (env, scheduler) = interpreter.parts();
    let mut timer = Timer::new(env.program, id, *context, Repeats::after(context.time, 0.0));
    let action = env.program.action(id);
    if !action.follows {
        timer.is_at_its_play = timer.context.anchor.take() == Some(env.plays[context.play].anchor);
    }
    scheduler.add_timer(
        I::LAYER.timer_phase(action, context, env.plays),
        timer,
        env.plays,
    );
}

/// Gives `None` if the action does not start.
fn start_timer<'a, I: Interpreter<'a>>(
    interpreter: &mut I,
    id: ActionId,
    context: &ActionContext,
) -> Option<()> {
    let program = interpreter.env().program;
    let action = program.action(id);
    let mut timer = Timer::new(
        program,
        id,
        *context,
        Repeats::after(context.time, action.timing.delay),
    );
    if let Some(formulas) = &action.timing_formulas {
        read_health(interpreter, &mut timer.context);
        let key = context.key.with(action.key.0);
        let mut evaluator = interpreter.evaluator(&timer.context, key);
        if let Some(formula) = &formulas.times {
            timer.times = Some(evaluator.formula(formula).filter(|&times| times > 0.0)? as u32);
        }
        if let Some(formula) = &formulas.duration {
            timer.duration = Some(evaluator.formula(formula)?);
        }
        if let Some(formula) = &formulas.delay {
            let delay = evaluator.formula(formula)?;
            if delay == 0.0
                && !action.timing.is_lasting()
                && !interpreter.postpones(action, context)
            {
                perform(interpreter, action, context, key);
                return Some(());
            }
            timer.repeats = Repeats::after(context.time, delay);
            if formulas.twist_skips_delay {
                timer.context.began += delay;
            }
        }
    }
    let (env, scheduler) = interpreter.parts();
    let phase = I::LAYER.timer_phase(action, context, env.plays);
    let running = scheduler.timers(phase).timers.len();
    scheduler.budget.count_action();
    scheduler.budget.admit_emitter(running).then(|| {
        if action.timing.is_lasting() && action.needs.has_any(Needs::CHAIN) {
            timer.context.play = env.plays.out_of_chain(context.play);
            timer.context.jumps = 0;
        }
        scheduler.add_timer(phase, timer, env.plays);
    })
}

/// Does an action once. `key` is for this one time.
#[inline]
pub(crate) fn perform<'a>(
    interpreter: &mut impl Interpreter<'a>,
    action: &'a CompiledAction,
    context: &ActionContext,
    key: Key,
) {
    interpreter.scheduler().budget.count_action();
    if action.has_preamble {
        perform_if_due(interpreter, action, *context, key);
    } else {
        perform_op(interpreter, action, context, key);
    }
}

/// Gives `None` if `when` or `aim: Nearest` holds the action back.
#[inline(never)]
fn perform_if_due<'a>(
    interpreter: &mut impl Interpreter<'a>,
    action: &'a CompiledAction,
    mut context: ActionContext,
    key: Key,
) -> Option<()> {
    read_health(interpreter, &mut context);
    interpreter
        .evaluator(&context, key)
        .allows(action.when.as_ref())
        .then_some(())?;
    let mut aimed = context;
    if let Some(nearest) = &action.nearest {
        let (position, velocity) = interpreter.find_nearest(nearest, &context, key)?;
        aimed.target = Some(position);
        aimed.target_velocity = velocity;
    }
    match &action.op {
        // Its own actions keep the target that they had.
        Op::Effect(effect) => run_effect(interpreter, effect, (&context, &aimed), key)?,
        _ => perform_op(interpreter, action, &aimed, key),
    }
    Some(())
}

#[inline]
fn perform_op<'a>(
    interpreter: &mut impl Interpreter<'a>,
    action: &'a CompiledAction,
    context: &ActionContext,
    key: Key,
) {
    match &action.op {
        Op::All(actions) => run_all(interpreter, actions, &context.inner(key)),
        Op::OneOf(choices) => {
            if let Some(&choice) = key.random().pick(choices) {
                interpreter.dispatch(choice, &context.inner(key));
            }
        }
        Op::Effect(effect) => {
            run_effect(interpreter, effect, (context, context), key);
        }
        &Op::Signal(name, ref value) => {
            let Some(value) = interpreter.evaluator(context, key).number(value) else {
                return;
            };
            let env = interpreter.env();
            if !env.plays[context.play].is_prewarming_at(context.time) {
                let kind = EventKind::signal(name, value, context, env.program);
                env.report_at(kind, context);
            }
        }
        Op::Destroy => interpreter.destroy_subject(context),
        Op::Gameplay(_) | Op::Decoration(_) => interpreter.perform_own(action, context, key),
    }
}
