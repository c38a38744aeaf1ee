//! What rules set off: chains that never leave the step, actions that never end, and sprites that reach too far.

use std::collections::HashMap;

use super::actions::walk;
use super::effects::Summaries;
use super::{Checker, Place, graph};
use crate::defs::{Action, Cause, Defs, Overflow, Rule, Trigger};
use crate::syntax::{Fault, quoted};

/// Telling a loop takes time in proportion to its length, and a tangle has loops without number.
const MAX_LOOPS: usize = 100;

/// Something that happens within a step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Happening<'d> {
    Birth(&'d str),
    /// By a `Destroy` action.
    Destroy(&'d str),
    Effect(&'d str),
    Rule(usize),
}

/// Which happenings lead to which with no time in between.
#[derive(Default)]
struct Chains<'d> {
    happenings: Vec<Happening<'d>>,
    indices: HashMap<Happening<'d>, usize>,
    edges: Vec<Vec<(usize, Place<'d>)>>,
}

impl<'d> Checker<'d, '_, '_> {
    pub fn rule_chains(&mut self, effects: &Summaries<'d>) {
        let mut chains = Chains::default();
        for (index, rule) in self.defs.rules.iter().enumerate() {
            let summary = self.summarise(&Place::rule(index).field("then"), &rule.then, effects);
            if !matches!(rule.on, Trigger::Birth | Trigger::Aligned) {
                self.stays_put(&summary, &format!("after `{:?}`", rule.on), effects);
            }
            let sprite = rule.systems.iter().find(|&name| self.defs.sprites.contains_key(name));
            if let (Some(sprite), Some(culprit)) = (sprite, summary.physical) {
                let what = culprit.describe(effects, |summary| &summary.physical);
                let fault = Fault::new(format!("a rule about the sprite {} cannot run {what}", quoted(sprite)));
                let help = "sprites are decoration, and cannot spawn, push or find bodies; make it a `Swept` body";
                self.report(&culprit.at, fault.help(help));
            }
            chains.add_rule(self.defs, index, rule, summary.destroys);
        }
        for (name, actions) in &self.defs.effects {
            chains.add_actions(Happening::Effect(name), &Place::entry("effects", name), actions, effects);
        }
        for (index, rule) in self.defs.rules.iter().enumerate() {
            chains.add_actions(Happening::Rule(index), &Place::rule(index).field("then"), &rule.then, effects);
        }
        let mut loops = 0;
        graph::order(&chains.edges, |path| {
            loops += 1;
            if loops <= MAX_LOOPS {
                let (at, fault) = chains.blame(path);
                self.report(at, fault);
            }
        });
    }
}

impl<'d> Chains<'d> {
    fn index(&mut self, happening: Happening<'d>) -> usize {
        *self.indices.entry(happening).or_insert_with(|| {
            self.happenings.push(happening);
            self.edges.push(Vec::new());
            self.edges.len() - 1
        })
    }

    fn link(&mut self, from: Happening<'d>, to: Happening<'d>, at: Place<'d>) {
        let (from, to) = (self.index(from), self.index(to));
        self.edges[from].push((to, at));
    }

    /// Links what fires a rule to it, unless its filters are sure to break a chain.
    fn add_rule(&mut self, defs: &Defs, index: usize, rule: &'d Rule, destroys: bool) {
        if rule.max_generation.is_some() || rule.skip > 0 {
            return;
        }
        let mut link = |from, to| self.link(from, to, Place::rule(index).field("on"));
        let fires_on = |cause| rule.on == Trigger::Destroy && rule.cause.contains(&cause);
        let (on_destroy, on_replace) = (fires_on(Cause::Rule), fires_on(Cause::Replaced));
        for name in &rule.systems {
            let system = defs.sprites.get(name).map(|def| &def.system).or(defs.bodies.get(name).map(|def| &def.system));
            let Some(system) = system else { continue };
            if rule.on == Trigger::Birth || (on_replace && system.overflow == Overflow::ReplaceOldest) {
                link(Happening::Birth(name), Happening::Rule(index));
            }
            if rule.on == Trigger::Birth && destroys {
                link(Happening::Birth(name), Happening::Destroy(name));
            }
            if on_destroy {
                link(Happening::Destroy(name), Happening::Rule(index));
            }
        }
    }

    fn add_actions(&mut self, from: Happening<'d>, list: &Place<'d>, actions: &'d [Action], effects: &Summaries<'d>) {
        walk(list, actions, |at, action| match action {
            Action::Spawn(spawn) if spawn.timing.delay == 0.0 && spawn.count.max > 0.0 => {
                self.link(from, Happening::Birth(&spawn.system), at.clone());
            }
            Action::Effect(run) if run.timing.delay == 0.0 && is_inside(&run.name, from, effects) => {
                self.link(from, Happening::Effect(&run.name), at.clone());
            }
            _ => {}
        });
    }

    /// Tells a loop from its first rule on, and blames the action in that rule.
    fn blame(&self, path: &[(usize, usize)]) -> (&Place<'d>, Fault) {
        let happening = |&(node, _): &(usize, usize)| self.happenings[node];
        let rule = path.iter().position(|step| matches!(happening(step), Happening::Rule(_))).unwrap_or(0);
        let from_trigger = path.iter().cycle().skip(rule + path.len() - 1).take(path.len() + 1);
        let steps = from_trigger.map(happening).filter_map(|happening| match happening {
            Happening::Birth(name) => Some(("Birth", name)),
            Happening::Destroy(name) => Some(("Destroy", name)),
            Happening::Effect(name) => Some(("Effect", name)),
            Happening::Rule(_) => None,
        });
        let chain = graph::describe(&steps.collect::<Vec<_>>(), |(kind, name)| format!("{kind}({})", quoted(name)));
        let fault = Fault::new(format!("this chain would never end, nor leave its step: {chain}"));
        let (node, taken) = path[rule];
        (&self.edges[node][taken - 1].1, fault.help("give the rule a `max_generation`, or an action in it a `delay`"))
    }
}

/// False for the link by which an effect contains itself, which has been reported as that.
fn is_inside(effect: &str, holder: Happening<'_>, effects: &Summaries<'_>) -> bool {
    let rank = |name| effects.get(name).map(|summary| summary.rank);
    match holder {
        Happening::Effect(holder) => rank(effect) < rank(holder),
        _ => true,
    }
}
