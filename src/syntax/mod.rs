//! From the bytes of one effect file to plain definitions, with the positions that messages need.
//!
//! [`text`] decodes the bytes. [`outline`] finds where each value starts, and explains slips of punctuation.
//! [`tree`] has `ron` parse the values. [`read`] turns them into [`defs`](crate::defs).

mod lexer;
mod outline;
mod problem;
mod quoting;
mod read;
mod report;
mod text;
mod tree;
mod wording;

pub use problem::{LoadError, Location, Problem};
pub(crate) use quoting::{LONGEST_NAME, printable, quoted, ticked};
pub(crate) use read::{Entry, read};
pub(crate) use report::{Fault, Report, Span};
pub(crate) use text::SourceFile;
pub(crate) use tree::{Node, parse};
pub(crate) use wording::{grouped, similar, suggest};
