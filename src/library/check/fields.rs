//! Each field by itself: its limits, and the names that it gives to things or refers to them by.

use std::collections::{BTreeMap, BTreeSet};

use crate::defs::{Defs, Finding, Role};
use crate::library::diagnostics::Diagnostics;
use crate::syntax::{Fault, quoted, similar, suggest};

/// The longest name, in bytes.
const MAX_NAME_LENGTH: usize = 256;
/// In a filter these compare teams, and never match a layer.
const TEAM_FILTERS: [&str; 2] = ["ally", "enemy"];

/// Checks each field by itself: its numbers against their limits, and its names according to their
/// role.
pub(super) fn check_fields(defs: &Defs, diagnostics: &mut Diagnostics<'_>) {
    let names = KnownNames::new(defs);
    defs.walk(&mut |at, finding| {
        let fault = match finding {
            Finding::Fault(fault) => Some(fault),
            Finding::Text { field, role, text } => names.check(field, role, text, diagnostics),
        };
        if let Some(fault) = fault {
            diagnostics.add(&at.into(), fault);
        }
    });
}

/// All that a name can refer to.
struct KnownNames<'d> {
    defs: &'d Defs,
    /// What a filter can match.
    layers: BTreeSet<&'d str>,
    /// What guidance can steer by.
    targets: BTreeSet<&'d str>,
    /// How many props have each name.
    props: BTreeMap<&'d str, usize>,
}

impl<'d> KnownNames<'d> {
    fn new(defs: &'d Defs) -> Self {
        let all_props = defs.scene.iter().flat_map(|scene| &scene.props);
        let mut props = BTreeMap::new();
        for name in all_props.clone().flat_map(|prop| &prop.name) {
            *props.entry(name.as_str()).or_insert(0) += 1;
        }
        let targets = defs
            .host
            .iter()
            .chain(defs.bodies.keys())
            .map(String::as_str);
        let layers = defs
            .bodies
            .values()
            .flat_map(|body| &body.layer)
            .chain(all_props.flat_map(|prop| &prop.layer))
            .map(String::as_str);
        let targets: BTreeSet<&str> = targets.chain(props.keys().copied()).chain(layers).collect();
        let layers = targets.iter().copied().chain(TEAM_FILTERS).collect();
        Self {
            defs,
            layers,
            targets,
            props,
        }
    }

    fn check(
        &self,
        field: &str,
        role: Role,
        name: &str,
        diagnostics: &Diagnostics<'_>,
    ) -> Option<Fault> {
        let Defs {
            sprites,
            bodies,
            effects,
            sounds,
            ..
        } = self.defs;
        match role {
            Role::Name => check_new_name(name),
            Role::Layer => check_new_name(name).or_else(|| check_layer_name(field, name)),
            Role::Filter => self.check_host_name("layer", name, &self.layers, diagnostics),
            Role::Target => self.check_host_name("target", name, &self.targets, diagnostics),
            Role::System if sprites.contains_key(name) || bodies.contains_key(name) => None,
            Role::System => self.unknown(
                "sprite or body",
                name,
                keys(sprites).chain(keys(bodies)),
                diagnostics,
            ),
            Role::Sprite if sprites.contains_key(name) => None,
            Role::Sprite => self.unknown("sprite", name, keys(sprites), diagnostics),
            Role::Body if bodies.contains_key(name) => None,
            Role::Body => self.unknown("body", name, keys(bodies), diagnostics),
            Role::Effect if effects.contains_key(name) => None,
            Role::Effect => self.unknown("effect", name, keys(effects), diagnostics),
            Role::Sound if sounds.contains_key(name) => None,
            Role::Sound => self.unknown("sound", name, keys(sounds), diagnostics),
            Role::Prop => match self.props.get(name) {
                None => self.unknown("prop", name, self.props.keys().copied(), diagnostics),
                Some(1) => None,
                Some(count) => Some(
                    Fault::new(format!(
                        "{count} props are named {}, and `{field}` takes one",
                        quoted(name)
                    ))
                    .help("give that one a name of its own"),
                ),
            },
            // The game may call its own things anything, and a path is checked by opening it.
            Role::Host | Role::Include | Role::Asset(_) => None,
        }
    }

    /// The error for a name that is not among `known`, which are of the `kind` that its field
    /// takes.
    fn unknown(
        &self,
        kind: &str,
        name: &str,
        known: impl Iterator<Item = &'d str> + Clone,
        diagnostics: &Diagnostics<'_>,
    ) -> Option<Fault> {
        // An empty name is the placeholder for one that could not be read, which has been reported.
        if name.is_empty() && diagnostics.has_placeholders {
            return None;
        }
        let help = diagnostics
            .has_room(false)
            .then(|| match self.kind_of(name) {
                Some(other) => format!("{} is {other}", quoted(name)),
                None => suggest(name, known).unwrap_or_else(|| format!("no {kind} is defined yet")),
            });
        Some(Fault::new(format!("there is no {kind} named {}", quoted(name))).maybe_help(help))
    }

    /// What is defined with this name, if anything is.
    fn kind_of(&self, name: &str) -> Option<&'static str> {
        let kinds = [
            (self.defs.sprites.contains_key(name), "a sprite"),
            (self.defs.bodies.contains_key(name), "a body"),
            (
                self.defs.effects.contains_key(name),
                "an effect, which `Effect` runs",
            ),
            (
                self.defs.sounds.contains_key(name),
                "a sound, which `Sound` plays",
            ),
        ];
        kinds
            .into_iter()
            .find_map(|(is_defined, kind)| is_defined.then_some(kind))
    }

    /// Checks a layer or a target. The game may provide any, so an unknown one gets only a warning.
    fn check_host_name(
        &self,
        kind: &str,
        name: &str,
        known: &BTreeSet<&str>,
        diagnostics: &Diagnostics<'_>,
    ) -> Option<Fault> {
        if known.contains(name) {
            return None;
        }
        let help = diagnostics.has_room(true).then(|| {
            if self.defs.sprites.contains_key(name) {
                return "it is a sprite, and nothing hits or finds those".into();
            }
            let listing = format!(
                "if the game provides it, list it: `host: [{}]`",
                quoted(name)
            );
            match similar(name, known.iter().copied()) {
                Some(likely) => format!("did you mean {}? Or, {listing}", quoted(likely)),
                None => listing,
            }
        });
        Some(Fault::warning(format!("the {kind} {} is not known", quoted(name))).maybe_help(help))
    }
}

fn keys<T>(section: &BTreeMap<String, T>) -> impl Iterator<Item = &str> + Clone {
    section.keys().map(String::as_str)
}

/// Checks a name that is being given to something.
fn check_new_name(name: &str) -> Option<Fault> {
    if name.is_empty() {
        Some(Fault::new("a name cannot be empty"))
    } else if name.len() > MAX_NAME_LENGTH {
        Some(Fault::new(format!(
            "this name is too long: the limit is {MAX_NAME_LENGTH} bytes"
        )))
    } else {
        None
    }
}

fn check_layer_name(field: &str, name: &str) -> Option<Fault> {
    TEAM_FILTERS.contains(&name).then(|| {
        Fault::warning(format!(
            "`{field}` does nothing with this name, which in a filter always means a team"
        ))
        .help("give it a `team` instead")
    })
}
