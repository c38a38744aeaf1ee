//! Reports problems with definitions, each at its line if it has one.

use std::collections::{BTreeMap, HashSet};

use super::likeness::Likeness;
use super::place::Place;
use super::source_map::SourceMap;
use crate::defs::{LIKE, PathSegment};
use crate::syntax::{Fault, LoadError, Problem, Report, quoted};

/// After this many problems with copied fields, no more suggestions are looked for.
const MAX_HELPED_COPIES: usize = 100;

/// The place of a problem, with the name of the definition that sets it, and its message.
type ProblemKey = (String, String);

/// A [`Report`] that takes places in the definitions.
pub(super) struct Diagnostics<'f> {
    sources: SourceMap<'f>,
    report: Report,
    /// Whether some values could not be read, so that defaults and placeholders stand in for them.
    pub has_placeholders: bool,
    pub likeness: Likeness,
    /// Problems with fields that `like` copied, each with the section and name of the first copy.
    /// Most are problems of the original too, and are then told only there.
    of_copies: BTreeMap<ProblemKey, (&'static str, String, Fault)>,
    copies_faulted: usize,
    told: HashSet<ProblemKey>,
}

impl<'f> Diagnostics<'f> {
    /// `report` holds the problems that came up while the files were read.
    pub fn new(sources: SourceMap<'f>, report: Report) -> Self {
        Self {
            sources,
            has_placeholders: report.has_errors(),
            report,
            likeness: Likeness::default(),
            of_copies: BTreeMap::new(),
            copies_faulted: 0,
            told: HashSet::new(),
        }
    }

    /// Whether one more would be listed. If not, it is not worth looking for a suggestion.
    pub fn has_room(&self, is_warning: bool) -> bool {
        self.report.has_room(is_warning)
            && !(is_warning && self.has_placeholders)
            && self.copies_faulted < MAX_HELPED_COPIES
    }

    /// Whether a file writes this field of a definition.
    pub fn is_written(&self, section: &'static str, name: &str, field: &str) -> bool {
        let source = self
            .sources
            .find(&Place::entry(section, name))
            .map(|it| it.node.field(field).is_some());
        source == Some(true)
    }

    pub fn add(&mut self, place: &Place<'_>, fault: Fault) {
        // A warning about a placeholder would mislead.
        if fault.is_warning && self.has_placeholders {
            return;
        }
        if !self.report.has_room(fault.is_warning) {
            return self.report.add_named(place, fault);
        }
        if let Some(source) = self.likeness.source_of(place)
            && let [
                PathSegment::Field(section),
                PathSegment::Key(name),
                PathSegment::Field(field),
                ..,
            ] = place.segments()[..]
        {
            let key = (place.within(source).to_string(), fault.message.clone());
            let origin = format!("its `{field}` comes from {}", quoted(source));
            let help = match &fault.help {
                Some(help) => format!("{origin}; {help}"),
                None => origin,
            };
            let problem = (section, name.to_owned(), fault.help(help));
            self.of_copies.entry(key).or_insert(problem);
            self.copies_faulted += 1;
            return;
        }
        self.told.insert((place.to_string(), fault.message.clone()));
        match self.sources.find(place) {
            Some(source) => self.report.add(source.file, source.label, fault),
            None => self.report.add_named(place, fault),
        }
    }

    /// The warnings, if there are no errors.
    pub fn finish(mut self) -> Result<Vec<Problem>, LoadError> {
        for (key, (section, name, fault)) in std::mem::take(&mut self.of_copies) {
            if !self.told.contains(&key) {
                self.add(&Place::entry(section, &name).field(LIKE), fault);
            }
        }
        self.report.finish()
    }
}
