//! The schema, for a tool that edits a file's text.

use super::value::reader::{Read, Reader};
use crate::syntax::{Node, Report, SyntaxTree};

/// What a part of a file says, if it can be read as a `T`.
pub(crate) fn read_value<T: Read>(tree: &SyntaxTree, node: &Node) -> Option<T> {
    T::read(&mut Reader::new(&tree.file, &mut Report::default()), node)
}
