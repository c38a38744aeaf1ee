//! Records and choices: fields and variants by name, with help for those that are misspelt.

use smallvec::SmallVec;

use super::{Read, Reader};
use crate::syntax::tree::{Value, spells};
use crate::syntax::{Fault, Node, similar, ticked};

/// The fields of one record. Those that nothing asks for are reported as unknown.
pub(super) struct Fields<'r, 'a, 'n> {
    reader: &'r mut Reader<'a>,
    written: &'n [(Node, Node)],
    /// A value given with no name, as in `Sound("hit")`. It stands for the first field.
    lone: Option<&'n Node>,
    known: SmallVec<[&'static str; 32]>,
    missing: Vec<&'static str>,
}

impl<'n> Fields<'_, '_, 'n> {
    pub fn with<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Reader<'_>, &'n Node) -> Option<T>,
    ) -> Option<T> {
        self.known.push(name);
        let mut matches = self.written.iter().filter(|(key, _)| key.is_word(name));
        let node = self.lone.take().or_else(|| matches.next().map(|(_, value)| value))?;
        for (key, _) in matches {
            self.reader.refuse::<()>(key, Fault::new(format!("`{name}` is given twice")).help("remove one of them"));
        }
        let outer = std::mem::replace(&mut self.reader.subject, name);
        let value = read(self.reader, node);
        self.reader.subject = outer;
        value
    }

    /// Overwrites the default in `slot`, if the field is there.
    pub fn set<T: Read>(&mut self, name: &'static str, slot: &mut T) {
        if let Some(value) = self.with(name, T::read) {
            *slot = value;
        }
    }

    /// A field that must be there.
    pub fn need<T: Read>(&mut self, name: &'static str) -> Option<T> {
        if self.lone.is_none() && !self.written.iter().any(|(key, _)| key.is_word(name)) {
            self.missing.push(name);
        }
        self.with(name, T::read)
    }

    fn finish(mut self, node: &Node, what: &str) {
        if let Some(lone) = self.lone {
            self.reader.refuse::<()>(lone, Fault::new(format!("{what} takes no values")).help("remove the brackets"));
        }
        for (key, _) in self.written {
            let Value::Word(word) = &key.value else { continue };
            if self.known.iter().any(|name| spells(word, name)) {
                continue;
            }
            let mut fault = Fault::new(format!("{what} has no field {}", ticked(word)));
            if self.reader.report.has_room(false) {
                let likely = similar(word, self.known.iter().copied());
                self.missing.retain(|&name| Some(name) != likely);
                fault = fault.help(match self.known.as_slice() {
                    [] => "remove the brackets".into(),
                    known => misplaced(word, known)
                        .unwrap_or_else(|| choices(likely, "its fields are", known.iter().copied())),
                });
            }
            self.reader.refuse::<()>(key, fault);
        }
        if !self.missing.is_empty() {
            let names: Vec<String> = self.missing.iter().map(|name| ticked(name)).collect();
            let fault = Fault::new(format!("{what} needs {}", names.join(" and ")));
            self.reader.refuse::<()>(node, fault.help(format!("add `{}: ...` inside its brackets", self.missing[0])));
        }
    }
}

/// Where a field belongs that other particle tools keep together with the `known` ones.
fn misplaced(word: &str, known: &[&str]) -> Option<String> {
    const OF_SPAWN: &[&str] = &["count", "rate", "speed", "spread", "duration", "delay", "from", "aim", "offset"];
    const OF_SYSTEM: &[&str] = &["lifetime", "size", "color", "gravity", "drag", "texture", "blend", "mass"];
    let (home, fields) = match (known.contains(&"lifetime"), known.contains(&"count")) {
        (true, _) => ("the `Spawn` that makes the particles", OF_SPAWN),
        (_, true) => ("the sprite or body that is spawned", OF_SYSTEM),
        _ => return None,
    };
    fields.iter().find(|name| spells(word, name)).map(|name| format!("`{name}` belongs in {home}"))
}

fn choices<'a>(likely: Option<&str>, lead: &str, all: impl Iterator<Item = &'a str>) -> String {
    match likely {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => format!("{lead} {}", all.map(ticked).collect::<Vec<_>>().join(", ")),
    }
}

/// A variant's name, and how to read its fields.
pub(super) type Variant<T> = (&'static str, fn(&mut Fields<'_, '_, '_>) -> Option<T>);

