//! Names a part of the definitions, and finds the line that it came from.

use std::{collections::HashMap, fmt, rc::Rc};

use crate::syntax::{Fault, LoadError, Node, Problem, Report, SourceFile, Span, quoted};

/// A path into the definitions, such as `sprites["spark"].trail.width`.
#[derive(Clone, Debug)]
pub(super) struct Place<'d>(Rc<Step<'d>>);

#[derive(Debug)]
enum Step<'d> {
    Entry(&'static str, &'d str),
    Rule(usize),
    Scene,
    Field(Place<'d>, &'static str),
    Item(Place<'d>, usize),
}

impl<'d> Place<'d> {
    pub fn entry(section: &'static str, name: &'d str) -> Self {
        Self(Rc::new(Step::Entry(section, name)))
    }

    pub fn rule(index: usize) -> Self {
        Self(Rc::new(Step::Rule(index)))
    }

    pub fn scene() -> Self {
        Self(Rc::new(Step::Scene))
    }

    pub fn field(&self, name: &'static str) -> Self {
        Self(Rc::new(Step::Field(self.clone(), name)))
    }

    pub fn item(&self, index: usize) -> Self {
        Self(Rc::new(Step::Item(self.clone(), index)))
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Step::Entry(section, name) => write!(f, "{section}[{}]", quoted(name)),
            Step::Rule(index) => write!(f, "rules[{index}]"),
            Step::Scene => f.write_str("scene"),
            Step::Field(parent, name) => write!(f, "{parent}.{name}"),
            Step::Item(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// Where a value was written.
#[derive(Clone, Copy)]
pub(super) struct Origin<'f> {
    pub file: &'f SourceFile,
    pub node: &'f Node,
    /// What to underline: a definition's name, or else the value.
    pub name: Span,
}

impl<'f> Origin<'f> {
    pub fn new(file: &'f SourceFile, node: &'f Node) -> Self {
        Self { file, node, name: node.span }
    }

    /// A part that is not written out, such as a default, is blamed on what holds it.
    fn inner(self, node: Option<&'f Node>) -> Self {
        node.map_or(self, |node| Self::new(self.file, node))
    }
}

#[derive(Default)]
pub(super) struct Origins<'f> {
    /// By section and name.
    pub named: HashMap<(&'static str, &'f str), Origin<'f>>,
    pub rules: Vec<Origin<'f>>,
    pub scene: Option<Origin<'f>>,
}

impl<'f> Origins<'f> {
    fn find<'a>(&'a self, place: &Place<'a>) -> Option<Origin<'a>> {
        match &*place.0 {
            &Step::Entry(section, name) => {
                let named: &HashMap<(&str, &str), Origin<'_>> = &self.named;
                named.get(&(section, name)).copied()
            }
            &Step::Rule(index) => self.rules.get(index).copied(),
            Step::Scene => self.scene,
            Step::Field(parent, name) => self.find(parent).map(|parent| parent.inner(parent.node.field(name))),
            Step::Item(parent, index) => self.find(parent).map(|parent| parent.inner(parent.node.item(*index))),
        }
    }
}

/// The problems found in definitions, each put at its line if it has one.
pub(super) struct Findings<'f> {
    origins: Origins<'f>,
    report: Report,
    /// Whether some values could not be read, so that defaults stand in for them.
    is_patched: bool,
}

impl<'f> Findings<'f> {
    pub fn new(origins: Origins<'f>, report: Report) -> Self {
        Self { origins, is_patched: report.has_errors(), report }
    }

    /// Whether one more would be listed. If not, it is not worth looking for a suggestion.
    pub fn has_room(&self, is_warning: bool) -> bool {
        self.report.has_room(is_warning) && !(is_warning && self.is_patched)
    }

    pub fn add(&mut self, place: &Place<'_>, fault: Fault) {
        // A warning about a stand-in would mislead.
        if fault.is_warning && self.is_patched {
            return;
        }
        match self.has_room(fault.is_warning).then(|| self.origins.find(place)).flatten() {
            Some(origin) => self.report.add(origin.file, origin.name, fault),
            None => self.report.add_named(place, fault),
        }
    }

    /// Whether an error has been reported for this value as a whole.
    pub fn is_blamed(&self, place: &Place<'_>) -> bool {
        self.origins.find(place).is_some_and(|origin| self.report.is_blamed(origin.file, origin.node.span))
    }

    pub fn finish(self) -> Result<Vec<Problem>, LoadError> {
        self.report.finish()
    }
}
