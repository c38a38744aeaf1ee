//! Reads records and choices: fields and variants by name, with help for those that are misspelt.

use std::fmt::Display;

use super::inherit::LIKE;
use super::visit::{ChoiceType, Compound, FieldVisitorMut, RecordType, field_names};
use crate::defs::schema::field::FieldSpec;
use crate::defs::schema::value::FieldValue;
use crate::defs::schema::value::reader::{Reader, appearance};
use crate::syntax::{Fault, Node, NodeKind, similar, spells, ticked};

/// Reads `(name: value, ...)`. Messages call the record `noun`, as in "a sprite".
///
/// RON lets a name stand before the brackets. That may be `type_name`, or the last word of `noun`.
pub(crate) fn read_record<R: RecordType>(
    reader: &mut Reader<'_>,
    node: &Node,
    noun: &str,
    type_name: &str,
) -> Option<R> {
    let last_word = noun.rsplit(' ').next().unwrap_or(noun);
    let NodeKind::Record(written) = &node.without_name(type_name).without_name(last_word).kind
    else {
        let fault = Fault::new(format!(
            "{noun} is written as fields in round brackets, not {}",
            appearance(node)
        ));
        return reader.refuse(node, fault.help("write `(name: value, name: value)`"));
    };
    FieldReader::new(reader, written, None).read_into(R::blank(), node, &noun)
}

/// Reads `Variant` or `Variant(...)`. Messages call the choice `noun`, as in "a shape".
pub(crate) fn read_choice<C: ChoiceType>(
    reader: &mut Reader<'_>,
    node: &Node,
    noun: &str,
) -> Option<C> {
    let names = || C::VARIANTS.iter().copied();
    let (word, brackets) = match &node.kind {
        NodeKind::Word(word) => (word, None),
        NodeKind::Named(named) => (&named.0, Some(&named.1.kind)),
        _ => {
            let help = match node.text().and_then(|text| similar(text, names())) {
                Some(likely) => format!("write `{likely}`, with no quotes"),
                None => suggestion(None, "choose from", names()),
            };
            return reader.refuse(node, reader.mismatch(node, noun).help(help));
        }
    };
    let Some(index) = names().position(|name| spells(word, name)) else {
        let help = reader
            .has_room()
            .then(|| suggestion(similar(word, names()), "choose from", names()));
        return reader.refuse(
            node,
            Fault::new(format!("{} is not {noun}", ticked(word))).maybe_help(help),
        );
    };
    let name = C::VARIANTS[index];
    let fields = match brackets {
        None => FieldReader::new(reader, &[], None),
        Some(NodeKind::Record(written)) => FieldReader::new(reader, written, None),
        Some(NodeKind::Tuple(items)) if items.len() == 1 => {
            FieldReader::new(reader, &[], items.first())
        }
        Some(_) => {
            let help = "give each its field's name, as in `Capsule(radius: 1, length: 2)`; \
                        a list goes in `[ ]`";
            return reader.refuse(
                node,
                Fault::new(format!("`{name}` cannot tell its values apart")).help(help),
            );
        }
    };
    fields.read_into(C::blank(index), node, &format_args!("`{name}`"))
}

/// Gives each field that it visits the value that the file has for it.
struct FieldReader<'r, 'a, 'n> {
    reader: &'r mut Reader<'a>,
    written: &'n [(Node, Node)],
    /// A value given with no name, as in `Sound("hit")`. It stands for the first field.
    unnamed: Option<&'n Node>,
    /// How many of the written fields have turned out to be known.
    recognised: usize,
    /// The required fields that are not written.
    missing: Vec<&'static str>,
    /// Whether the later checks can be run on the result without reporting the same mistake again.
    is_usable: bool,
    /// The reader's formulas from this one on are for these fields.
    first_formula: usize,
}

impl<'r, 'a, 'n> FieldReader<'r, 'a, 'n> {
    fn new(
        reader: &'r mut Reader<'a>,
        written: &'n [(Node, Node)],
        unnamed: Option<&'n Node>,
    ) -> Self {
        Self {
            first_formula: reader.formulas.len(),
            reader,
            written,
            unnamed,
            recognised: 0,
            missing: Vec::new(),
            is_usable: true,
        }
    }

    /// Reads the fields of `node` into `value`, which messages call `noun`.
    fn read_into<T: Compound>(
        mut self,
        mut value: T,
        node: &Node,
        noun: &dyn Display,
    ) -> Option<T> {
        value.visit_mut(&mut self);
        if let Some(unnamed) = self.unnamed {
            let fault = Fault::new(format!("{noun} takes no values"));
            self.reader
                .report(unnamed.label, fault.help("remove the brackets"));
        }
        if self.recognised < self.written.len() {
            self.report_unknown_fields(&field_names(&value), noun);
        }
        if let Some(first) = self.missing.first() {
            let names: Vec<String> = self.missing.iter().map(|name| ticked(name)).collect();
            let fault = Fault::new(format!("{noun} needs {}", names.join(" and ")));
            self.reader.report(
                node.label,
                fault.help(format!("add `{first}: ...` inside its brackets")),
            );
        }
        self.is_usable.then_some(value)
    }

