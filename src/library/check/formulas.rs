//! Formulas and variables: their form, their names, and whether each built-in has a meaning where
//! it stands.

use std::collections::{HashMap, HashSet};

use super::actions::for_each_action_with;
use super::checker::Checker;
use crate::defs::{Action, BuiltIn, Formula, FormulaField, Formulas, Rule, Side, Trigger};
use crate::library::place::Place;
use crate::syntax::{Fault, quoted, similar, ticked};

/// Each play keeps its variables in a list, so looking one up takes time in proportion to this.
const MAX_VARS: usize = 256;

/// What a list of actions can know, from what leads to it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Known {
    particle: bool,
    health: bool,
    /// It is inside a `Within` or a `Ray`.
    distance: bool,
    /// Something was hit, reached or found.
    other: bool,
}

impl Known {
    fn or(self, other: Self) -> Self {
        Self {
            particle: self.particle || other.particle,
            health: self.health || other.health,
            distance: self.distance || other.distance,
            other: self.other || other.other,
        }
    }
}

/// How often a formula is worked out.
#[derive(Clone, Copy, PartialEq)]
enum Moment {
    /// Once, as its action starts or its rule is tried.
    Start,
    /// For each run of an action that may repeat.
    Run,
    Particle,
}

#[derive(Clone, Copy)]
struct Setting {
    known: Known,
    moment: Moment,
    is_lasting: bool,
}

impl<'d> Checker<'d, '_, '_> {
    pub fn check_formulas(&mut self) {
        let defs = self.defs;
        self.check_declarations();
        let known_in = self.known_in_effects();
        for (name, actions) in &defs.effects {
            let known = known_in.get(name.as_str()).copied().unwrap_or_default();
            for_each_knowing(
                &Place::entry("effects", name),
                actions,
                known,
                |at, action, known| {
                    self.check_action_formulas(at, action, known);
                },
            );
        }
        for (index, rule) in defs.rules.iter().enumerate() {
            let at = &Place::rule(index);
            let known = self.known_in_rule(rule);
            let setting = Setting {
                known,
                moment: Moment::Start,
                is_lasting: false,
            };
            self.check_fields(at, &rule.formulas, || rule.formula_fields(), |_| setting);
            if let Some(when) = &rule.when {
                self.check_formula(&at.field("when"), when, setting);
            }
            for_each_knowing(&at.field("then"), &rule.then, known, |at, action, known| {
                self.check_action_formulas(at, action, known);
            });
        }
    }

    fn check_declarations(&mut self) {
        let defs = self.defs;
        for (index, name) in defs.vars.keys().enumerate() {
            let at = &Place::entry("vars", name);
            if index == MAX_VARS {
                self.report(
                    at,
                    Fault::new(format!(
                        "there are too many variables: the limit is {MAX_VARS}"
                    )),
                );
            } else if let Some(objection) = Formula::objection_to_variable(name) {
                self.report(
                    at,
                    Fault::new(format!("the name of a variable {objection}")),
                );
            }
        }
        let plays = defs.scene.iter().flat_map(|scene| &scene.play);
        for (index, play) in plays.enumerate() {
            let at = Place::section("scene")
                .field("play")
                .item(index)
                .field("vars");
            play.vars
                .keys()
                .for_each(|name| self.check_variable(&at.key(name), name));
        }
    }

    fn known_in_rule(&self, rule: &Rule) -> Known {
        let has_health = |name| {
            self.defs
                .bodies
                .get(name)
                .is_some_and(|body| body.health.is_some())
        };
        Known {
            particle: true,
            health: rule.systems.iter().any(has_health),
            distance: false,
            other: matches!(rule.on, Trigger::Collide | Trigger::Reach),
        }
    }

