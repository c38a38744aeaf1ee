//! Reads lists, and maps of named definitions.

use std::collections::BTreeMap;

use glam::Vec4;

use super::reader::{Read, Reader};
use crate::syntax::{Fault, Node, NodeKind, quoted};

/// A type that a list can hold.
pub(crate) trait ListItem: Read {
    /// How a message describes the list, if it needs its brackets. With `None`, one item may stand
    /// for a list of one.
    const BRACKETED: Option<&'static str> = None;

    /// Takes the place of an item of a bracketed list that cannot be read, so that the later items
    /// are still checked, each at the index where it was written.
    fn stand_in() -> Self {
        Self::placeholder()
    }
}

impl ListItem for String {}
impl ListItem for Vec4 {}

impl<T: ListItem> Read for Vec<T> {
    fn placeholder() -> Self {
        T::BRACKETED.map(|_| T::stand_in()).into_iter().collect()
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match (T::BRACKETED, &node.kind) {
            (Some(_), NodeKind::List(items)) => Some(
                items
                    .iter()
                    .map(|item| T::read(reader, item).unwrap_or_else(T::stand_in))
                    .collect(),
            ),
            (Some(wanted), _) => {
                let help = "a list goes in square brackets, even a list of one";
                reader.refuse(node, reader.mismatch(node, wanted).help(help))
            }
            (None, NodeKind::Tuple(items)) if items.iter().all(|item| item.text().is_some()) => {
                reader.refuse(
                    node,
                    reader
                        .mismatch(node, "a list")
                        .help("a list goes in square brackets: `[a, b]`"),
                )
            }
            (None, NodeKind::List(items)) if !T::is_one_value(items) => reader.read_all(items),
            (None, _) => T::read(reader, node).map(|value| vec![value]),
        }
    }
}

impl<T: Read> Read for BTreeMap<String, T> {
    fn placeholder() -> Self {
        Self::new()
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let NodeKind::Map(entries) = &node.kind else {
            let wanted = "named definitions in curly brackets, `{\"name\": ...}`";
            return reader.refuse(node, reader.mismatch(node, wanted));
        };
        let mut definitions = Self::new();
        for (key, node) in entries {
            // This reports a key that is not in quotes. A bare word is still taken as the name.
            reader.read_as::<String>("a definition's name", key);
            let Some(name) = key.key() else { continue };
            // A definition that cannot be read is kept, so that its name is not reported as unknown
            // too.
            let value = reader
                .read_as("this definition", node)
                .unwrap_or_else(T::placeholder);
            if definitions.contains_key(name) {
                let first = reader
                    .has_room()
                    .then(|| entries.iter().find(|(key, _)| key.key() == Some(name)));
                let line = first
                    .flatten()
                    .map(|(key, _)| key.label.line(&reader.file.text));
                reader.report(
                    key.label,
                    defined_twice(name, line.map(|line| (line, &*reader.file.name))),
                );
            } else {
                definitions.insert(name.to_owned(), value);
            }
        }
        Some(definitions)
    }
}

/// The fault of a second definition of `name`. `first` is the line and the file of the first one.
pub(crate) fn defined_twice(name: &str, first: Option<(usize, &str)>) -> Fault {
    let help = first
        .map(|(line, file)| format!("the first is on line {line} of {file}; rename or remove one"));
    Fault::new(format!("{} is defined twice", quoted(name))).maybe_help(help)
}
