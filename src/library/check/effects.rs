//! What each effect comes to, with the effects that it runs: its depth, its size, and what it cannot do everywhere.

use std::collections::HashMap;

use super::actions::{MAX_DEPTH, nested, walk};
use super::{Checker, Place, graph};
use crate::defs::{Action, Timing};
use crate::syntax::{Fault, grouped, quoted};

const MAX_ACTIONS: usize = 10_000;

/// What a list of actions comes to.
#[derive(Clone, Default)]
pub(super) struct Summary<'d> {
    /// Higher than that of every effect which it runs, unless they form a loop.
    pub rank: usize,
    depth: usize,
    actions: usize,
    /// Whether a limit has been reported in it, so that all which runs it need not be.
    is_refused: bool,
    /// Whether it ends the particle that it is about, at once.
    pub destroys: bool,
    /// An action that only its site's end can stop.
    endless: Option<Culprit<'d>>,
    /// An action that needs its site to move.
    travelling: Option<Culprit<'d>>,
    /// An action that changes what bodies do.
    pub physical: Option<Culprit<'d>>,
}

/// An action that is not allowed everywhere.
#[derive(Clone)]
pub(super) struct Culprit<'d> {
    /// The action in this list that is it, or that leads to it.
    pub at: Place<'d>,
    /// The effect that it leads through first.
    through: Option<&'d str>,
    action: &'d Action,
}

/// By the effect's name.
pub(super) type Summaries<'d> = HashMap<&'d str, Summary<'d>>;

