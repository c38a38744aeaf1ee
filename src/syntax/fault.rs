//! A cause and its fix, as the checks state them.

use std::ops::Range;

/// An error or warning that has no position yet. A report gives it one.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub message: String,
    pub help: Option<String>,
    pub is_warning: bool,
    /// Whether to underline only the first escape in the string that it is reported at.
    pub(super) marks_escape: bool,
    /// The text of that string and the bytes of it to underline, if not all of them.
    pub(super) marked_part: Option<Box<(String, Range<usize>)>>,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: None,
            is_warning: false,
            marks_escape: false,
            marked_part: None,
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self {
            is_warning: true,
            ..Self::new(message)
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    /// Underlines only the backslash of the first escape in its string.
    pub fn at_escape(self) -> Self {
        Self {
            marks_escape: true,
            ..self
        }
    }

    /// Underlines only the bytes `part` of its string, which says `text`.
    pub fn in_text(self, text: &str, part: Range<usize>) -> Self {
        Self {
            marked_part: Some(Box::new((text.to_owned(), part))),
            ..self
        }
    }

    /// Sets the help, unless `help` is `None`.
    pub fn maybe_help(self, help: Option<String>) -> Self {
        Self {
            help: help.or(self.help),
            ..self
        }
    }
}
