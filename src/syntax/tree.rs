//! A file's values, parsed by `ron`, each with its position.
//!
//! The outline tells what comes next and where, so one pass is enough, and names such as `Ball` are kept, which
//! serde's self-describing mode would lose.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess, VariantAccess};
use serde::{Deserialize, de::Visitor};

use super::outline::{Form, Mark, outline};
use super::{Fault, Span};

#[derive(Debug)]
pub(crate) struct Node {
    /// Its text. For a word with brackets after it, only the word.
    pub span: Span,
    pub(super) value: Value,
}

#[derive(Debug)]
pub(super) enum Value {
    Number(f64),
    Text(String),
    Word(String),
    /// A word, and the record or tuple after it.
    Call(Box<(String, Node)>),
    Record(Vec<(Node, Node)>),
    Tuple(Vec<Node>),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// The value of a field, as the readers would find it. A lone value in brackets stands for any field.
    pub fn field(&self, name: &str) -> Option<&Self> {
        match &self.value {
            Value::Call(call) => call.1.field(name),
            Value::Record(fields) => fields.iter().find(|(key, _)| key.is_word(name)).map(|(_, value)| value),
            Value::Tuple(items) if items.len() == 1 => items.first(),
            _ => None,
        }
    }

    /// An item of a list.
    pub fn item(&self, index: usize) -> Option<&Self> {
        match &self.value {
            Value::List(items) => items.get(index),
            Value::Call(_) => self.field("")?.item(index),
            _ => None,
        }
    }

    pub(super) fn is_word(&self, name: &str) -> bool {
        matches!(&self.value, Value::Word(word) if spells(word, name))
    }
}

/// Whether `written` is the format's word `name`, in any letter case and with or without underscores.
pub(super) fn spells(written: &str, name: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = u8> {
        word.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase())
    }
    let british = match name {
        "color" => "colour",
        "per_meter" => "per_metre",
        _ => return letters(written).eq(letters(name)),
    };
    [name, british].iter().any(|name| letters(written).eq(letters(name)))
}

pub(crate) fn parse(text: &str) -> Result<Node, (Span, Fault)> {
    let outline = outline(text)?;
    let mut parser = Parser { text, marks: outline.marks.iter(), span: Span::new(0, 0) };
    // The outline has bounded the nesting.
    let parsed = ron::Options::default().without_recursion_limit().from_str_seed(&outline.plain, &mut parser);
    parsed.map_err(|_| {
        let help = "write numbers like 2 or -0.5, fields in plain letters, and names in double quotes";
        (parser.span, Fault::new("this cannot be read").help(help))
    })
}

struct Parser<'a> {
    text: &'a str,
    marks: std::slice::Iter<'a, Mark>,
    /// Of the value that is being parsed.
    span: Span,
}

impl Parser<'_> {
    fn next<E: de::Error>(&mut self) -> Result<Mark, E> {
        let mark = *self.marks.next().ok_or_else(|| E::custom("a value that the outline lacks"))?;
        self.span = mark.span;
        Ok(mark)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Parser<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, ron: D) -> Result<Node, D::Error> {
        let mark = self.next()?;
        let inside = Inside { parser: self, mark };
        let value = match mark.form {
            Form::Number => Value::Number(f64::deserialize(ron)?),
            Form::Text => Value::Text(String::deserialize(ron)?),
            Form::Word | Form::Call => return ron.deserialize_enum("", &[], inside),
            Form::Record => return ron.deserialize_struct("", &[], inside),
            Form::Tuple => return ron.deserialize_tuple(0, inside),
            Form::List => return ron.deserialize_seq(inside),
            Form::Map => return ron.deserialize_map(inside),
        };
        Ok(Node { span: mark.span, value })
    }
}

/// A field's name.
struct Word<'p, 'a>(&'p mut Parser<'a>);

impl<'de> DeserializeSeed<'de> for Word<'_, '_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, ron: D) -> Result<Node, D::Error> {
        let span = self.0.next()?.span;
        ron.deserialize_identifier(IgnoredAny)?;
        Ok(Node { span, value: Value::Word(span.of(self.0.text).into()) })
    }
}

/// Passes over a choice's name, which its mark already gives.
struct Skipped;

impl<'de> DeserializeSeed<'de> for Skipped {
    type Value = IgnoredAny;

    fn deserialize<D: Deserializer<'de>>(self, ron: D) -> Result<IgnoredAny, D::Error> {
        ron.deserialize_identifier(IgnoredAny)
    }
}

/// Collects what the value at `mark` holds.
struct Inside<'p, 'a> {
    parser: &'p mut Parser<'a>,
    mark: Mark,
}

impl<'de> Visitor<'de> for Inside<'_, '_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(&mut *self.parser)? {
            items.push(item);
        }
        items.shrink_to_fit();
        let value = if self.mark.form == Form::List { Value::List(items) } else { Value::Tuple(items) };
        Ok(Node { span: self.mark.span, value })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let is_map = self.mark.form == Form::Map;
        let mut entries = Vec::new();
        while let Some(key) =
            if is_map { access.next_key_seed(&mut *self.parser)? } else { access.next_key_seed(Word(self.parser))? }
        {
            entries.push((key, access.next_value_seed(&mut *self.parser)?));
        }
        entries.shrink_to_fit();
        Ok(Node { span: self.mark.span, value: if is_map { Value::Map(entries) } else { Value::Record(entries) } })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        let Self { parser, mark: Mark { form, span } } = self;
        let word = span.of(parser.text).to_owned();
        let (_, variant) = access.variant_seed(Skipped)?;
        if form == Form::Word {
            return variant.unit_variant().map(|()| Node { span, value: Value::Word(word) });
        }
        let mark = Mark { span, ..parser.next()? };
        let mut inner = match mark.form {
            Form::Record => variant.struct_variant(&[], Inside { parser, mark })?,
            _ => variant.tuple_variant(0, Inside { parser, mark })?,
        };
        match &mut inner.value {
            Value::Tuple(items) if items.len() == 1 && spells(&word, "Some") => Ok(items.remove(0)),
            _ => Ok(Node { span, value: Value::Call(Box::new((word, inner))) }),
        }
    }
}
