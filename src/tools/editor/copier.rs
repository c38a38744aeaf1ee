//! Copies a bundled definition, with all that it sets off, into the user's root file.

use std::collections::{BTreeMap, BTreeSet};

use super::catalogue::Catalogue;
use super::outline::{Outline, formula_words};
use super::starters;
use crate::assets::AssetSource;
use crate::defs::{LIKE, Role};
use crate::tools::document::{Address, Files, Origin, Slot, first_free, sections_of};

/// A copy that is written anew starts another line rather than pass this many bytes.
const LONGEST_LINE: usize = 100;

pub(super) struct Copier<'a> {
    catalogue: &'a Catalogue,
    disk: &'a dyn AssetSource,
    files: &'a mut Files,
    /// Each bundled definition's copy.
    names: BTreeMap<Address, Address>,
    /// What the copied filters match, apart from copied bodies.
    layers: BTreeSet<String>,
    /// The words in the copied formulas, some of which are variables.
    words: BTreeSet<String>,
    stand_in: Option<String>,
}

impl<'a> Copier<'a> {
    pub fn new(catalogue: &'a Catalogue, disk: &'a dyn AssetSource, files: &'a mut Files) -> Self {
        Self {
            catalogue,
            disk,
            stand_in: starters::stand_in(files),
            files,
            names: BTreeMap::new(),
            layers: BTreeSet::new(),
            words: BTreeSet::new(),
        }
    }

    /// Gives the copy's address. For a system, it also gives a `Spawn` as the bundled file has one.
    pub fn copy(
        mut self,
        bundle: &Files,
        root: &Address,
    ) -> Result<(Address, Option<String>), String> {
        let (definitions, rules) = needs(bundle, root);
        for Slot { address, .. } in &definitions {
            let is_free = |name: &str| {
                let copy = address.parent().join(name);
                !self.files.is_taken(address.section(), name)
                    && !self.names.values().any(|taken| *taken == copy)
            };
            let copy = address.parent().join(first_free(address.last(), is_free));
            self.names.insert(address.clone(), copy);
        }
        for definition in &definitions {
            let text = match definition.base() {
                Some(_) => self.text_standing_alone(definition),
                None => self.text_of(definition),
            };
            self.files
                .put_value(&self.names[&definition.address], &text)?;
        }
        for rule in &rules {
            self.copy_rule(rule)?;
        }
        let mut spawn = None;
        let holders = ["effects", "rules"]
            .into_iter()
            .flat_map(|section| bundle.section(section));
        for holder in holders.filter(|_| sections_of(Role::System).contains(&root.section())) {
            holder.walk(&mut |slot| {
                let system = || slot.child("system")?.text();
                if spawn.is_none() && slot.is_a("Action") && system() == Some(root.last()) {
                    spawn = Some(self.text_of(slot));
                }
            });
        }
        self.declare(bundle)?;
        Ok((self.names[root].clone(), spawn))
    }

    /// The copy is about only those of its systems that have been copied.
    fn copy_rule(&mut self, rule: &Slot<'_>) -> Result<(), String> {
        let text = self.text_of(rule);
        let copy = self.files.push(&Address::new(["rules"]), &text)?;
        let systems = rule
            .rule_systems()
            .map_or(Vec::new(), |list| list.children());
        for system in systems.iter().rev() {
            if (system.referent()).is_none_or(|system| !self.names.contains_key(&system.address)) {
                let item = copy.join("on").join("system").join(system.address.last());
                self.files.remove(&item)?;
            }
        }
        Ok(())
    }

    /// A definition with what it takes by `like` written out, so that its bases need not come too.
    fn text_standing_alone(&mut self, definition: &Slot<'_>) -> String {
        let mut fields = definition.children();
        fields.retain(|field| field.origin != Origin::Default && field.address.last() != LIKE);
        fields.sort_by_key(|field| field.written().map_or(u32::MAX, |it| it.node.span.start));
        let mut lines = Vec::<String>::new();
        for field in &fields {
            let text = format!(" {}: {},", field.address.last(), self.text_of(field));
            match lines.last_mut() {
                Some(line) if line.len() + text.len() <= LONGEST_LINE => *line += &text,
                _ => lines.push(format!("\n   {text}")),
            }
        }
        format!("({}\n)", lines.concat())
    }

    /// The text of a bundled value, naming the copies and the user's copies of its assets.
    fn text_of(&mut self, part: &Slot<'_>) -> String {
        self.words.append(&mut formula_words(part));
        part.excerpt(|slot| {
            if let Some(asset) = slot.asset() {
                return Some(self.catalogue.adopt(self.files, self.disk, &asset));
            }
            let role = slot.role()?;
            let text = slot.text()?;
            let copy = |section: &&str| self.names.get(&Address::new([section, text]));
            match sections_of(role).iter().find_map(copy) {
                Some(copy) => Some(copy.last().to_owned()),
                None if role == Role::Target && self.stand_in.is_some() => self.stand_in.clone(),
                None => {
                    self.layers
                        .extend(slot.is_filter().then(|| text.to_owned()));
                    None
                }
            }
        })
    }

    /// Declares the variables and the layers that the copies use, and `files` lacks.
    fn declare(&mut self, bundle: &Files) -> Result<(), String> {
        let files = &mut *self.files;
        for variable in bundle.section("vars") {
            if self.words.contains(variable.address.last())
                && files.slot(&variable.address).is_none()
            {
                files.put_value(&variable.address, &variable.excerpt(|_| None))?;
            }
        }
        let mut known = BTreeSet::from(["ally", "enemy"].map(str::to_owned));
        files.walk(&mut |slot| {
            let gives_name = matches!(slot.role(), Some(Role::Layer | Role::Host | Role::Name));
            known.extend(slot.text().filter(|_| gives_name).map(str::to_owned));
        });
        for layer in self.layers.difference(&known) {
            if !files.is_taken("bodies", layer) {
                files.push(&Address::new(["host"]), &format!("{layer:?}"))?;
            }
        }
        Ok(())
    }
}

/// The definition at `root` with those that it sets off, and their rules in the order in which they run.
fn needs<'d>(bundle: &'d Files, root: &Address) -> (Vec<Slot<'d>>, Vec<Slot<'d>>) {
    let branch = bundle
        .slot(root)
        .map(|root| Outline::new(bundle).branch(&root));
    let mut seen = BTreeSet::new();
    let addresses = branch.iter().flatten().map(|row| &row.address);
    let whole = addresses.filter(|&address| address.steps().len() == 2 && seen.insert(address));
    let (mut rules, definitions): (Vec<_>, _) = whole
        .filter_map(|address| bundle.slot(address))
        .partition(|slot| slot.address.section() == "rules");
    rules.sort_by_key(|rule| rule.address.index());
    (definitions, rules)
}
