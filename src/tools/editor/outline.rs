//! What sets off what, as the rows of a tree.

use std::collections::{BTreeMap, BTreeSet};

use eframe::egui::Color32;
use glam::Vec4;

use super::icons::Icon;
use super::inspector::color::shown;
use super::widgets::rounded;
use crate::defs::{Curve, ValueKind};
use crate::tools::document::{Address, Files, Origin, Slot};
use crate::tools::viewer::theme::{ACCENT, DIM};

/// Only a file that does not load can nest more deeply.
const DEEPEST: usize = 200;
/// A darker system would not be seen on the panel, so it is marked in grey.
const DARKEST: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Effect,
    Action,
    Sprite,
    Body,
    Sound,
    Rule,
    Scene,
    /// A prop or a play.
    Staging,
    /// A whole section of the file.
    Section,
}

impl Kind {
    pub fn of(slot: &Slot<'_>) -> Option<Self> {
        Some(match (slot.address.section(), slot.address.steps().len()) {
            ("scene", 1) => Self::Scene,
            (_, 1) => Self::Section,
            ("effects", 2) => Self::Effect,
            ("sprites", 2) => Self::Sprite,
            ("bodies", 2) => Self::Body,
            ("sounds", 2) => Self::Sound,
            ("rules", 2) => Self::Rule,
            _ if slot.is_a("Action") => Self::Action,
            _ if slot.is_a("Prop") || slot.is_a("Play") => Self::Staging,
            _ => return None,
        })
    }

    pub fn is_system(self) -> bool {
        matches!(self, Self::Sprite | Self::Body)
    }

    pub fn has_name(self) -> bool {
        matches!(self, Self::Effect | Self::Sprite | Self::Body | Self::Sound)
    }

    pub fn icon(self) -> Icon {
        match self {
            Self::Effect => Icon::Effect,
            Self::Action | Self::Staging => Icon::Action,
            Self::Sprite => Icon::Sprite,
            Self::Body => Icon::Body,
            Self::Sound => Icon::Sound,
            Self::Rule => Icon::Rule,
            Self::Scene => Icon::Scene,
            Self::Section => Icon::Formula,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub address: Address,
    pub kind: Kind,
    /// The index of the row that it is under.
    pub parent: Option<usize>,
    pub depth: usize,
    pub title: String,
    pub detail: String,
    pub color: Color32,
}

impl Row {
    pub fn new(slot: &Slot<'_>, kind: Kind) -> Self {
        let name = slot.address.last().to_owned();
        let (title, detail) = match kind {
            Kind::Action => (
                slot.variant()
                    .map_or("?", |variant| variant.name)
                    .to_owned(),
                summary(slot),
            ),
            Kind::Rule => {
                let trigger = slot.child("on").and_then(|on| on.variant());
                (
                    format!("On {}", trigger.map_or("?", |trigger| trigger.name)),
                    texts(slot.child("with"), "with "),
                )
            }
            Kind::Staging => (
                if slot.is_a("Play") { "Play" } else { "Prop" }.to_owned(),
                summary(slot),
            ),
            Kind::Scene => ("Scene".to_owned(), String::new()),
            _ => (name, String::new()),
        };
        let color = match kind {
            Kind::Effect => ACCENT,
            Kind::Sprite | Kind::Body => look(slot)
                .filter(|color| color.truncate().max_element() > DARKEST)
                .map_or(DIM, |color| {
                    shown(color.with_w(1.0)).lerp_to_gamma(Color32::WHITE, 0.25)
                }),
            Kind::Rule => Color32::from_rgb(170, 150, 255),
            Kind::Sound => Color32::from_rgb(110, 205, 170),
            _ => DIM,
        };
        Self {
            address: slot.address.clone(),
            kind,
            parent: None,
            depth: 0,
            title,
            detail,
            color,
        }
    }
}

/// The colour that best stands for a system: that of its most opaque key, nearest mid-life.
fn look(system: &Slot<'_>) -> Option<Vec4> {
    let curve: Curve<Vec4> = system.child("color")?.read()?;
    let weight = |&(life, color): &(f32, Vec4)| color.w * (1.2 - (life - 0.5).abs());
    let key = curve
        .keys
        .into_iter()
        .max_by(|a, b| weight(a).total_cmp(&weight(b)));
    key.map(|(_, color)| color)
}

/// The words of the formulas in a value, and the names in its maps. Any may be that of a variable.
pub(super) fn formula_words(value: &Slot<'_>) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    value.walk(&mut |slot| {
        let formula = slot.text().filter(|_| slot.role().is_none());
        let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
        words.extend(formula.unwrap_or_default().split(is_gap).map(str::to_owned));
        if matches!(slot.kind, ValueKind::Map { .. }) {
            words.extend(
                slot.children()
                    .iter()
                    .map(|entry| entry.address.last().to_owned()),
            );
        }
    });
    words
}

