//! Each action by itself.

use super::checker::Checker;
use crate::defs::{Action, MAX_ACTION_DEPTH, RunEffect, Spawn, Timing};
use crate::library::place::Place;
use crate::syntax::Fault;

/// What an action leads to, which the checks of nesting and of chains follow.
pub(super) enum Successor<'d> {
    /// Births, which rules may answer.
    Particles(&'d Spawn),
    Effect(&'d RunEffect),
    /// The actions that are written inside it, in the field of this name.
    Actions(&'static str, &'d [Action]),
}

pub(super) fn successor(action: &Action) -> Option<Successor<'_>> {
    match action {
        Action::Spawn(spawn) => Some(Successor::Particles(spawn)),
        Action::Effect(run) => Some(Successor::Effect(run)),
        Action::Within(within) => Some(Successor::Actions("then", &within.then)),
        Action::Ray(ray) => Some(Successor::Actions("then", &ray.then)),
        Action::OneOf(actions) => Some(Successor::Actions("actions", actions)),
        Action::Damage(_) | Action::Steer(_) | Action::Stick => None,
        Action::Sound(_) | Action::Signal(_) | Action::Blast(_) | Action::Destroy => None,
    }
}

/// The actions written inside `action`, and their place.
pub(super) fn nested<'d>(at: &Place<'d>, action: &'d Action) -> Option<(Place<'d>, &'d [Action])> {
    match successor(action)? {
        Successor::Actions(field, actions) => Some((at.field(field), actions)),
        Successor::Particles(_) | Successor::Effect(_) => None,
    }
}

/// Visits the actions of the list at `at`, and those written inside them, as far as
/// [`MAX_ACTION_DEPTH`].
pub(super) fn for_each_action<'d>(
    at: &Place<'d>,
    actions: &'d [Action],
    mut visit: impl FnMut(&Place<'d>, &'d Action),
) {
    for_each_action_with(at, actions, (), |at, action, ()| visit(at, action));
}

/// The same, with a value for each action. `visit` gives the one for the actions inside it.
pub(super) fn for_each_action_with<'d, T: Copy>(
    at: &Place<'d>,
    actions: &'d [Action],
    first: T,
    mut visit: impl FnMut(&Place<'d>, &'d Action, T) -> T,
) {
    let mut pending = vec![(at.clone(), actions, 1, first)];
    while let Some((list, actions, depth, value)) = pending.pop() {
        for (index, action) in actions.iter().enumerate() {
            let at = list.item(index);
            let value = visit(&at, action, value);
            let inner = nested(&at, action).filter(|_| depth < MAX_ACTION_DEPTH);
            pending.extend(inner.map(|(at, inner)| (at, inner, depth + 1, value)));
        }
    }
}

/// Whether it is sure to run at once. A formula may always hold it back.
pub(super) fn is_certain(action: &Action) -> bool {
    let has_formula = |field| {
        action
            .formulas()
            .is_some_and(|formulas| formulas.has(field))
    };
    action.timing().delay == 0.0
        && action
            .modifiers()
            .is_none_or(|modifiers| modifiers.when.is_none())
        && !["count", "rate", "times"].into_iter().any(has_formula)
}

/// Whether it is a `Within` through which an effect may lead back to itself.
pub(super) fn may_loop(action: &Action) -> bool {
    matches!(action, Action::Within(within) if within.fresh)
}

impl<'d> Checker<'d, '_, '_> {
    pub fn check_effects(&mut self) {
        for (name, actions) in &self.defs.effects {
            self.check_actions(&Place::entry("effects", name), actions);
        }
    }

    pub fn check_actions(&mut self, list: &Place<'d>, actions: &'d [Action]) {
        for_each_action(list, actions, |at, action| match action {
            Action::Spawn(_) | Action::Effect(_) => self.check_timing(at, action.timing()),
            Action::OneOf(choices) if choices.is_empty() => {
                self.report(
                    at,
                    Fault::new("`OneOf` is empty: it needs at least one action to choose from"),
                );
            }
            Action::Steer(steer) => self.check_steer(at, steer),
            Action::Damage(_) | Action::Stick => {}
            Action::OneOf(_)
            | Action::Sound(_)
            | Action::Signal(_)
            | Action::Blast(_)
            | Action::Within(_)
            | Action::Ray(_)
            | Action::Destroy => {}
        });
    }

    fn check_timing(&mut self, at: &Place<'_>, timing: Timing) {
        if timing.rate.is_some() && timing.per_meter.is_some() {
            let fault = Fault::new("`rate` and `per_meter` cannot both be given");
            self.report(
                &at.field("per_meter"),
                fault.help("for both, write the action twice, with one in each"),
            );
        }
        for (field, is_set) in [
            ("times", timing.times.is_some()),
            ("duration", timing.duration.is_some()),
        ] {
            self.warn_if_unused(
                is_set && !timing.is_lasting(),
                at,
                field,
                "without `rate` or `per_meter`",
            );
        }
    }
}
