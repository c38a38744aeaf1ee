//! What the checks that span several fields share.

use std::collections::{HashMap, HashSet};

use super::actions::for_each_action;
use crate::defs::{Action, Defs, Spawn};
use crate::library::asset_table::AssetTable;
use crate::library::diagnostics::Diagnostics;
use crate::library::place::Place;
use crate::syntax::Fault;

pub(super) struct Checker<'d, 'a, 'f> {
    pub defs: &'d Defs,
    pub assets: &'d AssetTable,
    pub diagnostics: &'a mut Diagnostics<'f>,
    /// Whether a model gives a usable shape, which is slow to find out. The key is its path, and
    /// whether the shape is a hull rather than a mesh.
    pub usable_shapes: HashMap<(&'d str, bool), bool>,
    /// The systems that some `Spawn` gives a `lifetime`.
    pub given_lifetimes: HashSet<&'d str>,
}

impl<'d, 'a, 'f> Checker<'d, 'a, 'f> {
    pub fn new(
        defs: &'d Defs,
        assets: &'d AssetTable,
        diagnostics: &'a mut Diagnostics<'f>,
    ) -> Self {
        Self {
            defs,
            assets,
            diagnostics,
            usable_shapes: HashMap::new(),
            given_lifetimes: spawned_systems(defs, |spawn| {
                spawn.lifetime.is_some() || spawn.formulas.has("lifetime")
            }),
        }
    }

    pub fn report(&mut self, at: &Place<'_>, fault: Fault) {
        self.diagnostics.add(at, fault);
    }

    /// Reports a list that must not be empty. A list that could not be read is empty too, so this
    /// error waits until the whole file can be read.
    pub fn report_empty(&mut self, at: &Place<'_>, message: &str) {
        if !self.diagnostics.has_placeholders {
            self.report(at, Fault::new(message));
        }
    }

    /// Whether no particle of the system `name` has a lifetime, for its curves to run over.
    pub fn is_ageless(&self, name: &str) -> bool {
        let system = self.defs.system(name);
        system.is_some_and(|system| system.lifetime.is_none())
            && !self.given_lifetimes.contains(name)
    }

    /// Warns that a field does nothing, if `is_unused`. `why` continues that sentence.
    pub fn warn_if_unused(
        &mut self,
        is_unused: bool,
        at: &Place<'_>,
        field: &'static str,
        why: &str,
    ) {
        if !is_unused {
            return;
        }
        // A field that `like` copied cannot be removed, and does no harm.
        let at = at.field(field);
        if self.diagnostics.likeness.source_of(&at).is_none() {
            self.report(&at, Fault::warning(format!("`{field}` does nothing {why}")));
        }
    }
}

/// The systems of each `Spawn` that `counts`.
pub(super) fn spawned_systems(defs: &Defs, counts: impl Fn(&Spawn) -> bool) -> HashSet<&str> {
    let mut systems = HashSet::new();
    for actions in defs
        .effects
        .values()
        .chain(defs.rules.iter().map(|rule| &rule.then))
    {
        for_each_action(&Place::section("effects"), actions, |_, action| {
            if let Action::Spawn(spawn) = action
                && counts(spawn)
            {
                systems.insert(spawn.system.as_str());
            }
        });
    }
    systems
}