impl<'d> Checker<'d, '_, '_> {
    pub fn summarise_effects(&mut self) -> Summaries<'d> {
        let effects: Vec<(&str, &[Action])> = self.defs.effects.iter().map(|(name, list)| (&**name, &**list)).collect();
        let mut runs = vec![Vec::new(); effects.len()];
        for (&(name, actions), runs) in effects.iter().zip(&mut runs) {
            walk(&Place::entry("effects", name), actions, |at, action| {
                if let Action::Effect(run) = action {
                    let found = effects.binary_search_by_key(&run.name.as_str(), |effect| effect.0);
                    runs.extend(found.ok().map(|index| (index, at.clone())));
                }
            });
        }
        let order = graph::order(&runs, |path| {
            let ((first, _), (last, taken)) = (path[0], path[path.len() - 1]);
            let (name, chain) = (quoted(effects[first].0), graph::describe(path, |(node, _)| quoted(effects[node].0)));
            let fault =
                Fault::new(format!("the effect {name} contains itself, so it would never end: {chain} -> {name}"));
            self.report(&runs[last][taken - 1].1, fault.help("to repeat something, give it a `rate`"));
        });
        let mut summaries = Summaries::new();
        for (name, actions) in order.into_iter().map(|index| effects[index]) {
            let summary = self.summarise(&Place::entry("effects", name), actions, &summaries);
            summaries.insert(name, Summary { rank: summaries.len(), ..summary });
        }
        summaries
    }

    /// Sums up the actions of an effect or a rule, and holds them to the limits.
    pub fn summarise(&mut self, at: &Place<'d>, actions: &'d [Action], known: &Summaries<'d>) -> Summary<'d> {
        let summary = self.list(at, actions, known, 1);
        let fault = if summary.is_refused {
            return summary;
        } else if summary.depth > MAX_DEPTH {
            Fault::new(format!("actions are nested too deeply here: the limit is {MAX_DEPTH}"))
                .help("each `Effect`, `Within` and `OneOf` is one level")
        } else if summary.actions > MAX_ACTIONS {
            let (size, limit) = (grouped(summary.actions as f64), grouped(MAX_ACTIONS as f64));
            Fault::new(format!("this expands to {size} actions, and the limit is {limit}"))
                .help("for many of the same thing, use `count`, or `rate` with `times`")
        } else {
            return summary;
        };
        self.report(at, fault);
        Summary { is_refused: true, ..summary }
    }

    /// Recurses only into actions written in place, and no further than [`MAX_DEPTH`].
    fn list(&mut self, list: &Place<'d>, actions: &'d [Action], known: &Summaries<'d>, level: usize) -> Summary<'d> {
        let mut all = Summary::default();
        for (index, action) in actions.iter().enumerate().take_while(|_| level <= MAX_DEPTH) {
            let one = self.action(&list.item(index), action, known, level);
            all.depth = all.depth.max(one.depth);
            all.actions = all.actions.saturating_add(one.actions.max(1));
            all.is_refused |= one.is_refused;
            all.destroys |= one.destroys;
            all.endless = all.endless.or(one.endless);
            all.travelling = all.travelling.or(one.travelling);
            all.physical = all.physical.or(one.physical);
        }
        Summary { depth: all.depth + 1, ..all }
    }

    fn action(&mut self, at: &Place<'d>, action: &'d Action, known: &Summaries<'d>, level: usize) -> Summary<'d> {
        let blame = |is_guilty: bool| is_guilty.then(|| Culprit { at: at.clone(), through: None, action });
        let inner = nested(at, action).map(|(at, inner)| self.list(&at, inner, known, level + 1)).unwrap_or_default();
        match action {
            Action::Spawn(spawn) => {
                let physical = blame(self.defs.bodies.contains_key(&spawn.system));
                let travelling = blame(spawn.timing.per_meter.is_some());
                Summary { endless: blame(is_endless(spawn.timing)), travelling, physical, ..inner }
            }
            Action::Effect(run) => {
                let effect = known.get(run.name.as_str()).cloned().unwrap_or_default();
                let lead = |culprit: Culprit<'d>| Culprit { at: at.clone(), through: Some(&run.name), ..culprit };
                Summary {
                    destroys: effect.destroys && run.timing.delay == 0.0,
                    endless: blame(is_endless(run.timing)).or(effect.endless.map(lead)),
                    travelling: blame(run.timing.per_meter.is_some()).or(effect.travelling.map(lead)),
                    physical: effect.physical.map(lead),
                    ..effect
                }
            }
            Action::Sound(name) => {
                Summary { endless: blame(self.defs.sounds.get(name).is_some_and(|sound| sound.looping)), ..inner }
            }
            Action::Within(_) => {
                self.stays_put(&inner, "inside `Within`", known);
                // Its `Destroy` is about what it finds.
                Summary { destroys: false, endless: None, travelling: None, physical: blame(true), ..inner }
            }
            Action::Blast(_) => Summary { physical: blame(true), ..inner },
            Action::Destroy => Summary { destroys: true, ..inner },
            Action::Signal(_) | Action::OneOf(_) => inner,
        }
    }

    /// Judges actions that run `somewhere` whose site neither moves nor ends.
    pub fn stays_put(&mut self, summary: &Summary<'d>, somewhere: &str, known: &Summaries<'d>) {
        if let Some(culprit) = &summary.endless {
            let help = match culprit.action {
                Action::Sound(_) => {
                    "start a looping sound from `Birth` or `Aligned`, so that it ends with its particle"
                }
                _ => "give it `times` or `duration`, or start it from `Birth`, so that it ends with its particle",
            };
            let what = culprit.describe(known, |summary| &summary.endless);
            self.report(
                &culprit.at,
                Fault::new(format!("{what} would never end, as nothing stops it {somewhere}")).help(help),
            );
        } else if let Some(culprit) = &summary.travelling {
            let what = culprit.describe(known, |summary| &summary.travelling);
            let fault =
                Fault::warning(format!("{what} never runs {somewhere}, as `per_meter` needs a site that moves"));
            self.report(&culprit.at, fault.help("start it from `Birth`, or use `rate`"));
        }
    }
}

fn is_endless(timing: Timing) -> bool {
    timing.is_lasting() && timing.duration.is_none() && timing.times.is_none()
}

impl<'d> Culprit<'d> {
    /// The action, with the effects that lead to it. `next` picks the same kind of culprit from each of those.
    pub fn describe(&self, known: &Summaries<'d>, next: for<'s> fn(&'s Summary<'d>) -> &'s Option<Self>) -> String {
        let action = match self.action {
            Action::Spawn(spawn) => format!("`Spawn({})`", quoted(&spawn.system)),
            Action::Effect(run) => format!("`Effect({})`", quoted(&run.name)),
            Action::Sound(name) => format!("`Sound({})`", quoted(name)),
            Action::Blast(_) => "`Blast`".into(),
            _ => "`Within`".into(),
        };
        let effects = std::iter::successors(self.through, |name| next(known.get(name)?).as_ref()?.through);
        match effects.take(MAX_DEPTH).collect::<Vec<_>>().as_slice() {
            [] => action,
            path => format!("{action} (in the effect {})", graph::describe(path, quoted)),
        }
    }
}
