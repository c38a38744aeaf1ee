//! Judges the sense of definitions: names, limits, fields that would do nothing, and chains that cannot end.

mod actions;
mod chains;
mod effects;
mod graph;
mod limits;
mod rules;
mod scene;
mod systems;

use std::collections::{BTreeSet, HashMap};

use super::place::{Findings, Place};
use super::store::Store;
use crate::defs::Defs;
use crate::syntax::{Fault, quoted, similar, suggest};

/// Bytes.
const MAX_NAME: usize = 256;

pub(super) fn check(defs: &Defs, assets: &Store, findings: &mut Findings<'_>) {
    let props = defs.scene.iter().flat_map(|scene| &scene.props);
    let prop_names = props.clone().flat_map(|prop| &prop.name);
    let targets: BTreeSet<&str> =
        defs.host.iter().chain(defs.bodies.keys()).chain(prop_names).map(String::as_str).collect();
    let layers = defs.bodies.values().flat_map(|body| &body.layer).chain(props.flat_map(|prop| &prop.layer));
    let layers = layers.map(String::as_str).chain(targets.iter().copied()).chain(["ally", "enemy"]).collect();
    let mut checker = Checker { defs, assets, findings, layers, targets, solids: HashMap::new() };
    checker.systems();
    checker.sounds();
    checker.effects();
    checker.rules();
    checker.scene();
    let summaries = checker.summarise_effects();
    checker.rule_chains(&summaries);
}

struct Checker<'d, 'a, 'f> {
    defs: &'d Defs,
    assets: &'d Store,
    findings: &'a mut Findings<'f>,
    /// What a filter can match.
    layers: BTreeSet<&'d str>,
    /// What guidance can steer by.
    targets: BTreeSet<&'d str>,
    /// Whether a model makes a hull (`true`) or a mesh, which is slow to find out.
    solids: HashMap<(&'d str, bool), bool>,
}

impl<'d> Checker<'d, '_, '_> {
    fn report(&mut self, at: &Place<'_>, fault: Fault) {
        self.findings.add(at, fault);
    }

    /// Warns of a field that does nothing, if `is_idle`. `why` continues the sentence.
    fn idle(&mut self, is_idle: bool, at: &Place<'_>, field: &'static str, why: &str) {
        if is_idle {
            self.report(&at.field(field), Fault::warning(format!("`{field}` does nothing {why}")));
        }
    }

    /// A name that is being given to something.
    fn name(&mut self, at: &Place<'_>, name: &str) {
        if name.is_empty() {
            self.report(at, Fault::new("a name cannot be empty"));
        } else if name.len() > MAX_NAME {
            self.report(at, Fault::new(format!("this name is too long: the limit is {MAX_NAME} bytes")));
        }
    }

    /// Reports a name that is not among `known`, which are of the `kind` that its place takes.
    fn unknown(&mut self, at: &Place<'_>, kind: &str, name: &str, known: impl Iterator<Item = &'d String> + Clone) {
        let defs = self.defs;
        let kinds = [
            (defs.sprites.contains_key(name), "a sprite"),
            (defs.bodies.contains_key(name), "a body"),
            (defs.effects.contains_key(name), "an effect, which `Effect` runs"),
            (defs.sounds.contains_key(name), "a sound, which `Sound` plays"),
        ];
        let help = self.findings.has_room(false).then(|| match kinds.iter().find(|kind| kind.0) {
            Some((_, other)) => format!("{} is {other}", quoted(name)),
            None => suggest(name, known.map(String::as_str)).unwrap_or_else(|| format!("no {kind} is defined yet")),
        });
        self.report(at, Fault::new(format!("there is no {kind} named {}", quoted(name))).maybe_help(help));
    }

    fn system_name(&mut self, at: &Place<'_>, name: &str) {
        let Defs { sprites, bodies, .. } = self.defs;
        if !sprites.contains_key(name) && !bodies.contains_key(name) {
            self.unknown(at, "sprite or body", name, sprites.keys().chain(bodies.keys()));
        }
    }

    fn effect_name(&mut self, at: &Place<'_>, name: &str) {
        if !self.defs.effects.contains_key(name) {
            self.unknown(at, "effect", name, self.defs.effects.keys());
        }
    }

    /// Names that things are given, for filters to match.
    fn layer_names(&mut self, at: &Place<'_>, names: &[String]) {
        for (index, name) in names.iter().enumerate() {
            let at = at.field("layer").item(index);
            self.name(&at, name);
            let why = "with this name, which in a filter always means a team";
            if matches!(name.as_str(), "ally" | "enemy") {
                self.report(
                    &at,
                    Fault::warning(format!("`layer` does nothing {why}")).help("give it a `team` instead"),
                );
            }
        }
    }

    fn filter(&mut self, at: &Place<'_>, field: &'static str, names: &[String]) {
        self.host_names(at, field, names, false);
    }

    /// Layers or targets. The game may provide any, so an unknown one gets only a warning.
    fn host_names(&mut self, at: &Place<'_>, field: &'static str, names: &[String], are_targets: bool) {
        for (index, name) in names.iter().enumerate() {
            let (known, kind) = if are_targets { (&self.targets, "target") } else { (&self.layers, "layer") };
            if known.contains(name.as_str()) {
                continue;
            }
            let help = self.findings.has_room(true).then(|| {
                let listing = format!("if the game provides it, list it: `host: [{}]`", quoted(name));
                match similar(name, known.iter().copied()) {
                    _ if self.defs.sprites.contains_key(name) => {
                        "it is a sprite, and nothing hits or finds those".into()
                    }
                    Some(likely) => format!("did you mean {}? Or, {listing}", quoted(likely)),
                    None => listing,
                }
            });
            let fault = Fault::warning(format!("the {kind} {} is not known", quoted(name))).maybe_help(help);
            self.report(&at.field(field).item(index), fault);
        }
    }
}