/// The texts in a list, after `lead` if there are any.
pub(super) fn texts(list: Option<Slot<'_>>, lead: &str) -> String {
    let texts: Vec<_> = list
        .iter()
        .flat_map(Slot::items)
        .filter_map(|item| item.text())
        .collect();
    if texts.is_empty() {
        String::new()
    } else {
        format!("{lead}{}", texts.join(", "))
    }
}

/// An action's first value, and how many and how often.
fn summary(action: &Slot<'_>) -> String {
    let number = |slot: &Slot<'_>| slot.read::<f64>().map(|number| rounded(number, 3));
    let first = action
        .fields()
        .first()
        .and_then(|field| action.child(field.name));
    let first = first.and_then(|first| first.text().map(str::to_owned).or_else(|| number(&first)));
    let field = |name| {
        action
            .child(name)
            .filter(|slot| slot.origin == Origin::Written)
    };
    let amounts = [
        ("count", "×", ""),
        ("rate", "", "/s"),
        ("per_meter", "", "/m"),
    ];
    let amounts =
        amounts.map(|(name, lead, unit)| Some(format!("{lead}{}{unit}", number(&field(name)?)?)));
    [first]
        .into_iter()
        .chain(amounts)
        .flatten()
        .collect::<Vec<_>>()
        .join("  ")
}

/// Makes the trees of one set of files.
pub(super) struct Outline<'d> {
    /// The rules about each system.
    rules: BTreeMap<&'d str, Vec<Slot<'d>>>,
    rows: Vec<Row>,
    opened: BTreeSet<Address>,
}

impl<'d> Outline<'d> {
    pub fn new(files: &'d Files) -> Self {
        let mut rules = BTreeMap::<_, Vec<_>>::new();
        for rule in files.section("rules") {
            let systems = rule.rule_systems().map_or(&[][..], |list| list.items());
            for system in systems.iter().filter_map(|system| system.text()) {
                rules.entry(system).or_default().push(rule.clone());
            }
        }
        Self {
            rules,
            rows: Vec::new(),
            opened: BTreeSet::new(),
        }
    }

    /// `root`, and all that it sets off. What comes up again is listed again, but not opened.
    pub fn branch(&mut self, root: &Slot<'d>) -> Vec<Row> {
        self.opened.clear();
        self.add(root, None);
        std::mem::take(&mut self.rows)
    }

    fn add(&mut self, slot: &Slot<'d>, parent: Option<usize>) {
        let Some(kind) = Kind::of(slot) else { return };
        let index = self.rows.len();
        let depth = parent.map_or(0, |parent| self.rows[parent].depth + 1);
        self.rows.push(Row {
            parent,
            depth,
            ..Row::new(slot, kind)
        });
        if depth == DEEPEST || !self.opened.insert(slot.address.clone()) {
            return;
        }
        self.add_parts(slot, index);
        if kind.is_system() {
            for rule in self
                .rules
                .get(slot.address.last())
                .cloned()
                .unwrap_or_default()
            {
                self.add(&rule, Some(index));
            }
        }
    }

    fn add_parts(&mut self, slot: &Slot<'d>, row: usize) {
        let is_field = !matches!(slot.kind, ValueKind::Map { .. });
        for part in slot.children() {
            // These two name what it follows from, not what follows from it.
            if part.origin == Origin::Default
                || (is_field && ["on", "like"].contains(&part.address.last()))
            {
                continue;
            }
            match part.referent().filter(|_| !part.is_filter()) {
                Some(definition) => self.add(&definition, Some(row)),
                None if Kind::of(&part).is_some() => self.add(&part, Some(row)),
                None => self.add_parts(&part, row),
            }
        }
    }
}

/// The row at `index`, and then each that it is under.
pub(super) fn lineage(rows: &[Row], index: usize) -> impl Iterator<Item = &Row> {
    std::iter::successors(rows.get(index), |row| rows.get(row.parent?))
}
