//! Turns parsed values into definitions, reporting all that does not fit and carrying on.
//!
//! Only the shape of a value is judged here. Its sense is judged by the library's checks, which definitions built in
//! Rust go through too.

mod actions;
mod fields;
mod scene;
mod systems;
mod values;

use super::tree::Value;
use super::{Fault, Node, Report, SourceFile, Span, quoted};
use crate::defs::{Action, Body, Rule, Scene, Sound, Sprite};
use crate::syntax::ticked;

/// A value, and the node that it was read from.
pub(crate) type Written<'n, T> = (T, &'n Node);

/// A named definition.
pub(crate) struct Entry<'n, T> {
    pub name: &'n str,
    pub name_span: Span,
    pub node: &'n Node,
    pub value: T,
}

/// What one file defines, in the order written.
#[derive(Default)]
pub(crate) struct Document<'n> {
    pub host: Vec<String>,
    pub sprites: Vec<Entry<'n, Sprite>>,
    pub bodies: Vec<Entry<'n, Body>>,
    pub sounds: Vec<Entry<'n, Sound>>,
    pub effects: Vec<Entry<'n, Vec<Action>>>,
    pub rules: Vec<Written<'n, Rule>>,
    pub scene: Option<Written<'n, Scene>>,
}

/// Reads a file's definitions. Paths in them are left as written.
pub(crate) fn read<'n>(file: &SourceFile, root: &'n Node, report: &mut Report) -> Document<'n> {
    let mut document = Document::default();
    Reader { file, report, subject: "the file" }.record(root, "the file", |fields| {
        fields.set("include", &mut Vec::<String>::new());
        fields.set("host", &mut document.host);
        document.sprites = fields.with("sprites", |r, node| r.entries(node, Sprite::default)).unwrap_or_default();
        document.bodies = fields.with("bodies", |r, node| r.entries(node, Body::default)).unwrap_or_default();
        document.sounds = fields.with("sounds", |r, node| r.entries(node, scene::silence)).unwrap_or_default();
        document.effects = fields.with("effects", |r, node| r.entries(node, Vec::new)).unwrap_or_default();
        let rules = fields.with("rules", |r, node| {
            let rules = r.list(node, "a list of rules, `[(on: ..., then: [...])]`")?;
            Some(rules.iter().filter_map(|rule| Some((Rule::read(r, rule)?, rule))).collect())
        });
        document.rules = rules.unwrap_or_default();
        document.scene = fields.with("scene", |r, node| Some((Option::<Scene>::read(r, node)??, node)));
    });
    document
}

impl Node {
    /// The paths that a file includes. Anything else that stands there is reported by [`read`].
    pub(crate) fn includes(&self) -> Vec<(String, Span)> {
        let is_record = !matches!(self.value, Value::Tuple(_));
        let paths = self.field("include").filter(|_| is_record).map_or(&[][..], Self::one_or_many);
        paths.iter().filter_map(|path| Some((path.text()?.to_owned(), path.span))).collect()
    }

    /// How many definitions and rules a file holds, counted before memory is spent on them.
    pub(crate) fn definitions(&self) -> usize {
        let sections =
            ["sprites", "bodies", "sounds", "effects", "rules"].into_iter().filter_map(|name| self.field(name));
        let length = |section: &Self| match &section.value {
            Value::Map(entries) => entries.len(),
            _ => section.one_or_many().len(),
        };
        sections.map(length).sum()
    }

    fn one_or_many(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    fn described(&self) -> String {
        match &self.value {
            Value::Number(_) => "a number".into(),
            Value::Text(text) => format!("{} in quotes", quoted(text)),
            Value::Word(word) => ticked(word),
            Value::Call(call) => ticked(&format!("{}(...)", call.0)),
            Value::Record(fields) if fields.is_empty() => "empty round brackets".into(),
            Value::Record(_) => "fields in round brackets".into(),
            Value::Tuple(items) if items.len() == 1 => "one value in round brackets".into(),
            Value::Tuple(items) => format!("{} values in round brackets", items.len()),
            Value::List(items) => format!("a list of {} in square brackets", items.len()),
            Value::Map(_) => "curly brackets".into(),
        }
    }
}

/// Something that a file can spell. `None` means that a problem has been reported.
trait Read: Sized {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self>;

    /// Whether a list of these items was meant as one value, and not as several.
    fn is_one(_items: &[Node]) -> bool {
        false
    }
}

struct Reader<'a> {
    file: &'a SourceFile,
    report: &'a mut Report,
    /// The field that is being read.
    subject: &'static str,
}

impl Reader<'_> {
    fn refuse<T>(&mut self, node: &Node, fault: Fault) -> Option<T> {
        self.report.add(self.file, node.span, fault);
        None
    }

    fn subject(&self) -> String {
        if self.subject.contains(' ') { self.subject.into() } else { ticked(self.subject) }
    }

    /// The fault of finding `node` where `wanted` belongs.
    fn mismatch(&self, node: &Node, wanted: &str) -> Fault {
        Fault::new(format!("{} takes {wanted}, not {}", self.subject(), node.described()))
    }

    fn expected<T>(&mut self, node: &Node, wanted: &str) -> Option<T> {
        self.refuse(node, self.mismatch(node, wanted))
    }

    fn list<'n>(&mut self, node: &'n Node, wanted: &str) -> Option<&'n [Node]> {
        match &node.value {
            Value::List(items) => Some(items),
            _ => self
                .refuse(node, self.mismatch(node, wanted).help("a list goes in square brackets, even a list of one")),
        }
    }

    /// Reads every item, so that each bad one is reported.
    fn all<T: Read>(&mut self, items: &[Node]) -> Option<Vec<T>> {
        let values: Vec<T> = items.iter().filter_map(|item| T::read(self, item)).collect();
        self.doubt_commas(items);
        (values.len() == items.len()).then_some(values)
    }

    /// `[0,5, 1,5]` is four numbers, but its spaces say that two were meant.
    fn doubt_commas(&mut self, items: &[Node]) {
        let is_digits = |node: &Node| {
            node.span.of(&self.file.text).trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
        };
        let is_tight = |pair: &[Node]| pair[0].span.end + 1 == pair[1].span.start;
        // In `[0,1,2, 3]` the commas cannot all be decimal ones.
        let has_run = items.windows(3).any(|three| is_tight(&three[..2]) && is_tight(&three[1..]));
        let split = items.windows(2).find(|pair| is_tight(pair) && pair.iter().all(is_digits));
        if let Some([whole, fraction]) = split.filter(|_| items.len() > 2 && !has_run) {
            let help = "for one number, use a decimal point; for two, put a space after the comma";
            let span = Span { end: fraction.span.end, ..whole.span };
            self.report.add(self.file, span, Fault::warning("this is read as two numbers").help(help));
        }
    }

    /// A definition that cannot be read gets a stand-in, so that its name is not reported as unknown too.
    fn entries<'n, T: Read>(&mut self, node: &'n Node, stand_in: fn() -> T) -> Option<Vec<Entry<'n, T>>> {
        let Value::Map(entries) = &node.value else {
            return self.expected(node, "named definitions in curly brackets, `{\"name\": ...}`");
        };
        let entries = entries.iter().filter_map(|(key, node)| {
            self.subject = "a definition's name";
            String::read(self, key);
            let (Value::Text(name) | Value::Word(name)) = &key.value else { return None };
            self.subject = "this definition";
            Some(Entry { name, name_span: key.span, node, value: T::read(self, node).unwrap_or_else(stand_in) })
        });
        Some(entries.collect())
    }
}
