//! Setting, adding and removing single values.
//!
//! These keep the syntax sound, and leave it to the library to judge the result. An error is a
//! sentence for the user.

use super::slot::{Origin, Slot};
use super::{Address, Files};
use crate::defs::ValueKind;
use crate::syntax::{Node, NodeKind, Report, Splice, SyntaxTree, parse, quoted, similar};

type Splices = Vec<(String, Splice)>;

fn parse_value(text: &str) -> Result<SyntaxTree, String> {
    if text.trim().is_empty() {
        return Err("the value is empty".to_owned());
    }
    // In a list, the parser's messages speak of a value and not of a file.
    let mut report = Report::default();
    let list = parse(String::new(), format!("[{text}\n]").as_bytes(), &mut report);
    let alone = list.and_then(|_| parse(String::new(), text.as_bytes(), &mut Report::default()));
    alone.ok_or_else(|| {
        let problems = report.finish().err();
        let cause = problems.as_ref().and_then(|error| error.problems().first());
        let cause = cause.map_or("it must be just one", |problem| problem.message());
        format!("{} is not a value: {cause}", quoted(text))
    })
}

impl Files {
    /// Changes or adds one value. What holds it must be written already.
    pub fn set(&mut self, address: &Address, value: &str) -> Result<(), String> {
        let new = parse_value(value)?;
        let copies = self.copies(address);
        let written: Vec<_> = copies.iter().filter_map(Slot::written).collect();
        if !written.is_empty() {
            let changes = written
                .iter()
                .flat_map(|old| old.located(old.tree.change(old.node, &new)));
            let changes: Splices = changes.collect();
            return self.splice(changes);
        }
        let value = new.root.span.of(&new.file.text);
        let holder = self.slot(&address.parent());
        let holder =
            holder.filter(|holder| holder.origin == Origin::Written && holder.some().is_some());
        let holder = holder.ok_or_else(|| self.not_found(&address.parent()))?;
        let splices = match (holder.kind, holder.child(address.last())) {
            (ValueKind::Map { .. }, _)
                if holder
                    .some()
                    .is_some_and(|map| matches!(map.node.kind, NodeKind::Map(_))) =>
            {
                holder.with_entry(usize::MAX, address.last(), value)
            }
            (ValueKind::List { .. }, _) if address.index() == Some(holder.items().len()) => {
                holder.with_item(usize::MAX, value)
            }
            (_, Some(field)) => holder.with_field(field.address.last(), value),
            _ => return Err(self.not_found(address)),
        };
        self.splice(splices)
    }

    /// As [`set`](Self::set), but it first writes out whatever holds the value and is so far only a
    /// default, inherited or `None`.
    pub fn put_value(&mut self, address: &Address, value: &str) -> Result<(), String> {
        self.write_out(&address.parent())?;
        self.set(address, value)
    }

    fn write_out(&mut self, address: &Address) -> Result<(), String> {
        if address.steps().is_empty() {
            return Ok(());
        }
        self.write_out(&address.parent())?;
        let slot = self.slot(address).ok_or_else(|| self.not_found(address))?;
        let text = match (slot.some(), slot.kind) {
            (Some(_), _) if slot.origin == Origin::Written => return Ok(()),
            (Some(_), _) => slot.excerpt_for(slot.file),
            (None, ValueKind::List { .. }) => "[]".to_owned(),
            (None, _) => "()".to_owned(),
        };
        self.set(address, &text)
    }

    /// Adds an item to the end of a list, and gives its address. The end of `rules` is that of the
    /// root file's.
    pub fn push(&mut self, list: &Address, value: &str) -> Result<Address, String> {
        parse_value(value)?;
        self.write_out(list)?;
        let holder = self.slot(list).ok_or_else(|| self.not_found(list))?;
        let address = list.join(holder.items().len());
        self.splice(holder.with_item(usize::MAX, value))?;
        Ok(address)
    }

