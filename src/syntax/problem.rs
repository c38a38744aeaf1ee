//! What loading has to say, and how it is shown.

use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// Why a library could not be loaded. `Display` shows each problem with its source line and its
/// fix.
#[derive(Clone)]
pub struct LoadError {
    pub(super) problems: Vec<Problem>,
    pub(super) unlisted: usize,
}

impl LoadError {
    /// The errors, of which there is at least one, and then any warnings. Only the first 100 of
    /// each are kept.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// The most bytes to show. More would only scroll the first problems out of the terminal.
        const ROOM: usize = 14_000;
        let mut written = 0;
        let mut shown = 0;
        for problem in &self.problems {
            let text = problem.to_string();
            written += text.len();
            if shown > 0 && written > ROOM {
                break;
            }
            write!(f, "{}{text}", if shown > 0 { "\n\n" } else { "" })?;
            shown += 1;
        }
        match self.problems.len() - shown + self.unlisted {
            0 => Ok(()),
            rest => write!(f, "\n\n... and {rest} more"),
        }
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` give a readable message.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for LoadError {}

/// One error or warning. `Display` shows it over several lines, with no colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub(super) is_warning: bool,
    pub(super) message: String,
    pub(super) help: Option<String>,
    pub(super) source: ProblemSource,
}

/// Where a problem is.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum ProblemSource {
    /// In a file: a part of the line, and the bytes of that to underline.
    Line {
        location: Location,
        excerpt: String,
        marked: Range<usize>,
    },
    /// A whole file, or a field of definitions built in Rust.
    Named(String),
}

/// A place in an effect file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Location {
    /// The file's path.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Problem {
    /// Whether the file loads in spite of it.
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The fix, where there is one to suggest.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The part of its line that is worth showing, and the bytes of that which are at fault.
    #[cfg(feature = "viewer")]
    pub(crate) fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        match &self.source {
            ProblemSource::Line {
                excerpt, marked, ..
            } => Some((excerpt, marked.clone())),
            ProblemSource::Named(_) => None,
        }
    }

    /// Where it is. There is none for a file that cannot be read, or for definitions built in Rust.
    pub fn location(&self) -> Option<&Location> {
        match &self.source {
            ProblemSource::Line { location, .. } => Some(location),
            ProblemSource::Named(_) => None,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.is_warning {
            Level::WARNING
        } else {
            Level::ERROR
        };
        let title = Group::with_title(level.primary_title(&self.message));
        let help = self.help.iter().map(|help| Level::HELP.message(help));
        let render = |group| Renderer::plain().render(&[Group::elements(group, help.clone())]);
        match &self.source {
            ProblemSource::Named(name) => f.write_str(&render(title.element(Origin::path(name)))),
            ProblemSource::Line {
                location: Location { file, line, column },
                excerpt,
                marked,
            } => {
                let underline = AnnotationKind::Primary.span(marked.clone());
                let snippet = Snippet::source(excerpt)
                    .path(file)
                    .line_start(*line)
                    .annotation(underline);
                // The renderer counts columns in the excerpt, which leaves out the start of a very
                // long line.
                let counted = excerpt[..marked.start].chars().count() + 1;
                let text = render(title.element(snippet));
                f.write_str(&text.replacen(
                    &format!(":{line}:{counted}\n"),
                    &format!(":{line}:{column}\n"),
                    1,
                ))
            }
        }
    }
}
