//! What each effect comes to, with the effects that it runs: its depth, its size, and what it
//! cannot do everywhere.

use std::collections::HashMap;

use super::actions::{
    Successor, for_each_action, for_each_action_with, is_certain, may_loop, nested, successor,
};
use super::checker::Checker;
use super::graph;
use crate::defs::{Action, MAX_ACTION_DEPTH, Timing};
use crate::library::place::Place;
use crate::syntax::{Fault, grouped, quoted};

const MAX_ACTIONS: usize = 10_000;

/// What a list of actions comes to.
#[derive(Clone, Default)]
pub(super) struct ActionSummary<'d> {
    /// Its position in an order where each effect comes after those that it runs, unless they form
    /// a loop.
    pub rank: usize,
    depth: usize,
    actions: usize,
    /// Whether a broken limit has been reported for it. That is not reported again for the effects
    /// that run it.
    is_refused: bool,
    /// Whether it ends the particle that it is about, at once.
    pub destroys: bool,
    /// An action that only its site's end can stop.
    endless: Option<RestrictedAction<'d>>,
    /// An action that needs its site to move.
    travelling: Option<RestrictedAction<'d>>,
    /// An action that changes what bodies do.
    pub physical: Option<RestrictedAction<'d>>,
}

/// An action that is not allowed everywhere.
#[derive(Clone)]
pub(super) struct RestrictedAction<'d> {
    /// The action in this list that is it, or that leads to it.
    pub at: Place<'d>,
    /// The effect that it leads through first.
    through: Option<&'d str>,
    action: &'d Action,
}

/// The summary of each effect, by its name.
pub(super) type EffectSummaries<'d> = HashMap<&'d str, ActionSummary<'d>>;

