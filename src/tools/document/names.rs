//! Edits that follow a name to each of its uses, and those that copy or move a whole thing.

use super::slot::{Origin, Slot};
use super::{Address, Files};
use crate::defs::{LIKE, Role, ValueKind};
use crate::syntax::{Splice, quoted};

/// The sections in which a name with this role may be defined.
pub(crate) fn sections_of(role: Role) -> &'static [&'static str] {
    match role {
        Role::System => &["sprites", "bodies"],
        Role::Sprite => &["sprites"],
        Role::Effect => &["effects"],
        Role::Sound => &["sounds"],
        Role::Body | Role::Filter | Role::Target => &["bodies"],
        _ => &[],
    }
}

impl<'d> Slot<'d> {
    /// The definition that its text names.
    pub fn referent(&self) -> Option<Slot<'d>> {
        let name = self.text()?;
        let mut sections = sections_of(self.role()?).iter();
        sections.find_map(|section| self.files.slot(&Address::new([section, name])))
    }

    fn names(&self, definition: &Address) -> bool {
        self.text() == Some(definition.last())
            && self
                .role()
                .is_some_and(|role| sections_of(role).contains(&definition.section()))
    }

    /// Whether it matches things by a name, which need not be that of any definition.
    pub fn is_filter(&self) -> bool {
        matches!(self.role(), Some(Role::Filter | Role::Target))
    }
}

impl Files {
    /// Whether a new definition in `section` cannot have this name.
    pub fn is_taken(&self, section: &str, name: &str) -> bool {
        let rivals = match section {
            "sprites" | "bodies" => sections_of(Role::System),
            _ => &[section],
        };
        rivals
            .iter()
            .any(|section| self.slot(&Address::new([section, name])).is_some())
    }

    /// `name`, or else the first of `name_2`, `name_3` and so on that is free.
    pub fn free_name(&self, section: &str, name: &str) -> String {
        first_free(name, |name| !self.is_taken(section, name))
    }

    /// Renames a definition and every use of it, and gives its new address.
    pub fn rename(&mut self, definition: &Address, name: &str) -> Result<Address, String> {
        let old = definition.last();
        if name == old {
            return Ok(definition.clone());
        }
        self.check_all_parse()?;
        if name.trim().is_empty() || self.is_taken(definition.section(), name) {
            return Err(format!("the name {} is not free", quoted(name)));
        }
        let new = format!("{name:?}");
        let (holder, _) = self
            .holder(definition)
            .ok_or_else(|| self.not_found(definition))?;
        let section = holder.written().ok_or_else(|| self.not_found(definition))?;
        let keys = section
            .node
            .entries()
            .iter()
            .filter(|(key, _)| key.key() == Some(old));
        let mut splices =
            section.located(keys.map(|(key, _)| Splice::new(key.label.range(), &new)));

        // A filter that also matched a layer or a prop of the old name must go on doing so.
        let mut is_shared = false;
        self.walk(&mut |slot| {
            let is_prop = slot.address.section() == "scene" && slot.address.last() == "name";
            is_shared |= slot.text() == Some(old)
                && (is_prop || matches!(slot.role(), Some(Role::Layer | Role::Host)));
        });
        self.walk(&mut |slot| {
            let uses = || {
                slot.children()
                    .into_iter()
                    .filter(|item| item.names(definition))
            };
            if matches!(slot.kind, ValueKind::List { .. })
                && is_shared
                && uses().any(|item| item.is_filter())
            {
                splices.extend(slot.with_item(usize::MAX, &new));
            } else if let Some(value) = slot.value
                && slot.names(definition)
                && !(is_shared && slot.is_filter())
            {
                splices.extend(value.located([Splice::new(value.node.label.range(), &new)]));
            }
        });
        self.splice(splices)?;
        Ok(definition.parent().join(name))
    }

    /// Removes a definition, with the actions, rules and plays that cannot do without it, and gives
    /// how many uses went. Filters stay, since an emptied one would match everything, and what was
    /// `like` it stays as it was.
    pub fn delete(&mut self, definition: &Address) -> Result<usize, String> {
        self.check_all_parse()?;
        self.hand_down(definition)?;
        self.remove(definition)?;
        let mut count = 0;
        while let Some(user) = self.first_user(definition) {
            self.remove(&user)?;
            count += 1;
        }
        Ok(count)
    }

