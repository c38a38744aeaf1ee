//! The state and the messages that all reading of values shares.
//!
//! Reading judges only the shape of a value, and carries on after a mistake. Limits and names are
//! judged afterwards, by checks that definitions built in Rust go through too.

use crate::defs::formula::{Formula, Formulas};
use crate::syntax::{Fault, Node, NodeKind, Report, SourceFile, Span, quoted, ticked};

/// A type that a file can spell.
pub(crate) trait Read: Sized {
    /// Whether the later checks accept the [`placeholder`](Self::placeholder). If they would not,
    /// then a record whose required field of this type cannot be read is dropped, so that one
    /// mistake gives one message.
    const HAS_VALID_PLACEHOLDER: bool = true;

    /// The value of a required field before it is read. For a record, every other field has its
    /// default.
    fn placeholder() -> Self;

    /// Reads a value. `None` means that an error has been reported.
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self>;

    /// Whether these items in square brackets were meant as one value, and not as a list of them.
    fn is_one_value(_items: &[Node]) -> bool {
        false
    }

    /// Itself, if it is where the formulas of the fields beside it are kept.
    fn as_formulas(&mut self) -> Option<&mut Formulas> {
        None
    }
}

/// Reads values from one file, and reports those that do not fit.
pub(crate) struct Reader<'a> {
    pub file: &'a SourceFile,
    report: &'a mut Report,
    /// The formulas that have been found in place of numbers, by the paths of their fields, until
    /// the action or rule that they are in takes them.
    pub formulas: Vec<(String, Formula)>,
    /// What is being read: a field's name, or a phrase.
    subject: &'static str,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a SourceFile, report: &'a mut Report) -> Self {
        Self {
            file,
            report,
            subject: "the file",
            formulas: Vec::new(),
        }
    }

    /// Reads `node`, which messages then call `subject`.
    pub fn read_as<T: Read>(&mut self, subject: &'static str, node: &Node) -> Option<T> {
        let outer = std::mem::replace(&mut self.subject, subject);
        let value = T::read(self, node);
        self.subject = outer;
        value
    }

    /// Reads every item, so that each bad one is reported.
    pub fn read_all<T: Read>(&mut self, items: &[Node]) -> Option<Vec<T>> {
        let values: Vec<T> = items
            .iter()
            .filter_map(|item| T::read(self, item))
            .collect();
        self.warn_of_decimal_commas(items);
        (values.len() == items.len()).then_some(values)
    }

    pub fn report(&mut self, span: Span, fault: Fault) {
        self.report.add(self.file, span, fault);
    }

    /// Reports an error at `node`, and gives up on its value.
    pub fn refuse<T>(&mut self, node: &Node, fault: Fault) -> Option<T> {
        self.report(node.label, fault);
        None
    }

    /// Whether one more error would be listed. If not, it is not worth looking for a suggestion.
    pub fn has_room(&self) -> bool {
        self.report.has_room(false)
    }

    /// What is being read, as a message names it.
    pub fn subject(&self) -> String {
        if self.subject.contains(' ') {
            self.subject.into()
        } else {
            ticked(self.subject)
        }
    }

    /// The fault of finding `node` where `wanted` belongs.
    pub fn mismatch(&self, node: &Node, wanted: &str) -> Fault {
        Fault::new(format!(
            "{} takes {wanted}, not {}",
            self.subject(),
            appearance(node)
        ))
    }

    /// Warns of a list such as `[0,5, 1,5]`. It is four numbers, but its spaces say that two were
    /// meant.
    fn warn_of_decimal_commas(&mut self, items: &[Node]) {
        let is_digits = |node: &Node| {
            node.span
                .of(&self.file.text)
                .trim_start_matches('-')
                .bytes()
                .all(|byte| byte.is_ascii_digit())
        };
        let is_tight = |pair: &[Node]| pair[0].span.end + 1 == pair[1].span.start;
        // In `[0,1,2, 3]` the commas cannot all be decimal ones.
        let has_run = items
            .windows(3)
            .any(|three| is_tight(&three[..2]) && is_tight(&three[1..]));
        let split = items
            .windows(2)
            .find(|pair| is_tight(pair) && pair.iter().all(is_digits));
        if let Some([whole, fraction]) = split.filter(|_| items.len() > 2 && !has_run) {
            let help = "for one number, use a decimal point; for two, put a space after the comma";
            self.report(
                whole.span.to(fraction.span),
                Fault::warning("this is read as two numbers").help(help),
            );
        }
    }
}

/// What a node looks like, for a message that says it is the wrong thing.
pub(crate) fn appearance(node: &Node) -> String {
    match &node.kind {
        NodeKind::Number(_) => "a number".into(),
        NodeKind::Text(text) => format!("{} in quotes", quoted(text)),
        NodeKind::Word(word) => ticked(word),
        NodeKind::Named(named) => ticked(&format!("{}(...)", named.0)),
        NodeKind::Record(fields) if fields.is_empty() => "empty round brackets".into(),
        NodeKind::Record(_) => "fields in round brackets".into(),
        NodeKind::Tuple(items) if items.len() == 1 => "one value in round brackets".into(),
        NodeKind::Tuple(items) => format!("{} values in round brackets", items.len()),
        NodeKind::List(items) => format!("a list of {} in square brackets", items.len()),
        NodeKind::Map(_) => "curly brackets".into(),
    }
}
