//! What rules set off: chains that never leave the step, actions that never end, and sprites that
//! reach too far.

use std::collections::HashMap;

use super::actions::{Successor, for_each_action_with, is_certain, may_loop, successor};
use super::checker::Checker;
use super::effects::EffectSummaries;
use super::graph;
use crate::defs::{Action, Cause, Defs, Overflow, Rule, Trigger};
use crate::library::place::Place;
use crate::syntax::{Fault, quoted};

/// How many loops are reported. Describing one takes time in proportion to its length, and there
/// may be very many.
const MAX_LOOPS: usize = 100;

/// Something that happens within a step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ChainNode<'d> {
    Birth(&'d str),
    /// An end that a `Destroy` action causes.
    Destroy(&'d str),
    Effect(&'d str),
    Rule(usize),
}

/// Which nodes lead to which with no time in between.
#[derive(Default)]
struct ChainGraph<'d> {
    nodes: Vec<ChainNode<'d>>,
    indices: HashMap<ChainNode<'d>, usize>,
    edges: Vec<Vec<(usize, Place<'d>)>>,
}

impl<'d> Checker<'d, '_, '_> {
    pub fn check_rule_chains(&mut self, effects: &EffectSummaries<'d>) {
        let mut chains = ChainGraph::default();
        for (index, rule) in self.defs.rules.iter().enumerate() {
            let summary = self.summarise(&Place::rule(index).field("then"), &rule.then, effects);
            self.check_loops(&Place::rule(index).field("then"), &rule.then, effects);
            if !rule.on.follows_particle() {
                self.check_stationary(&summary, &format!("after `{}`", rule.on.name()), effects);
            }
            let sprite = rule
                .systems
                .iter()
                .find(|&name| self.defs.sprites.contains_key(name));
            if let (Some(sprite), Some(restricted)) = (sprite, summary.physical) {
                let what = restricted.describe(effects, |summary| &summary.physical);
                let fault = Fault::new(format!(
                    "a rule about the sprite {} cannot run {what}",
                    quoted(sprite)
                ));
                let help = "sprites are decoration, and cannot spawn, change or find bodies; \
                            make it a `Swept` body";
                self.report(&restricted.at, fault.help(help));
            }
            chains.add_rule(self.defs, index, rule, summary.destroys);
        }
        for (name, actions) in &self.defs.effects {
            chains.add_actions(
                ChainNode::Effect(name),
                &Place::entry("effects", name),
                actions,
                effects,
            );
        }
        for (index, rule) in self.defs.rules.iter().enumerate() {
            chains.add_actions(
                ChainNode::Rule(index),
                &Place::rule(index).field("then"),
                &rule.then,
                effects,
            );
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

impl<'d> ChainGraph<'d> {
    fn index(&mut self, node: ChainNode<'d>) -> usize {
        *self.indices.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.edges.push(Vec::new());
            self.edges.len() - 1
        })
    }

    fn link(&mut self, from: ChainNode<'d>, to: ChainNode<'d>, at: Place<'d>) {
        let from = self.index(from);
        let to = self.index(to);
        self.edges[from].push((to, at));
    }

    /// Links what fires a rule to it, unless its filters are sure to break a chain.
    fn add_rule(&mut self, defs: &Defs, index: usize, rule: &'d Rule, destroys: bool) {
        if rule.max_generation.is_some()
            || rule.skip > 0
            || rule.when.is_some()
            || rule.formulas.has("chance")
        {
            return;
        }
        let mut link = |from, to| self.link(from, to, Place::rule(index).field("on"));
        let on_destroy = rule.cause.contains(&Cause::Rule);
        let on_replace = rule.cause.contains(&Cause::Replaced);
        for name in &rule.systems {
            let Some(system) = defs.system(name) else {
                continue;
            };
            match rule.on {
                Trigger::Birth => {
                    link(ChainNode::Birth(name), ChainNode::Rule(index));
                    if destroys {
                        link(ChainNode::Birth(name), ChainNode::Destroy(name));
                    }
                }
                Trigger::Destroy => {
                    if on_replace && system.overflow == Overflow::ReplaceOldest {
                        link(ChainNode::Birth(name), ChainNode::Rule(index));
                    }
                    if on_destroy {
                        link(ChainNode::Destroy(name), ChainNode::Rule(index));
                    }
                }
                // A particle must move or age before these can fire, so they break any chain.
                Trigger::Collide | Trigger::Timeout | Trigger::Reach | Trigger::Aligned => {}
            }
        }
    }

    fn add_actions(
        &mut self,
        from: ChainNode<'d>,
        list: &Place<'d>,
        actions: &'d [Action],
        effects: &EffectSummaries<'d>,
    ) {
        // A chain that goes through a `Within` with `fresh` runs out of things, or of births.
        for_each_action_with(list, actions, false, |at, action, is_looping| {
            match successor(action).filter(|_| !is_looping && is_certain(action)) {
                Some(Successor::Particles(spawn)) if spawn.count.max > 0.0 => {
                    self.link(from, ChainNode::Birth(&spawn.system), at.clone());
                }
                Some(Successor::Effect(run)) if is_acyclic(&run.name, from, effects) => {
                    self.link(from, ChainNode::Effect(&run.name), at.clone());
                }
                Some(Successor::Particles(_) | Successor::Effect(_) | Successor::Actions(..))
                | None => {}
            }
            is_looping || may_loop(action)
        });
    }

    /// Describes a loop from its first rule on, and blames the action in that rule.
    fn blame(&self, path: &[(usize, usize)]) -> (&Place<'d>, Fault) {
        let node_at = |&(node, _): &(usize, usize)| self.nodes[node];
        let rule = path
            .iter()
            .position(|step| matches!(node_at(step), ChainNode::Rule(_)))
            .unwrap_or(0);
        let from_trigger = path
            .iter()
            .cycle()
            .skip(rule + path.len() - 1)
            .take(path.len() + 1);
        let steps = from_trigger.map(node_at).filter_map(|node| match node {
            ChainNode::Birth(name) => Some(("Birth", name)),
            ChainNode::Destroy(name) => Some(("Destroy", name)),
            ChainNode::Effect(name) => Some(("Effect", name)),
            ChainNode::Rule(_) => None,
        });
        let chain = graph::describe(&steps.collect::<Vec<_>>(), |(kind, name)| {
            format!("{kind}({})", quoted(name))
        });
        let fault = Fault::new(format!(
            "this chain would never end, nor leave its step: {chain}"
        ));
        let (node, taken) = path[rule];
        (
            &self.edges[node][taken - 1].1,
            fault
                .help("give the rule a `max_generation` or a `when`, or an action in it a `delay`"),
        )
    }
}

/// Whether `holder` can run `effect` without an effect containing itself. Such a loop has been
/// reported already.
fn is_acyclic(effect: &str, holder: ChainNode<'_>, effects: &EffectSummaries<'_>) -> bool {
    let rank = |name| effects.get(name).map(|summary| summary.rank);
    match holder {
        ChainNode::Effect(holder) => rank(effect) < rank(holder),
        ChainNode::Birth(_) | ChainNode::Destroy(_) | ChainNode::Rule(_) => true,
    }
}
