//! Collects problems, at a bounded cost however many there are.

use std::collections::HashSet;

use super::fault::Fault;
use super::lexer::first_escape;
use super::problem::{LoadError, Location, Problem, ProblemSource};
use super::quoting::printable;
use super::span::Span;
use super::text::SourceFile;

/// How many errors are kept, and how many warnings.
const KEPT: usize = 100;

/// The errors and warnings of one load.
#[derive(Debug, Default)]
pub(crate) struct Report {
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
    /// How many more problems there were than could be kept.
    unlisted: usize,
    /// The places that have an error. A second problem at one of them would only follow from the
    /// first.
    error_positions: HashSet<(String, u32)>,
}

impl Report {
    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Whether one more would be kept. If not, it is not worth looking for a suggestion.
    pub fn has_room(&self, is_warning: bool) -> bool {
        if is_warning {
            self.warnings.len() < KEPT
        } else {
            self.errors.len() < KEPT
        }
    }

    /// Adds a problem at a place in a file.
    pub fn add(&mut self, file: &SourceFile, span: Span, fault: Fault) {
        let part = fault.marked_part.as_deref();
        let span = part
            .and_then(|(text, part)| part_of_string(&file.text, span, text, part))
            .unwrap_or(span);
        if self.has_room(fault.is_warning) {
            let position = (file.name.clone(), span.start);
            if self.error_positions.contains(&position) {
                return;
            }
            if !fault.is_warning {
                self.error_positions.insert(position);
            }
        }
        let marks_escape = fault.marks_escape;
        self.keep(fault, || {
            let escape = marks_escape.then(|| first_escape(&file.text, span));
            line_at(file, escape.flatten().unwrap_or(span))
        });
    }

    /// Adds a problem that has no line, only the name of a file or of a field.
    pub fn add_named(&mut self, name: impl ToString, fault: Fault) {
        self.keep(fault, || ProblemSource::Named(name.to_string()));
    }

    fn keep(
        &mut self,
        Fault {
            message,
            help,
            is_warning,
            ..
        }: Fault,
        source: impl FnOnce() -> ProblemSource,
    ) {
        if self.has_room(is_warning) {
            let list = if is_warning {
                &mut self.warnings
            } else {
                &mut self.errors
            };
            list.push(Problem {
                is_warning,
                message,
                help,
                source: source(),
            });
        } else {
            self.unlisted += 1;
        }
    }

    /// The warnings, if there is nothing worse.
    pub fn finish(mut self) -> Result<Vec<Problem>, LoadError> {
        for list in [&mut self.errors, &mut self.warnings] {
            list.sort_by(|a, b| a.location().cmp(&b.location()));
        }
        if self.errors.is_empty() {
            return Ok(self.warnings);
        }
        self.errors.append(&mut self.warnings);
        Err(LoadError {
            problems: self.errors,
            unlisted: self.unlisted,
        })
    }
}

/// Where the bytes `part` of `text` are in the string at `span`. `None` if escapes make the string
/// differ from its text.
fn part_of_string(
    file: &str,
    span: Span,
    text: &str,
    part: &std::ops::Range<usize>,
) -> Option<Span> {
    let opening = span.of(file).find('"')? + 1;
    let start = span.start as usize + opening;
    (span.of(file)[opening..].starts_with(text) && !part.is_empty())
        .then(|| Span::new(start + part.start, start + part.end))
}

/// The position of `span`, with as much of its line as is worth showing.
fn line_at(file: &SourceFile, span: Span) -> ProblemSource {
    /// Characters shown before the mark, in it and after it.
    const SHOWN: usize = 200;
    let (before, rest) = file
        .text
        .split_at(file.text.floor_char_boundary(span.start as usize));
    // An editor does not show the byte-order mark, so it takes no column.
    let before = before.strip_prefix('\u{feff}').unwrap_or(before);
    let lead = &before[before.rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
    let rest = rest.split(['\n', '\r']).next().unwrap_or_default();
    let (marked, tail) = rest.split_at(rest.floor_char_boundary((span.end - span.start) as usize));
    let column = lead.chars().count() + 1;
    let line = span.line(&file.text);

    let mut excerpt: String = lead
        .chars()
        .skip(column.saturating_sub(SHOWN))
        .map(printable)
        .collect();
    let start = excerpt.len();
    excerpt.extend(marked.chars().take(SHOWN).map(printable));
    let marked = start..excerpt.len();
    excerpt.extend(tail.chars().take(SHOWN).map(printable));
    ProblemSource::Line {
        location: Location {
            file: file.name.clone(),
            line,
            column,
        },
        excerpt,
        marked,
    }
}
