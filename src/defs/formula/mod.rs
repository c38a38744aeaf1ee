//! Formulas: arithmetic in quotes, which is worked out as an action runs.

mod expression;
mod parser;
mod value;

use std::collections::BTreeMap;

pub(crate) use expression::{BuiltIn, Term, truth};

/// The text of a formula, such as `30 + 90 * charge`. A [`Library`](crate::Library) checks it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula(String);

impl Formula {
    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<String> for Formula {
    fn from(text: String) -> Self {
        Self(text)
    }
}

/// The formulas that stand in for the numbers of an action or a rule.
///
/// Each is known by its field's name, with a dot for a field inside another:
///
/// ```
/// use flak::defs::{Region, Spawn};
///
/// let mut spawn = Spawn::new("arrow");
/// spawn.formulas.set("speed", "30 + 90 * charge");
/// spawn.from = Region::Ball { radius: 1.0 };
/// spawn.formulas.set("from.radius", "0.1 * charge");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formulas(BTreeMap<String, Formula>);

impl Formulas {
    /// The formula for a field, if it has one.
    pub fn get(&self, field: &str) -> Option<&Formula> {
        self.0.get(field)
    }

    /// Gives a field a formula. The field's own number is then not used.
    pub fn set(&mut self, field: &str, formula: impl Into<Formula>) {
        self.0.insert(field.to_owned(), formula.into());
    }

    /// Takes a field's formula away.
    pub fn remove(&mut self, field: &str) -> Option<Formula> {
        self.0.remove(field)
    }

    /// Each field that has a formula, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Formula)> {
        self.0.iter().map(|(field, formula)| (&**field, formula))
    }

    /// Whether no field has a formula.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, field: &str) -> bool {
        self.0.contains_key(field)
    }
}
