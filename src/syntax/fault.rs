//! A cause and its fix, as the checks state them.

/// An error or warning that has no position yet. A report gives it one.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub message: String,
    pub help: Option<String>,
    pub is_warning: bool,
    /// Whether to underline only the first escape in the string that it is reported at.
    pub(super) marks_escape: bool,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: None,
            is_warning: false,
            marks_escape: false,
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

    /// Sets the help, unless `help` is `None`.
    pub fn maybe_help(self, help: Option<String>) -> Self {
        Self {
            help: help.or(self.help),
            ..self
        }
    }
}