    /// For each effect, all that any of the places that run it can know. The game may play it too,
    /// but that cannot be told from a file.
    fn known_in_effects(&self) -> HashMap<&'d str, Known> {
        let defs = self.defs;
        let mut known_in = HashMap::<&str, Known>::new();
        let rules = defs
            .rules
            .iter()
            .map(|rule| (&*rule.then, self.known_in_rule(rule)));
        let effects = defs
            .effects
            .values()
            .map(|actions| (&**actions, Known::default()));
        let mut pending: Vec<_> = rules.chain(effects).collect();
        // An effect comes back only when it has learnt something, which it can do four times.
        while let Some((actions, known)) = pending.pop() {
            for_each_knowing(
                &Place::section("effects"),
                actions,
                known,
                |_, action, known| {
                    if let Action::Effect(run) = action
                        && let Some((name, actions)) = defs.effects.get_key_value(&run.name)
                    {
                        let own = known_in.entry(name).or_default();
                        if std::mem::replace(own, own.or(known)) != *own {
                            pending.push((actions, *own));
                        }
                    }
                },
            );
        }
        known_in
    }

    fn check_action_formulas(&mut self, at: &Place<'d>, action: &'d Action, known: Known) {
        let Some(formulas) = action.formulas() else {
            return;
        };
        let is_lasting = action.timing().is_lasting();
        let setting = |field: &str| Setting {
            known,
            is_lasting,
            moment: match field {
                "delay" | "times" | "duration" => Moment::Start,
                "rate" | "per_meter" | "count" | "when" | "aim.range" => Moment::Run,
                _ if matches!(action, Action::Spawn(_)) => Moment::Particle,
                _ if action.modifiers().is_some() => Moment::Run,
                _ => Moment::Start,
            },
        };
        self.check_fields(at, formulas, || action.formula_fields(), setting);
        let Some(modifiers) = action.modifiers() else {
            return;
        };
        if let Some(when) = &modifiers.when {
            self.check_formula(&at.field("when"), when, setting("when"));
        }
        for (name, formula) in &modifiers.vars {
            let at = &at.field("vars").key(name);
            self.check_variable(at, name);
            self.check_formula(at, formula, setting("vars"));
        }
        let has_no_other = modifiers.side == Side::Other && !known.other;
        self.warn_if_unused(
            has_no_other,
            at,
            "side",
            "where nothing has been hit or found",
        );
    }

    fn check_fields(
        &mut self,
        at: &Place<'d>,
        formulas: &'d Formulas,
        fields: impl FnOnce() -> Vec<FormulaField>,
        setting: impl Fn(&str) -> Setting,
    ) {
        if formulas.is_empty() {
            return;
        }
        let fields = fields();
        for (path, formula) in formulas.iter() {
            if let Some(field) = fields.iter().find(|field| field.is_at(path)) {
                let at = field
                    .names
                    .iter()
                    .fold(at.clone(), |at, name| at.field(name));
                self.check_formula(&at, formula, setting(path));
            } else {
                let names: Vec<_> = fields
                    .iter()
                    .map(|field| ticked(&field.names.join(".")))
                    .collect();
                let fault = Fault::new(format!(
                    "there is no number {} here for a formula to stand in for",
                    ticked(path)
                ));
                self.report(
                    &at.field("formulas").key(path),
                    fault.help(format!("there are {}", names.join(", "))),
                );
            }
        }
    }

    fn check_formula(&mut self, at: &Place<'_>, formula: &Formula, setting: Setting) {
        let parsed = match formula.parse() {
            Ok(parsed) => parsed,
            Err(fault) => return self.report(at, fault),
        };
        let mut seen = HashSet::new();
        for (name, part) in parsed.names.into_iter().filter(|name| seen.insert(name.0)) {
            let fault = match BuiltIn::named(name) {
                Some(built_in) => setting.objection(built_in, name),
                None => self.unknown_variable(name, true),
            };
            if let Some(fault) = fault {
                self.report(at, fault.in_text(formula.as_str(), part));
            }
        }
    }

    fn check_variable(&mut self, at: &Place<'_>, name: &str) {
        if let Some(fault) = self.unknown_variable(name, false) {
            self.report(at, fault);
        }
    }

    fn unknown_variable(&self, name: &str, may_be_built_in: bool) -> Option<Fault> {
        if self.defs.vars.contains_key(name) {
            return None;
        }
        let help = self.diagnostics.has_room(false).then(|| {
            let built_ins = BuiltIn::NAMES
                .iter()
                .map(|entry| entry.0)
                .filter(|_| may_be_built_in);
            let declared = self.defs.vars.keys().map(String::as_str).take(MAX_VARS);
            match similar(name, declared.chain(built_ins)) {
                Some(likely) => format!("did you mean `{likely}`?"),
                None => format!(
                    "declare it, with its default: `vars: {{{}: 0}}`",
                    quoted(name)
                ),
            }
        });
        Some(Fault::new(format!("there is no variable named {}", ticked(name))).maybe_help(help))
    }
}

impl Setting {
    fn objection(self, built_in: BuiltIn, name: &str) -> Option<Fault> {
        let help = match built_in {
            BuiltIn::Index if self.moment != Moment::Particle => {
                "it is a particle's place in its volley, for the fields of a `Spawn` that each particle has"
            }
            BuiltIn::Repeat if self.moment == Moment::Start => {
                "it counts the repeats of a `Spawn` or an `Effect`; hand it down with `vars`"
            }
            BuiltIn::Repeat if !self.is_lasting => {
                let fault = Fault::warning("`n` is always 0 here, as this action does not repeat");
                return Some(fault.help(
                    "for the repeats of an `Effect` that runs it, hand `n` down with `vars`",
                ));
            }
            BuiltIn::Distance if !self.known.distance => "it is known inside a `Within` or a `Ray`",
            BuiltIn::Travelled | BuiltIn::Generation if !self.known.particle => {
                "it is of a rule's particle, and no rule leads here"
            }
            BuiltIn::Health if !self.known.health => {
                "it is of a rule's body, and no rule about a body with `health` leads here"
            }
            _ => return None,
        };
        Some(Fault::new(format!("`{name}` has no meaning here")).help(help))
    }
}

/// Visits the actions of a list and those inside them, each with what it can know.
fn for_each_knowing<'d>(
    at: &Place<'d>,
    actions: &'d [Action],
    known: Known,
    mut visit: impl FnMut(&Place<'d>, &'d Action, Known),
) {
    for_each_action_with(at, actions, known, |at, action, known| {
        visit(at, action, known);
        let finds = matches!(action, Action::Within(_) | Action::Ray(_));
        known.or(Known {
            distance: finds,
            other: finds,
            ..Known::default()
        })
    });
}
