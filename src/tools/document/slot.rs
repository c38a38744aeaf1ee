//! The files' values as the schema sees them, whether they are written or not.

use super::{Address, File, Files, schema};
use crate::assets::path;
use crate::defs::{FieldInfo, LIKE, Read, Role, ValueKind, VariantInfo, read_value};
use crate::syntax::{Node, NodeKind, Splice, SyntaxTree, spells};

/// A longer chain of `like` is taken for a loop.
const LONGEST_CHAIN: usize = 64;

/// Where a slot's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Written,
    /// From the definition that this one is `like`.
    Inherited,
    Default,
}

/// A node, with the tree that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Value<'d> {
    pub tree: &'d SyntaxTree,
    pub node: &'d Node,
}

impl<'d> Value<'d> {
    pub fn read<T: Read>(self) -> Option<T> {
        read_value(self.tree, self.node)
    }

    pub fn spelling(self) -> &'d str {
        &self.tree.file.text[self.tree.value_range(self.node)]
    }

    /// A part of it.
    pub fn at(self, node: &'d Node) -> Self {
        Self { node, ..self }
    }

    /// Splices in its file, as [`Files::splice`] takes them.
    pub fn located(self, splices: impl IntoIterator<Item = Splice>) -> Vec<(String, Splice)> {
        let located = |splice| (self.tree.file.name.clone(), splice);
        splices.into_iter().map(located).collect()
    }
}

/// A place for one value: a field, a list's item or a named definition.
#[derive(Clone)]
pub(crate) struct Slot<'d> {
    pub files: &'d Files,
    /// The file that holds it, or would if it were set.
    pub file: &'d File,
    pub address: Address,
    /// The field that it is, or is a part of. Only a whole file has none.
    pub field: Option<&'static FieldInfo>,
    /// What it holds when it is not `None`.
    pub kind: &'static ValueKind,
    pub is_optional: bool,
    /// What is in force. A required field that is missing has nothing.
    pub value: Option<Value<'d>>,
    pub origin: Origin,
}

impl Files {
    fn roots(&self) -> impl Iterator<Item = Slot<'_>> {
        self.iter().filter_map(|file| {
            let tree = file.tree.as_ref()?;
            Some(Slot {
                files: self,
                file,
                address: Address::default(),
                field: None,
                kind: schema::root(),
                is_optional: false,
                value: Some(Value {
                    tree,
                    node: &tree.root,
                }),
                origin: Origin::Written,
            })
        })
    }

    /// The definitions or the rules of a section in every file, the root file's first.
    pub fn section(&self, name: &str) -> Vec<Slot<'_>> {
        let sections = self.roots().filter_map(|root| root.child(name));
        let mut members: Vec<_> = sections.flat_map(|section| section.children()).collect();
        if spells(name, "rules") {
            for (index, rule) in members.iter_mut().enumerate() {
                rule.address = Address::new([name]).join(index);
            }
        }
        members
    }

    pub fn slot(&self, address: &Address) -> Option<Slot<'_>> {
        match address.steps() {
            [] => self
                .roots()
                .next()
                .filter(|root| Some(&root.file.path) == self.iter().next().map(|file| &file.path)),
            _ => self.holder(address).and_then(|(holder, step)| {
                let mut slot = holder.child(&step)?;
                slot.address = address.clone();
                Some(slot)
            }),
        }
    }

    /// What holds the value at `address`, or would if it were added, and the step to it from there.
    /// That is the address's last step, except that each file counts its rules from 0.
    pub(super) fn holder(&self, address: &Address) -> Option<(Slot<'_>, String)> {
        if let [section, step] = address.steps() {
            let mut index = address.index();
            for holder in self.roots().filter_map(|root| root.child(section)) {
                match (holder.kind, index) {
                    (ValueKind::Map { .. }, _) if holder.child(step).is_some() => {
                        return Some((holder, step.clone()));
                    }
                    (_, Some(own)) if spells(section, "rules") => {
                        index = own.checked_sub(holder.items().len());
                        if index.is_none() {
                            return Some((holder, own.to_string()));
                        }
                    }
                    _ => {}
                }
            }
        }
        Some((self.slot(&address.parent())?, address.last().to_owned()))
    }

    /// Each file's copy of the value at `address`. Only a variable can have more than one.
    pub(super) fn copies(&self, address: &Address) -> Vec<Slot<'_>> {
        match (
            address.steps(),
            self.slot(&address.parent()).map(|holder| holder.kind),
        ) {
            ([section, name], Some(ValueKind::Map { .. })) => (self
                .roots()
                .filter_map(|root| root.child(section)?.child(name)))
            .collect(),
            _ => Vec::from_iter(self.slot(address)),
        }
    }

    /// Shows `visit` every value that is written in any file, each before its parts.
    pub fn walk<'d>(&'d self, visit: &mut impl FnMut(&Slot<'d>)) {
        let mut rules = 0;
        for section in self.roots().flat_map(|root| root.written_children()) {
            visit(&section);
            let is_rules = section.address.last() == "rules";

            for mut member in section.written_children() {
                if is_rules {
                    member.address = section.address.join(rules);
                    rules += 1;
                }
                member.walk(visit);
            }
        }
    }
}