impl<'a> Reader<'a> {
    /// Reads `(name: value, ...)`. RON lets a record have a name before it, so `what` may be written there.
    pub(super) fn record<'n, T>(
        &mut self,
        node: &'n Node,
        what: &'static str,
        read: impl FnOnce(&mut Fields<'_, 'a, 'n>) -> T,
    ) -> Option<T> {
        let inner = match &node.value {
            Value::Call(call) if what.rsplit(' ').next().is_some_and(|noun| spells(&call.0, noun)) => &call.1,
            _ => node,
        };
        match &inner.value {
            Value::Record(written) => Some(self.fields(node, what, written, None, read)),
            _ => {
                let fault =
                    Fault::new(format!("{what} is written as fields in round brackets, not {}", node.described()));
                self.refuse(node, fault.help("write `(name: value, name: value)`"))
            }
        }
    }

    fn fields<'n, T>(
        &mut self,
        node: &Node,
        what: &str,
        written: &'n [(Node, Node)],
        lone: Option<&'n Node>,
        read: impl FnOnce(&mut Fields<'_, 'a, 'n>) -> T,
    ) -> T {
        let mut fields = Fields { reader: self, written, lone, known: SmallVec::new(), missing: Vec::new() };
        let value = read(&mut fields);
        fields.finish(node, what);
        value
    }

    /// Reads `Word` or `Word(...)`. `what` names the kind, as in "a shape".
    pub(super) fn choice<T>(&mut self, node: &Node, what: &str, variants: &[Variant<T>]) -> Option<T> {
        let names = || variants.iter().map(|variant| variant.0);
        let (word, inside) = match &node.value {
            Value::Word(word) => (word, None),
            Value::Call(call) => (&call.0, Some(&call.1.value)),
            _ => {
                let help = match node.text().and_then(|text| similar(text, names())) {
                    Some(likely) => format!("write `{likely}`, with no quotes"),
                    None => choices(None, "choose from", names()),
                };
                return self.refuse(node, self.mismatch(node, what).help(help));
            }
        };
        let Some(&(name, read)) = variants.iter().find(|variant| spells(word, variant.0)) else {
            let help = self.report.has_room(false).then(|| choices(similar(word, names()), "choose from", names()));
            return self.refuse(node, Fault::new(format!("{} is not {what}", ticked(word))).maybe_help(help));
        };
        let (written, lone) = match inside {
            Some(Value::Record(written)) => (written.as_slice(), None),
            Some(Value::Tuple(items)) if items.len() == 1 => (&[][..], items.first()),
            Some(_) => {
                let help = "give each its field's name, as in `Capsule(radius: 1, length: 2)`; a list goes in `[ ]`";
                return self.refuse(node, Fault::new(format!("`{name}` cannot tell its values apart")).help(help));
            }
            None => (&[][..], None),
        };
        self.fields(node, &format!("`{name}`"), written, lone, read)
    }
}

/// Implements [`Read`] for an enum, from the fields of each variant. They are required, unless given a default.
macro_rules! read_choice {
    ($kind:ident, $what:literal: $($variant:ident $({ $($field:ident $(= $default:expr)?),+ })?),+ $(,)?) => {
        impl Read for $kind {
            fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
                reader.choice(node, $what, &[$((stringify!($variant), |_fields| {
                    $($(let $field = read_choice!(@field _fields, $field $(, $default)?);)+)?
                    Some(Self::$variant $({ $($field: $field?),+ })?)
                })),+])
            }
        }
    };
    (@field $fields:ident, $field:ident) => { $fields.need(stringify!($field)) };
    (@field $fields:ident, $field:ident, $default:expr) => {
        $fields.with(stringify!($field), Read::read).or(Some($default))
    };
}

/// Overwrites each named field of `$value` with the file's field of the same name.
macro_rules! set_fields {
    ($fields:ident, $value:expr => $($field:ident),+ $(,)?) => {
        $($fields.set(stringify!($field), &mut $value.$field);)+
    };
}

/// Implements [`Read`] for a struct whose fields all have defaults.
macro_rules! read_record {
    ($kind:ident, $what:literal: $($field:ident),+ $(,)?) => {
        impl Read for $kind {
            fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
                reader.record(node, $what, |fields| {
                    let mut value = Self::default();
                    set_fields!(fields, value => $($field),+);
                    value
                })
            }
        }
    };
}

pub(super) use {read_choice, read_record, set_fields};