    /// Writes what `base` sets, its own `like` included, into each definition that is like it.
    fn hand_down(&mut self, base: &Address) -> Result<(), String> {
        let before = self.clone();
        for heir in before.section(base.section()) {
            let Some(base) = heir.base().filter(|own| own.address == *base) else {
                continue;
            };
            let mut fields = base.children();
            fields.retain(|field| field.origin == Origin::Written);
            fields.sort_by_key(|field| field.value.map(|value| value.node.span.start));
            for field in &fields {
                let name = field.address.last();
                if name == LIKE || heir.child(name).is_some_and(|own| own.written().is_none()) {
                    self.set(&heir.address.join(name), &field.excerpt_for(heir.file))?;
                }
            }
            if base.base().is_none() {
                self.remove(&heir.address.join(LIKE))?;
            }
        }
        Ok(())
    }

    /// The least that must go, for the first use of `definition` to go.
    fn first_user(&self, definition: &Address) -> Option<Address> {
        let mut found = None;
        let is_in_force = |slot: &Slot<'_>| {
            // Only the root file's scene counts.
            slot.address.section() != "scene"
                || self
                    .iter()
                    .next()
                    .is_some_and(|root| root.path == slot.file.path)
        };
        self.walk(&mut |slot| {
            if found.is_none() && slot.names(definition) && !slot.is_filter() && is_in_force(slot) {
                found = Some(slot.address.clone());
            }
        });
        let can_go = |address: &Address| {
            let (Some(slot), Some(holder)) = (self.slot(address), self.slot(&address.parent()))
            else {
                return false;
            };
            match holder.kind {
                ValueKind::List { .. } => {
                    let needs_one = slot.role().is_some() || holder.address.last() == "actions";
                    holder.items().len() > 1 || !needs_one
                }
                _ => slot.field.is_some_and(|field| field.default.is_some()),
            }
        };
        let found = found?;
        (2..=found.steps().len())
            .rev()
            .map(|count| found.first(count))
            .find(can_go)
    }

    /// Puts a copy of a definition or an item straight after it, and gives the copy's address. A
    /// system's copy gets copies of the rules that are about the system alone, and joins the rest.
    pub fn duplicate(&mut self, address: &Address) -> Result<Address, String> {
        let found = self.slot(address).zip(self.holder(address));
        let (slot, (holder, step)) = found.ok_or_else(|| self.not_found(address))?;
        let text = slot.excerpt(|_| None);
        let index = holder
            .children()
            .iter()
            .position(|each| each.address.last() == step);
        let next = index.map_or(usize::MAX, |index| index + 1);
        if !matches!(holder.kind, ValueKind::Map { .. }) {
            self.splice(holder.with_item(next, &text))?;
            return Ok(address.parent().join(address.index().unwrap_or(0) + 1));
        }
        let name = self.free_name(address.section(), address.last());
        let mut splices = holder.with_entry(next, &name, &text);
        let mut rules = Vec::new();
        for rule in self.section("rules") {
            let Some(systems) = rule.rule_systems() else {
                continue;
            };
            match &systems.children()[..] {
                [only] if only.names(address) => {
                    let root = self.iter().next().unwrap_or(rule.file);
                    rules.push(rule.excerpt(|part| match part.asset() {
                        Some(asset) => Some(root.path_to(&asset)),
                        None => (part.names(address) && !part.is_filter()).then(|| name.clone()),
                    }));
                }
                all if all.iter().any(|system| system.names(address)) => {
                    splices.extend(systems.with_item(usize::MAX, &format!("{name:?}")));
                }
                _ => {}
            }
        }
        self.splice(splices)?;
        for rule in rules {
            self.push(&Address::new(["rules"]), &rule)?;
        }
        Ok(address.parent().join(name))
    }

    /// Swaps two items of a list.
    pub fn swap(&mut self, items: [&Address; 2]) -> Result<(), String> {
        let [Some(a), Some(b)] = items.map(|item| self.slot(item)?.written()) else {
            return Err("there is nothing there to change places with".to_owned());
        };
        if !std::ptr::eq(a.tree, b.tree) {
            return Err("the next rule is in another file".to_owned());
        }
        let splices = [(a, b), (b, a)].map(|(own, other)| {
            Splice::new(
                own.node.span.range(),
                other.node.span.of(&other.tree.file.text),
            )
        });
        self.splice(a.located(splices))
    }

    fn check_all_parse(&self) -> Result<(), String> {
        match self.iter().find(|file| file.tree.is_none()) {
            Some(file) => Err(format!(
                "mend {} first: the uses in it cannot be found",
                file.path
            )),
            None => Ok(()),
        }
    }
}

impl<'d> Slot<'d> {
    /// The list of systems that a rule is about.
    pub fn rule_systems(&self) -> Option<Slot<'d>> {
        self.child("on")?.child("system")
    }
}

/// `name`, or else the first of `name_2`, `name_3` and so on that `is_free`.
pub(crate) fn first_free(name: &str, is_free: impl Fn(&str) -> bool) -> String {
    let stem = match name.rsplit_once('_') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => name,
    };
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    names.find(|name| is_free(name)).unwrap_or_default()
}