    /// Takes out a field, an item or a definition. A field then has its default again.
    pub fn remove(&mut self, address: &Address) -> Result<(), String> {
        if self
            .slot(address)
            .is_some_and(|slot| slot.origin != Origin::Written)
        {
            self.write_out(&address.parent())?;
        }
        let (holder, step) = self
            .holder(address)
            .ok_or_else(|| self.not_found(address))?;
        let found = holder
            .written()
            .zip(holder.child(&step).and_then(|slot| slot.written()));
        let Some((group, member)) = found else {
            return Ok(());
        };
        if std::ptr::eq(group.node, member.node) {
            return self.set(&address.parent(), "[]");
        }
        let members = group.node.members();
        let index = members
            .iter()
            .position(|each| std::ptr::eq(each.value, member.node));
        let index = index.ok_or_else(|| self.not_found(address))?;
        self.splice(group.located(group.tree.remove(group.node, index)))
    }

    /// Says which step of `address` leads nowhere.
    pub(super) fn not_found(&self, address: &Address) -> String {
        let is_there = |count: &usize| {
            let slot = self.slot(&address.first(*count));
            // A section may be in an included file alone.
            slot.is_some_and(|slot| {
                (*count == 1 || slot.origin == Origin::Written) && slot.some().is_some()
            })
        };
        let found = (1..address.steps().len()).take_while(is_there).count();
        let missing = address.first(found + 1);
        if self.slot(&missing).is_some() {
            return format!("`{missing}` is not set; set it as a whole first");
        }
        let siblings = match missing.steps() {
            [section, _] => self.section(section),
            _ => self
                .slot(&missing.parent())
                .map_or(Vec::new(), |holder| holder.children()),
        };
        let names = siblings.iter().map(|sibling| sibling.address.last());
        match similar(missing.last(), names).filter(|_| missing.index().is_none()) {
            Some(likely) => format!("there is no `{missing}`; did you mean `{likely}`?"),
            None => format!("there is no `{missing}`"),
        }
    }
}

impl Slot<'_> {
    /// Whether a first member gets a line of its own, as sections, definitions and actions do.
    fn is_block(&self) -> bool {
        match self.kind {
            ValueKind::List { of } => matches!(
                **of,
                ValueKind::Record { .. } | ValueKind::Choice { name: "Action" }
            ),
            _ => self.address.steps().len() < 2,
        }
    }

    fn with_member(&self, index: usize, key: Option<&str>, value: &str) -> Splices {
        let Some(group) = self.written() else {
            return Vec::new();
        };
        let index = index.min(group.node.members().len());
        group.located(
            group
                .tree
                .insert(group.node, index, key, value, self.is_block()),
        )
    }

    /// What adds a definition at `index`, or at the end if that is past it.
    pub(super) fn with_entry(&self, index: usize, name: &str, value: &str) -> Splices {
        self.with_member(index, Some(&format!("{name:?}")), value)
    }

    /// What adds an item at `index`, or at the end if that is past it.
    pub(super) fn with_item(&self, index: usize, value: &str) -> Splices {
        match (self.written(), self.items()) {
            (Some(list), [only]) if std::ptr::eq(list.node, only) => {
                let range = list.tree.value_range(only);
                list.located([
                    Splice::insertion(range.start, "["),
                    Splice::insertion(range.end, format!(", {value}]")),
                ])
            }
            _ => self.with_member(index, None, value),
        }
    }

    fn with_field(&self, name: &str, value: &str) -> Splices {
        let Some(group) = self.written() else {
            return Vec::new();
        };
        match &group.node.brackets().kind {
            NodeKind::Word(_) => group.located([Splice::insertion(
                group.node.label.end as usize,
                format!("({name}: {value})"),
            )]),
            // A lone value needs its field's name once it has company.
            NodeKind::Tuple(items) => {
                let first = Splice::insertion(
                    items[0].span.start as usize,
                    format!("{}: ", self.fields()[0].name),
                );
                [
                    group.located([first]),
                    self.with_member(usize::MAX, Some(name), value),
                ]
                .concat()
            }
            NodeKind::Record(_) if !self.address.steps().is_empty() => {
                self.with_member(usize::MAX, Some(name), value)
            }
            // A section goes after those that the manual lists before it, and not after the scene.
            NodeKind::Record(sections) => {
                let earlier = self.fields().iter().take_while(|field| field.name != name);
                let is_earlier = |key: &Node| earlier.clone().any(|field| key.is_word(field.name));
                let last = sections.iter().rposition(|(key, _)| is_earlier(key));
                self.with_member(last.map_or(0, |last| last + 1), Some(name), value)
            }
            // Nothing else has fields.
            _ => Vec::new(),
        }
    }
}
