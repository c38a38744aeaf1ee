//! RON text as a tree that keeps every byte, and the diagnostics that point into it.
//!
//! [`text`] decodes the bytes, [`lexer`] splits them into tokens, and [`parser`] builds the
//! [`tree`]. Nothing here knows what the fields of an effect file are.

mod fault;
mod hints;
mod lexer;
mod parser;
mod problem;
mod quoting;
mod report;
mod span;
#[cfg(feature = "cli")]
mod splice;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod wording;

pub(crate) use fault::Fault;
pub(crate) use parser::parse;
pub use problem::{LoadError, Location, Problem};
pub(crate) use quoting::{quoted, ticked};
pub(crate) use report::Report;
pub(crate) use span::Span;
#[cfg(feature = "cli")]
pub(crate) use splice::{Splice, spliced};
pub(crate) use text::SourceFile;
#[cfg(feature = "cli")]
pub(crate) use text::{decoded, encode_like};
pub(crate) use tree::{Node, NodeKind, SyntaxTree, spells};
pub(crate) use wording::{grouped, similar, suggest};
