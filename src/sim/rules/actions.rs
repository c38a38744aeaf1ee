//! Runs actions. A new kind is one arm of [`Step::perform`].

use super::Step;
use crate::defs::Cause;
use crate::math::Key;
use crate::program::{ActionId, CompiledAction, Op};
use crate::sim::EventKind;
use crate::sim::plays::{ActionContext, Scope};

impl Step<'_> {
    /// Runs each action now, or sets its timer.
    pub fn run_all(&mut self, actions: &[ActionId], context: &ActionContext) {
        for &id in actions {
            let action = self.program.action(id);
            if !is_in_scope(action, context.scope) {
                continue;
            }
            if self.state.budget.is_overdrawn(action.is_decoration || context.is_decoration)
                && !matches!(action.op, Op::Destroy)
            {
                self.state.budget.drop_actions(1);
            } else if action.is_timed {
                self.schedule(id, context);
            } else {
                self.perform(action, context, context.key.with(action.key.0));
            }
        }
    }

    /// Does an action once. `key` is for this one time.
    #[inline]
    pub(super) fn perform(&mut self, action: &CompiledAction, context: &ActionContext, key: Key) {
        self.state.budget.spend(action.is_decoration || context.is_decoration, 1);
        // Only a prewarm has times before the play began, and only its sprites are to be noticed.
        let is_prewarm = || context.time < self.state.plays[context.play].began;
        match &action.op {
            Op::Spawn(system, spawn) => self.spawn(*system, spawn, context, key),
            Op::All(actions) => self.run_all(actions, &ActionContext { key, ..*context }),
            Op::OneOf(choices) => self.run_all(
                key.random().pick(choices).map_or(&[], std::slice::from_ref),
                &ActionContext { key, ..*context },
            ),
            Op::Sound(..) | Op::Signal(..) if is_prewarm() => {}
            Op::Sound(sound) => self.sound(action.key, sound, context, key),
            &Op::Signal(name, value) => {
                self.state.report_at(
                    EventKind::Signal { name, value, other: context.other, distance: context.distance },
                    context,
                );
            }
            Op::Blast { radius, impulse, max_speed, with } => {
                self.blast([*radius, *impulse, *max_speed], with, context)
            }
            Op::Within { radius, with, then } => self.within(*radius, with, then, context, key),
            Op::Destroy => {
                if let Some(subject) = context.subject {
                    self.end(subject, context.time, Cause::Rule, context.surface);
                }
            }
        }
    }
}

pub(super) fn is_in_scope(action: &CompiledAction, scope: Scope) -> bool {
    let spawns_sprites = matches!(&action.op, Op::Spawn(system, _) if !system.is_body);
    match scope {
        Scope::Everything => true,
        Scope::OnlySprites => spawns_sprites || matches!(action.op, Op::All(_) | Op::OneOf(_)),
        Scope::NoSprites => !spawns_sprites,
    }
}
