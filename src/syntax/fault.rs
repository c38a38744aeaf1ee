//! A cause and its fix, as the checks state them.

/// An error or warning that has no position yet. A report gives it one.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub message: String,
    pub help: Option<String>,
    pub is_warning: bool,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: None,
            is_warning: false,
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

    /// Sets the help, unless `help` is `None`.
    pub fn maybe_help(self, help: Option<String>) -> Self {
        Self {
            help: help.or(self.help),
            ..self
        }
    }
}
