//! Rules: when something happens to a particle, run actions.

use super::action::Action;
use super::formula::{Formula, Formulas};
use super::schema::compound::formula_fields::{FormulaField, formula_fields};
use super::schema::compound::visit::RecordType;
use super::schema::field::Role;
use super::schema::limits::{FRACTION, NON_NEGATIVE, between};
use super::schema::macros::{choice, record};
use super::schema::value::read_list::ListItem;
use super::trigger::{Trigger, TriggerClause};

record! {
    /// Actions to run when something happens to a particle.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Rule as "a rule" {
        @joined {
            /// What must happen, and to which systems.
            on: TriggerClause;
            /// What must happen.
            on: Trigger,
            /// The systems that it may happen to. A file writes them inside the trigger.
            systems: Vec<String>,
        }
        /// What is then done.
        then: Vec<Action>;
        /// For `Collide` only: what was hit must match. Sensors and pierced things count only for
        /// a rule whose `with` matches them.
        with: Vec<String> = Vec::new() => "anything solid", role(Role::Filter);
        /// For `Collide` only: what was hit must not match.
        without: Vec<String> = Vec::new(), role(Role::Filter);
        /// For `Collide` only: how fast the two must be closing, along the normal.
        min_speed: f32 ["m/s"] = 0.0, limits(NON_NEGATIVE);
        /// For `Destroy` only: the causes that count.
        cause: Vec<Cause> =
            vec![Cause::Rule, Cause::Timeout, Cause::Host, Cause::Lost, Cause::Killed];
        /// How likely a match is to run.
        chance: f32 = 1.0, limits(FRACTION), formula;
        /// Ignores each particle's first so many matches, for hit points or bounces.
        skip: u32 = 0, limits(NON_NEGATIVE);
        /// Ignores a particle with more ancestors than this in its own system.
        max_generation: Option<u32> = None => "no limit", limits(between(0.0, 1e4));
        /// It runs only if this is not 0.
        when: Option<Formula> = None => "always";
        /// The formulas that stand in for its numbers, by field. A file writes each in its field.
        formulas: Formulas = Formulas::default();
    }
}

impl Rule {
    /// Its own fields that may be formulas.
    pub(crate) fn formula_fields(&self) -> Vec<FormulaField> {
        formula_fields(self)
    }

    /// A rule with no filters.
    pub fn new(on: Trigger, system: impl Into<String>, then: Vec<Action>) -> Self {
        Self {
            on,
            systems: vec![system.into()],
            then,
            ..Self::blank()
        }
    }
}

impl ListItem for Rule {
    const BRACKETED: Option<&'static str> = Some("a list of rules, `[(on: ..., then: [...])]`");
}

choice! {
    /// Why a particle ended.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Cause as "a cause" {
        /// A rule's `Destroy` action ended it.
        Rule,
        /// Its lifetime ran out.
        Timeout,
        /// The game destroyed it, killed its effect, removed its rapier body or reloaded without
        /// its system.
        Host,
        /// It lost its target, with `on_lost: Destroy`.
        Lost,
        /// A newer particle took its place, with `overflow: ReplaceOldest`.
        Replaced,
        /// It went over 100 km from the origin.
        Bounds,
        /// Its `health` ran out.
        Killed,
    }
}

impl ListItem for Cause {}