impl<'d> Slot<'d> {
    /// Its value, unless that is `None`.
    pub fn some(&self) -> Option<Value<'d>> {
        (self.value).filter(|value| !(self.is_optional && value.node.is_word("None")))
    }

    pub fn written(&self) -> Option<Value<'d>> {
        self.value.filter(|_| self.origin == Origin::Written)
    }

    pub fn read<T: Read>(&self) -> Option<T> {
        self.some()?.read()
    }

    pub fn text(&self) -> Option<&'d str> {
        self.value?.node.text()
    }

    pub fn role(&self) -> Option<Role> {
        self.field?
            .role
            .filter(|_| matches!(self.kind, ValueKind::Text))
    }

    /// The asset that it names, from the root file's folder.
    pub fn asset(&self) -> Option<String> {
        let Some(Role::Asset(_)) = self.role() else {
            return None;
        };
        Some(path::beside(&self.value?.tree.file.name, self.text()?))
    }

    /// Whether it is a record or a choice of this name in the schema.
    pub fn is_a(&self, type_name: &str) -> bool {
        matches!(self.kind, ValueKind::Record { name } | ValueKind::Choice { name } if *name == type_name)
    }

    /// What the schema says of its record or choice.
    pub fn meaning(&self) -> Option<&'static str> {
        schema::meaning(self.kind)
    }

    pub fn variant(&self) -> Option<&'static VariantInfo> {
        let word = match &self.some()?.node.kind {
            NodeKind::Word(word) => word,
            NodeKind::Named(named) => &named.0,
            _ => return None,
        };
        (schema::variants(self.kind).iter()).find(|variant| spells(word, variant.name))
    }

    /// The fields of a record, or of the variant that a choice is. A value of the wrong shape has
    /// none.
    pub fn fields(&self) -> &'static [FieldInfo] {
        match (
            self.some().map(|value| &value.node.brackets().kind),
            self.variant(),
        ) {
            (Some(NodeKind::Tuple(items)), _) if items.len() > 1 => &[],
            (_, Some(variant)) => &variant.fields,
            (Some(NodeKind::Record(_)), None) => schema::fields(self.kind),
            _ => &[],
        }
    }

    /// The items of a list. One value may stand for a list of one.
    pub fn items(&self) -> &'d [Node] {
        match self.some().map(|value| (value.node, &value.node.kind)) {
            None => &[],
            Some((_, NodeKind::List(items))) if !self.is_one_color(items) => items,
            Some((node, _)) => std::slice::from_ref(node),
        }
    }

    fn is_one_color(&self, items: &[Node]) -> bool {
        matches!(self.kind, ValueKind::List { of } if matches!(**of, ValueKind::Color))
            && items.first().is_some_and(Node::is_number)
    }

    /// Every field, item or entry.
    pub fn children(&self) -> Vec<Self> {
        match self.kind {
            ValueKind::List { of } => (self.items().iter().enumerate())
                .map(|(index, node)| self.part(index, of, node))
                .collect(),
            ValueKind::Map { of } => (self.some().iter().flat_map(|value| value.node.entries()))
                .filter_map(|(key, node)| Some(self.part(key.key()?, of, node)))
                .collect(),
            _ => (0..self.fields().len())
                .map(|index| self.field_at(index))
                .collect(),
        }
    }

    fn written_children(&self) -> Vec<Self> {
        if matches!(self.kind, ValueKind::List { .. } | ValueKind::Map { .. }) {
            return self.children();
        }
        let written = (0..self.fields().len()).filter(|&index| self.spelt(index).is_some());
        written.map(|index| self.field_at(index)).collect()
    }

    /// One of its [`children`](Self::children), or one number or key of a vector or a curve.
    pub fn child(&self, step: &str) -> Option<Self> {
        let node = self.some()?.node;
        match self.kind {
            ValueKind::List { of } => {
                Some(self.part(step, of, self.items().get(step.parse::<usize>().ok()?)?))
            }
            ValueKind::Map { of } => {
                let (_, node) = node
                    .entries()
                    .iter()
                    .find(|(key, _)| key.key() == Some(step))?;
                Some(self.part(step, of, node))
            }
            ValueKind::Record { .. } | ValueKind::Choice { .. } => {
                let index = self
                    .fields()
                    .iter()
                    .position(|field| spells(step, field.name))?;
                Some(self.field_at(index))
            }
            _ => Some(self.part(
                step,
                self.kind,
                node.members().get(step.parse::<usize>().ok()?)?.value,
            )),
        }
    }

    /// Shows `visit` this slot and every part that its value spells out.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.written_children()
            .iter()
            .for_each(|child| child.walk(visit));
    }

    fn part(&self, step: impl ToString, kind: &'static ValueKind, node: &'d Node) -> Self {
        Self {
            address: self.address.join(step),
            kind: schema::unwrapped(kind),
            is_optional: matches!(kind, ValueKind::Optional { .. }),
            value: self.value.map(|value| value.at(node)),
            ..*self
        }
    }

    /// What its own value says of a field. A lone value in brackets stands for the first.
    fn spelt(&self, index: usize) -> Option<Value<'d>> {
        let value = self.some()?;
        let node = match &value.node.brackets().kind {
            NodeKind::Tuple(_) if index > 0 => None,
            _ => value.node.field(self.fields()[index].name),
        };
        Some(value.at(node?))
    }

    /// The definition that this one starts as a copy of.
    pub fn base(&self) -> Option<Self> {
        let [section, _] = self.address.steps() else {
            return None;
        };
        let index = self.fields().iter().position(|field| field.name == LIKE)?;
        let name = self.spelt(index)?.node.text()?;
        self.files.slot(&Address::new([section, name]))
    }

    fn field_at(&self, index: usize) -> Self {
        let field = &self.fields()[index];
        let inherited = || {
            let bases = std::iter::successors(self.base(), Self::base);
            let mut bases = bases
                .take(LONGEST_CHAIN)
                .filter(|base| index < base.fields().len());
            Some((bases.find_map(|base| base.spelt(index))?, Origin::Inherited))
        };
        let default = || {
            let is_none = (field.none_with)
                .is_some_and(|other| self.child(other).is_some_and(|it| it.some().is_some()));
            let spelling = field.default.as_deref()?;
            let tree = schema::parsed_default(if is_none { "None" } else { spelling })?;
            Some((
                Value {
                    tree,
                    node: &tree.root,
                },
                Origin::Default,
            ))
        };
        let spelt = self.spelt(index).map(|value| (value, self.origin));
        let found = spelt.or_else(inherited).or_else(default);
        Self {
            address: self.address.join(field.name),
            field: Some(field),
            kind: schema::unwrapped(&field.kind),
            is_optional: matches!(field.kind, ValueKind::Optional { .. }),
            value: found.map(|(value, _)| value),
            origin: found.map_or(Origin::Default, |(_, origin)| origin),
            ..*self
        }
    }

    /// The text of its value, with each text in it replaced by what `rewrite` gives, if anything.
    pub fn excerpt(&self, mut rewrite: impl FnMut(&Self) -> Option<String>) -> String {
        let Some(value) = self.value else {
            return String::new();
        };
        let mut splices = Vec::new();
        self.walk(&mut |part| {
            if let Some(node) = part.value.map(|value| value.node)
                && part.role().is_some()
                && let Some(text) = rewrite(part).filter(|text| Some(&**text) != part.text())
            {
                splices.push(Splice::new(node.label.range(), format!("{text:?}")));
            }
        });
        value.tree.excerpt(value.node, splices)
    }

    /// The text of its value, as `file` would have to write it.
    pub fn excerpt_for(&self, file: &File) -> String {
        let is_moved = self
            .value
            .is_some_and(|value| value.tree.file.name != file.path);
        self.excerpt(|part| Some(file.path_to(&part.asset().filter(|_| is_moved)?)))
    }
}