    /// The value that is written for `field`. It is an error to give two, or none if the field is
    /// required.
    fn find(&mut self, field: &FieldSpec) -> Option<&'n Node> {
        let mut found = self.unnamed.take();
        for (key, node) in self
            .written
            .iter()
            .filter(|(key, _)| key.is_word(field.name))
        {
            self.recognised += 1;
            if found.is_some() {
                let fault = Fault::new(format!("`{}` is given twice", field.name));
                self.reader
                    .report(key.label, fault.help("remove one of them"));
            }
            found = found.or(Some(node));
        }
        let is_copy = || self.written.iter().any(|(key, _)| key.is_word(LIKE));
        if found.is_none() && field.is_required && !is_copy() {
            self.missing.push(field.name);
        }
        found
    }

    fn report_unknown_fields(&mut self, known: &[&'static str], noun: &dyn Display) {
        for (key, _) in self.written {
            let Some(word) = key
                .key()
                .filter(|word| !known.iter().any(|name| spells(word, name)))
            else {
                continue;
            };
            let mut fault = Fault::new(format!("{noun} has no field {}", ticked(word)));
            if self.reader.has_room() {
                let likely = similar(word, known.iter().copied());
                // A misspelt field is not reported as missing too.
                self.missing.retain(|&name| Some(name) != likely);
                fault = fault.help(match known {
                    [] => "remove the brackets".into(),
                    _ => misplaced(word, known).unwrap_or_else(|| {
                        suggestion(likely, "its fields are", known.iter().copied())
                    }),
                });
            }
            self.reader.report(key.label, fault);
        }
    }
}

impl FieldVisitorMut for FieldReader<'_, '_, '_> {
    fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &mut T) {
        let node = self.find(field);
        if let Some(other) = field.none_with
            && self
                .written
                .iter()
                .any(|(key, value)| key.is_word(other) && !value.is_word("None"))
        {
            *value = T::placeholder();
        }
        if let Some(node) = node.filter(|_| field.takes_formula) {
            if let Some(text) = node.text() {
                self.reader
                    .formulas
                    .push((field.name.to_owned(), text.into()));
                return;
            }
            if let NodeKind::Tuple(ends) = &node.kind
                && let Some(end) = ends.iter().find(|end| end.text().is_some())
            {
                let fault =
                    Fault::new("a formula stands for the whole of a range, not for one end");
                let help = "write `\"lerp(least, most, rand)\"`";
                return self.reader.report(end.label, fault.help(help));
            }
        }
        let first_inner = self.reader.formulas.len();
        match node.and_then(|node| self.reader.read_as(field.name, node)) {
            Some(read) => *value = read,
            None => {
                self.is_usable &= !field.is_required || T::HAS_VALID_PLACEHOLDER;
                self.reader.formulas.truncate(first_inner);
            }
        }
        for (path, _) in &mut self.reader.formulas[first_inner..] {
            *path = format!("{}.{path}", field.name);
        }
        if let Some(formulas) = value.as_formulas() {
            for (path, formula) in self.reader.formulas.drain(self.first_formula..) {
                formulas.set(&path, formula);
            }
        }
    }
}

/// Says where the field `word` belongs, if it is one that other particle tools keep together with
/// the `known` ones.
fn misplaced(word: &str, known: &[&str]) -> Option<String> {
    const OF_SPAWN: &[&str] = &[
        "count", "rate", "speed", "spread", "duration", "delay", "from", "aim", "offset",
    ];
    const OF_SYSTEM: &[&str] = &[
        "lifetime", "size", "color", "gravity", "drag", "texture", "blend", "mass",
    ];
    let (home, fields) = match (known.contains(&"lifetime"), known.contains(&"count")) {
        (_, true) => ("the sprite or body that is spawned", OF_SYSTEM),
        (true, _) => ("the `Spawn` that makes the particles", OF_SPAWN),
        _ => return None,
    };
    fields
        .iter()
        .find(|name| spells(word, name))
        .map(|name| format!("`{name}` belongs in {home}"))
}

/// Suggests the `likely` name, or else lists them all after `lead`.
fn suggestion<'a>(likely: Option<&str>, lead: &str, all: impl Iterator<Item = &'a str>) -> String {
    match likely {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => format!("{lead} {}", all.map(ticked).collect::<Vec<_>>().join(", ")),
    }
}
