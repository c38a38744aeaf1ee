//! Reports problems with definitions, each at its line if it has one.

use super::place::Place;
use super::source_map::SourceMap;
use crate::syntax::{Fault, LoadError, Problem, Report};

/// A [`Report`] that takes places in the definitions.
pub(super) struct Diagnostics<'f> {
    sources: SourceMap<'f>,
    report: Report,
    /// Whether some values could not be read, so that defaults and placeholders stand in for them.
    pub has_placeholders: bool,
}

impl<'f> Diagnostics<'f> {
    /// `report` holds the problems that came up while the files were read.
    pub fn new(sources: SourceMap<'f>, report: Report) -> Self {
        Self {
            sources,
            has_placeholders: report.has_errors(),
            report,
        }
    }

    /// Whether one more would be listed. If not, it is not worth looking for a suggestion.
    pub fn has_room(&self, is_warning: bool) -> bool {
        self.report.has_room(is_warning) && !(is_warning && self.has_placeholders)
    }

    pub fn add(&mut self, place: &Place<'_>, fault: Fault) {
        // A warning about a placeholder would mislead.
        if fault.is_warning && self.has_placeholders {
            return;
        }
        match self
            .has_room(fault.is_warning)
            .then(|| self.sources.find(place))
            .flatten()
        {
            Some(source) => self.report.add(source.file, source.label, fault),
            None => self.report.add_named(place, fault),
        }
    }

    /// The warnings, if there are no errors.
    pub fn finish(self) -> Result<Vec<Problem>, LoadError> {
        self.report.finish()
    }
}