impl<'d> Checker<'d, '_, '_> {
    pub fn summarise_effects(&mut self) -> EffectSummaries<'d> {
        let effects: Vec<(&str, &[Action])> = self
            .defs
            .effects
            .iter()
            .map(|(name, list)| (&**name, &**list))
            .collect();
        let mut runs = vec![Vec::new(); effects.len()];
        for (&(name, actions), runs) in effects.iter().zip(&mut runs) {
            for_each_action_with(
                &Place::entry("effects", name),
                actions,
                false,
                |at, action, is_looping| {
                    if !is_looping && let Some(Successor::Effect(run)) = successor(action) {
                        let found =
                            effects.binary_search_by_key(&run.name.as_str(), |effect| effect.0);
                        runs.extend(found.ok().map(|index| (index, at.clone())));
                    }
                    is_looping || may_loop(action)
                },
            );
        }
        let order = graph::order(&runs, |path| {
            let (first, _) = path[0];
            let (last, taken) = path[path.len() - 1];
            let name = quoted(effects[first].0);
            let chain = graph::describe(path, |(node, _)| quoted(effects[node].0));
            let fault = Fault::new(format!(
                "the effect {name} contains itself, so it would never end: {chain} -> {name}"
            ));
            self.report(
                &runs[last][taken - 1].1,
                fault.help("to repeat something, give it a `rate`; to jump from thing to thing, use a `Within` with `fresh`"),
            );
        });
        let mut summaries = EffectSummaries::new();
        for (name, actions) in order.into_iter().map(|index| effects[index]) {
            let summary = self.summarise(&Place::entry("effects", name), actions, &summaries);
            summaries.insert(
                name,
                ActionSummary {
                    rank: summaries.len(),
                    ..summary
                },
            );
        }
        for (name, actions) in effects {
            self.check_loops(&Place::entry("effects", name), actions, &summaries);
        }
        summaries
    }

    /// Checks the actions of each `Within` that may loop, as if they were an effect of their own.
    /// That has to wait until every effect has its summary.
    pub fn check_loops(
        &mut self,
        list: &Place<'d>,
        actions: &'d [Action],
        known: &EffectSummaries<'d>,
    ) {
        for_each_action(list, actions, |at, action| {
            if let Some((at, inner)) = nested(at, action).filter(|_| may_loop(action)) {
                let summary = self.summarise(&at, inner, known);
                self.check_stationary(&summary, "inside `Within`", known);
            }
        });
    }

    /// Sums up the actions of an effect or a rule, and holds them to the limits.
    pub fn summarise(
        &mut self,
        at: &Place<'d>,
        actions: &'d [Action],
        known: &EffectSummaries<'d>,
    ) -> ActionSummary<'d> {
        let summary = self.summarise_list(at, actions, known, 1);
        let fault = if summary.is_refused {
            return summary;
        } else if summary.depth > MAX_ACTION_DEPTH {
            Fault::new(format!(
                "actions are nested too deeply here: the limit is {MAX_ACTION_DEPTH}"
            ))
            .help("each `Effect`, `Within`, `Ray` and `OneOf` is one level")
        } else if summary.actions > MAX_ACTIONS {
            let size = grouped(summary.actions as f64);
            let limit = grouped(MAX_ACTIONS as f64);
            Fault::new(format!(
                "this expands to {size} actions, and the limit is {limit}"
            ))
            .help("for many of the same thing, use `count`, or `rate` with `times`")
        } else {
            return summary;
        };
        self.report(at, fault);
        ActionSummary {
            is_refused: true,
            ..summary
        }
    }

    /// Recurses only into actions written in place, and no further than [`MAX_ACTION_DEPTH`].
    fn summarise_list(
        &mut self,
        list: &Place<'d>,
        actions: &'d [Action],
        known: &EffectSummaries<'d>,
        level: usize,
    ) -> ActionSummary<'d> {
        let mut all = ActionSummary::default();
        for (index, action) in actions
            .iter()
            .enumerate()
            .take_while(|_| level <= MAX_ACTION_DEPTH)
        {
            let one = self.summarise_action(&list.item(index), action, known, level);
            all.depth = all.depth.max(one.depth);
            all.actions = all.actions.saturating_add(one.actions.max(1));
            all.is_refused |= one.is_refused;
            all.destroys |= one.destroys;
            all.endless = all.endless.or(one.endless);
            all.travelling = all.travelling.or(one.travelling);
            all.physical = all.physical.or(one.physical);
        }
        ActionSummary {
            depth: all.depth + 1,
            ..all
        }
    }

    fn summarise_action(
        &mut self,
        at: &Place<'d>,
        action: &'d Action,
        known: &EffectSummaries<'d>,
        level: usize,
    ) -> ActionSummary<'d> {
        let restrict_if = |is_restricted: bool| {
            is_restricted.then(|| RestrictedAction {
                at: at.clone(),
                through: None,
                action,
            })
        };
        let inner = match nested(at, action) {
            Some((at, inner)) if may_loop(action) => ActionSummary {
                depth: written_depth(&at, inner),
                ..ActionSummary::default()
            },
            Some((at, inner)) => self.summarise_list(&at, inner, known, level + 1),
            None => ActionSummary::default(),
        };
        let timing = action.timing();
        let searches = action.nearest().is_some();
        match action {
            Action::Spawn(spawn) => ActionSummary {
                endless: restrict_if(is_endless(timing)),
                travelling: restrict_if(timing.per_meter.is_some()),
                physical: restrict_if(searches || self.defs.bodies.contains_key(&spawn.system)),
                ..inner
            },
            Action::Effect(run) => {
                let effect = known.get(run.name.as_str()).cloned().unwrap_or_default();
                let through_effect = |restricted: RestrictedAction<'d>| RestrictedAction {
                    at: at.clone(),
                    through: Some(&run.name),
                    ..restricted
                };
                ActionSummary {
                    destroys: effect.destroys && is_certain(action),
                    endless: restrict_if(is_endless(timing)).or(effect.endless.map(through_effect)),
                    travelling: restrict_if(timing.per_meter.is_some())
                        .or(effect.travelling.map(through_effect)),
                    physical: restrict_if(searches).or(effect.physical.map(through_effect)),
                    ..effect
                }
            }
            Action::Sound(name) => ActionSummary {
                endless: restrict_if(
                    self.defs
                        .sounds
                        .get(name)
                        .is_some_and(|sound| sound.looping),
                ),
                ..inner
            },
            Action::Within(_) | Action::Ray(_) => {
                let is_ray = matches!(action, Action::Ray(_));
                self.check_stationary(
                    &inner,
                    if is_ray {
                        "inside `Ray`"
                    } else {
                        "inside `Within`"
                    },
                    known,
                );
                // A `Destroy` inside it ends what it finds, and not the particle that the rule is
                // about.
                ActionSummary {
                    destroys: false,
                    endless: None,
                    travelling: None,
                    physical: restrict_if(true),
                    ..inner
                }
            }
            Action::Blast(_) | Action::Damage(_) | Action::Steer(_) | Action::Stick => {
                ActionSummary {
                    physical: restrict_if(true),
                    ..inner
                }
            }
            Action::Destroy => ActionSummary {
                destroys: true,
                ..inner
            },
            Action::Signal(_) | Action::OneOf(_) => inner,
        }
    }

    /// Checks actions whose site neither moves nor ends. `somewhere` says where they run, for
    /// messages.
    pub fn check_stationary(
        &mut self,
        summary: &ActionSummary<'d>,
        somewhere: &str,
        known: &EffectSummaries<'d>,
    ) {
        if let Some(restricted) = &summary.endless {
            let help = if matches!(restricted.action, Action::Sound(_)) {
                "start a looping sound from `Birth` or `Aligned`, so that it ends with its particle"
            } else {
                "give it `times` or `duration`, or start it from `Birth`, \
                 so that it ends with its particle"
            };
            let what = restricted.describe(known, |summary| &summary.endless);
            self.report(
                &restricted.at,
                Fault::new(format!(
                    "{what} would never end, as nothing stops it {somewhere}"
                ))
                .help(help),
            );
        } else if let Some(restricted) = &summary.travelling {
            let what = restricted.describe(known, |summary| &summary.travelling);
            let fault = Fault::warning(format!(
                "{what} never runs {somewhere}, as `per_meter` needs a site that moves"
            ));
            self.report(
                &restricted.at,
                fault.help("start it from `Birth`, or use `rate`"),
            );
        }
    }
}

