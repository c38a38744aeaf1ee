//! Runs the actions that both layers have, and hands the rest to their own.

use super::Interpreter;
use crate::math::Key;
use crate::program::{ActionId, CompiledAction, Op};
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
        let phase = I::LAYER.timer_phase(context, env.plays);
        let running = scheduler.timers(phase).timers.len();
        scheduler.budget.count_action();
        if scheduler.budget.admit_emitter(running) {
            let repeats = Repeats::new(
                context.time + action.timing.delay,
                action.timing.delay == 0.0,
            );
            scheduler.add_timer(
                phase,
                Timer::new(env.program, id, *context, repeats),
                env.plays,
            );
        }
    } else {
        perform(interpreter, action, context, context.key.with(action.key.0));
    }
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
    match &action.op {
        Op::All(actions) => run_all(interpreter, actions, &ActionContext { key, ..*context }),
        Op::OneOf(choices) => {
            if let Some(&choice) = key.random().pick(choices) {
                interpreter.dispatch(choice, &ActionContext { key, ..*context });
            }
        }
        &Op::Signal(name, value) => {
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
