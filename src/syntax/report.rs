//! Collects problems, at a bounded cost however many there are.

use std::collections::HashSet;

use super::problem::Context;
use super::{LoadError, Location, Problem, SourceFile};
use crate::syntax::printable;

/// How many errors are kept, and how many warnings.
const KEPT: usize = 100;

/// Bytes of a file's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(super) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub(super) fn line(self, text: &str) -> usize {
        text.bytes().take(self.start as usize).filter(|&byte| byte == b'\n').count() + 1
    }

    pub(super) fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

/// A problem that has no place yet.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub message: String,
    pub help: Option<String>,
    pub is_warning: bool,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, is_warning: false }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { is_warning: true, ..Self::new(message) }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub fn maybe_help(self, help: Option<String>) -> Self {
        Self { help: help.or(self.help), ..self }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
    unlisted: usize,
    /// The places that have an error. A second problem at one of them would only follow from the first.
    blamed: HashSet<(String, u32)>,
}

impl Report {
    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Whether one more would be kept. If not, it is not worth looking for a suggestion.
    pub fn has_room(&self, is_warning: bool) -> bool {
        if is_warning { self.warnings.len() < KEPT } else { self.errors.len() < KEPT }
    }

    pub fn is_blamed(&self, file: &SourceFile, span: Span) -> bool {
        self.blamed.contains(&(file.name.clone(), span.start))
    }

    pub fn add(&mut self, file: &SourceFile, span: Span, fault: Fault) {
        if self.has_room(fault.is_warning) {
            if self.is_blamed(file, span) {
                return;
            }
            self.blamed.extend((!fault.is_warning).then(|| (file.name.clone(), span.start)));
        }
        self.keep(fault, || line_at(file, span));
    }

    /// Adds a problem that has no line, only the name of a file or of a field.
    pub fn add_named(&mut self, name: impl ToString, fault: Fault) {
        self.keep(fault, || Context::Named(name.to_string()));
    }

    fn keep(&mut self, Fault { message, help, is_warning }: Fault, context: impl FnOnce() -> Context) {
        if self.has_room(is_warning) {
            let list = if is_warning { &mut self.warnings } else { &mut self.errors };
            list.push(Problem { is_warning, message, help, context: context() });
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
        Err(LoadError { problems: self.errors, unlisted: self.unlisted })
    }
}

fn line_at(file: &SourceFile, span: Span) -> Context {
    /// Characters shown before the mark, in it and after it.
    const SHOWN: usize = 200;
    let (before, rest) = file.text.split_at(file.text.floor_char_boundary(span.start as usize));
    let lead = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
    let rest = rest.lines().next().unwrap_or_default();
    let (marked, tail) = rest.split_at(rest.floor_char_boundary((span.end - span.start) as usize));
    let column = lead.chars().count() + 1;
    let line = file.line(span);

    let mut excerpt: String = lead.chars().skip(column.saturating_sub(SHOWN)).map(printable).collect();
    let start = excerpt.len();
    excerpt.extend(marked.chars().take(SHOWN).map(printable));
    let marked = start..excerpt.len();
    excerpt.extend(tail.chars().take(SHOWN).map(printable));
    Context::Line { location: Location { file: file.name.clone(), line, column }, excerpt, marked }
}
