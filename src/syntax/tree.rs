//! A file's values, each with its exact position in the text.

use super::span::Span;
use super::text::SourceFile;

/// A parsed file that has lost nothing.
///
/// The text is kept whole, and every node knows its bytes in it. What lies between the nodes is
/// punctuation, white space, comments and headers, so replacing one node's bytes changes that value
/// and nothing else.
#[derive(Debug)]
pub(crate) struct SyntaxTree {
    pub file: SourceFile,
    pub root: Node,
}

/// A value, a field's name or a key.
#[derive(Debug)]
pub(crate) struct Node {
    /// All of its text, including any `Some(...)` round it.
    pub span: Span,
    /// What a message underlines. This leaves out `Some`, and the brackets after a name.
    pub label: Span,
    pub kind: NodeKind,
}

#[derive(Debug)]
pub(crate) enum NodeKind {
    Number(f64),
    /// A string, with its escapes resolved.
    Text(String),
    /// A bare word: a field's name, or a choice such as `Additive`.
    Word(String),
    /// A name, and the record or tuple after it.
    Named(Box<(String, Node)>),
    /// `(name: value, ...)`, or `()`.
    Record(Box<[(Node, Node)]>),
    /// `(value, ...)`.
    Tuple(Box<[Node]>),
    /// `[value, ...]`.
    List(Box<[Node]>),
    /// `{key: value, ...}`.
    Map(Box<[(Node, Node)]>),
}

impl Node {
    pub(super) fn new(span: Span, kind: NodeKind) -> Self {
        Self {
            span,
            label: span,
            kind,
        }
    }

    /// The node for `name(...)`. `Some` means nothing in an effect file, so it gives way to the
    /// value inside it.
    pub(super) fn named(name: String, name_span: Span, brackets: Self) -> Self {
        let span = name_span.to(brackets.span);
        if !spells(&name, "Some") {
            return Self {
                span,
                label: name_span,
                kind: NodeKind::Named(Box::new((name, brackets))),
            };
        }
        match brackets.kind {
            NodeKind::Tuple(items) if items.len() == 1 => Self {
                span,
                ..items.into_vec().remove(0)
            },
            // With `unwrap_variant_newtypes`, a record or a tuple shares its brackets with `Some`.
            _ => Self { span, ..brackets },
        }
    }

    /// The value of a field. A lone value in brackets stands for any field, as in `Sound("hit")`.
    pub fn field(&self, name: &str) -> Option<&Self> {
        match &self.kind {
            NodeKind::Named(named) => named.1.field(name),
            NodeKind::Record(fields) => fields
                .iter()
                .find(|(key, _)| key.is_word(name))
                .map(|(_, value)| value),
            NodeKind::Tuple(items) if items.len() == 1 => items.first(),
            _ => None,
        }
    }

    /// The brackets after `name`, if this is `name(...)`. Otherwise, the node itself.
    pub fn without_name(&self, name: &str) -> &Self {
        match &self.kind {
            NodeKind::Named(named) if spells(&named.0, name) => &named.1,
            _ => self,
        }
    }

    /// The items of a list. Anything else has none.
    pub fn items(&self) -> &[Self] {
        match &self.kind {
            NodeKind::List(items) => items,
            _ => &[],
        }
    }

    /// The keys and values of a map. Anything else has none.
    pub fn entries(&self) -> &[(Self, Self)] {
        match &self.kind {
            NodeKind::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            NodeKind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The name that a map's key gives, even if it lacks its quotes.
    pub fn key(&self) -> Option<&str> {
        match &self.kind {
            NodeKind::Text(name) | NodeKind::Word(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, NodeKind::Number(_))
    }

    pub fn is_word(&self, name: &str) -> bool {
        matches!(&self.kind, NodeKind::Word(word) if spells(word, name))
    }
}

/// Whether `written` is the word `name`, in any letter case, with or without underscores, or in its
/// British spelling.
pub(crate) fn spells(written: &str, name: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = u8> {
        word.bytes()
            .filter(|&byte| byte != b'_')
            .map(|byte| byte.to_ascii_lowercase())
    }
    let british = match name {
        "color" => "colour",
        "per_meter" => "per_metre",
        _ => return letters(written).eq(letters(name)),
    };
    [name, british]
        .iter()
        .any(|name| letters(written).eq(letters(name)))
}