/// How deep a list of actions nests, not counting the effects that it runs.
fn written_depth(at: &Place<'_>, actions: &[Action]) -> usize {
    let mut deepest = 1;
    for_each_action_with(at, actions, 1, |_, _, depth| {
        deepest = deepest.max(depth);
        depth + 1
    });
    deepest
}

fn is_endless(timing: Timing) -> bool {
    timing.is_lasting() && timing.duration.is_none() && timing.times.is_none()
}

impl<'d> RestrictedAction<'d> {
    /// The action, with the effects that lead to it. `next` picks the same kind of restriction from
    /// each of those.
    pub fn describe(
        &self,
        known: &EffectSummaries<'d>,
        next: for<'s> fn(&'s ActionSummary<'d>) -> &'s Option<Self>,
    ) -> String {
        let action = match self.action {
            _ if self.action.nearest().is_some() => "an action with `aim: Nearest`".into(),
            Action::Spawn(spawn) => format!("`Spawn({})`", quoted(&spawn.system)),
            Action::Effect(run) => format!("`Effect({})`", quoted(&run.name)),
            Action::Sound(name) => format!("`Sound({})`", quoted(name)),
            Action::Signal(signal) => format!("`Signal({})`", quoted(&signal.name)),
            Action::Blast(_) => "`Blast`".into(),
            Action::Within(_) => "`Within`".into(),
            Action::Ray(_) => "`Ray`".into(),
            Action::OneOf(_) => "`OneOf`".into(),
            Action::Damage(_) => "`Damage`".into(),
            Action::Steer(_) => "`Steer`".into(),
            Action::Stick => "`Stick`".into(),
            Action::Destroy => "`Destroy`".into(),
        };
        let effects = std::iter::successors(self.through, |name| {
            next(known.get(name)?).as_ref()?.through
        });
        match effects
            .take(MAX_ACTION_DEPTH)
            .collect::<Vec<_>>()
            .as_slice()
        {
            [] => action,
            path => format!("{action} (in the effect {})", graph::describe(path, quoted)),
        }
    }
}
