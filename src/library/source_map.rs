//! Finds where a part of the merged definitions was written.

use std::collections::HashMap;

use super::place::Place;
use crate::defs::PathSegment;
use crate::syntax::{Node, SourceFile, Span};

/// A value in a file.
#[derive(Clone, Copy)]
pub(super) struct SourceNode<'f> {
    pub file: &'f SourceFile,
    pub node: &'f Node,
    /// What to underline: a definition's name, or else the value.
    pub label: Span,
}

impl<'f> SourceNode<'f> {
    pub fn new(file: &'f SourceFile, node: &'f Node) -> Self {
        Self {
            file,
            node,
            label: node.label,
        }
    }

    /// The part at `segment`. A part that is not written out, such as a default, is blamed on what
    /// holds it.
    fn child(self, segment: &PathSegment<'_>) -> Self {
        let child = match *segment {
            PathSegment::Field(name) => self.node.field(name),
            PathSegment::Item(index) => self.node.items().get(index),
            PathSegment::Key(name) => self
                .node
                .entries()
                .iter()
                .find(|(key, _)| key.key() == Some(name))
                .map(|(_, value)| value),
        };
        child.map_or(self, |node| Self::new(self.file, node))
    }
}

/// Where each definition was written. It is empty for definitions built in Rust.
#[derive(Default)]
pub(super) struct SourceMap<'f> {
    /// By section and name.
    pub named: HashMap<(&'static str, &'f str), SourceNode<'f>>,
    pub rules: Vec<SourceNode<'f>>,
    pub scene: Option<SourceNode<'f>>,
}

impl SourceMap<'_> {
    pub fn find<'a>(&'a self, place: &Place<'a>) -> Option<SourceNode<'a>> {
        use PathSegment::{Field, Item, Key};
        // Shortening the lifetimes of the keys lets them be compared with the place's.
        let named: &HashMap<(&str, &str), SourceNode<'_>> = &self.named;
        let segments = place.segments();
        let (definition, rest) = match segments.as_slice() {
            [Field("scene"), rest @ ..] => (self.scene.as_ref(), rest),
            [Field("rules"), Item(index), rest @ ..] => (self.rules.get(*index), rest),
            [Field(section), Key(name), rest @ ..] => (named.get(&(*section, *name)), rest),
            _ => return None,
        };
        Some(rest.iter().fold(*definition?, SourceNode::child))
    }
}
