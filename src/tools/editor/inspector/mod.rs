//! The panel that shows what is selected. Every control in it follows from the schema.

mod assets;
pub(super) mod color;
mod fields;
mod keys;
mod lists;
mod names;
mod numbers;

use eframe::egui::{
    Align, FontId, Key, Layout, Popup, RichText, ScrollArea, Sense, TextEdit, Ui, vec2,
};

use super::app::Editor;
use super::assets::AssetCache;
use super::catalogue::Catalogue;
use super::commands::Command;
use super::findings::{Finding, why_unseen};
use super::icons::Icon;
use super::outline::{Kind, Row};
use super::widgets::{heading, icon_button, named, note, paragraph};
use super::{menus, starters};
use crate::defs::ValueKind;
use crate::tools::document::{Address, Document, Files, Origin, Slot};
use crate::tools::scene::staging;
use crate::tools::viewer::theme::{BRIGHT, DIM, WARNING};

/// With more fields than this, a box to search them is shown.
const FEW_FIELDS: usize = 14;

#[derive(Default)]
pub(super) struct InspectorState {
    search: String,
    /// What was selected, and the fields that were set then, in the file's order. They stay on top,
    /// and the rest stay below even once set, so that nothing moves under the pointer.
    order: Option<(Address, Vec<String>)>,
}

impl InspectorState {
    pub fn forget_order(&mut self) {
        self.order = None;
    }
}

/// What the controls of one frame share.
struct Inspector<'a> {
    document: &'a Document,
    catalogue: &'a Catalogue,
    assets: &'a mut AssetCache,
    findings: &'a [Finding],
    commands: &'a mut Vec<Command>,
    /// How many records the next field is inside.
    depth: usize,
}

impl Editor {
    pub fn inspect(&mut self, ui: &mut Ui, files: &Files) {
        let Some((slot, kind)) = files
            .slot(&self.selection)
            .and_then(|slot| Kind::of(&slot).map(|kind| (slot, kind)))
        else {
            return paragraph(ui, "Nothing is selected.", DIM);
        };
        self.title(ui, &slot, kind);
        let unseen = kind
            .is_system()
            .then(|| why_unseen(files, &self.preview, self.projector.as_ref(), &slot.address));
        if slot.fields().len() > FEW_FIELDS {
            let search = TextEdit::singleline(&mut self.inspector.search)
                .hint_text("Find a field")
                .desired_width(f32::INFINITY);
            named(ui.add(search), "Find a field");
        } else {
            self.inspector.search.clear();
        }
        // This comes and goes as values are dragged, so it is where it cannot move them.
        if let Some(reason) = unseen.flatten() {
            let frame = eframe::egui::Frame::new().inner_margin(vec2(0.0, 4.0));
            eframe::egui::Panel::bottom("unseen")
                .frame(frame)
                .resizable(false)
                .show(ui, |ui| {
                    note(ui, WARNING, |ui| {
                        paragraph(ui, &format!("It shows nothing. {reason}"), WARNING)
                    });
                });
        }
        let is_placed = self.selection == self.preview.root();
        let staged = staging(self.library.defs(), slot.address.last());
        let staged = staged.map(|(_, play)| play.effect.as_str());
        let mut inspector = Inspector {
            document: &self.document,
            catalogue: &self.catalogue,
            assets: &mut self.assets,
            findings: &self.findings,
            commands: &mut self.commands,
            depth: 0,
        };
        ScrollArea::vertical()
            .id_salt(&slot.address)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.set_width(ui.available_width() - 4.0);
                match kind {
                    Kind::Effect => inspector.effect(ui, &slot, is_placed, staged),
                    Kind::Section => inspector.declarations(ui, files),
                    _ => inspector.record(ui, &slot, &mut self.inspector),
                }
                ui.add_space(24.0);
            });
    }

    fn title(&mut self, ui: &mut Ui, slot: &Slot<'_>, kind: Kind) {
        let row = Row::new(slot, kind);
        let address = &slot.address;
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(16.0, 24.0), Sense::hover());
            kind.icon().paint(ui.painter(), rect.center(), row.color);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                self.title_buttons(ui, slot, kind);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    if kind.has_name() {
                        let name = name_box(ui, address);
                        self.commands
                            .extend(name.map(|name| Command::Rename(address.clone(), name)));
                    } else {
                        let title = if kind == Kind::Section {
                            "Variables and layers"
                        } else {
                            &row.title
                        };
                        ui.label(RichText::new(title).size(16.0).color(BRIGHT));
                    }
                });
            });
        });
        let meaning = slot
            .variant()
            .map(|variant| variant.meaning)
            .or(slot.meaning());
        let home =
            (slot.file.path != self.document.disk.name).then(|| format!("In {}.", slot.file.path));
        let about: Vec<_> = meaning.map(str::to_owned).into_iter().chain(home).collect();
        if !about.is_empty() {
            paragraph(ui, &about.join(" ").replace('`', ""), DIM);
        }
        ui.add_space(3.0);
    }

    fn title_buttons(&mut self, ui: &mut Ui, slot: &Slot<'_>, kind: Kind) {
        let address = &slot.address;
        if matches!(kind, Kind::Scene | Kind::Section) {
            return;
        }
        if icon_button(ui, Icon::Trash, "Delete", false).clicked() {
            self.commands.push(Command::Delete(address.clone()));
        }
        if icon_button(ui, Icon::Copy, "Duplicate", false).clicked() {
            self.commands.push(Command::Duplicate(address.clone()));
        }
        if kind.is_system() {
            Popup::menu(&icon_button(ui, Icon::Rule, "Add a rule", false))
                .show(|ui| menus::rule_menu(ui, slot, &mut self.commands));
        }
        let Some(index) = address.index().filter(|_| !kind.has_name()) else {
            return;
        };
        for (icon, name, other) in [
            (Icon::Down, "Move down", Some(index + 1)),
            (Icon::Up, "Move up", index.checked_sub(1)),
        ] {
            let other = other
                .map(|other| address.parent().join(other))
                .filter(|other| slot.files.slot(other).is_some());
            let button = ui
                .add_enabled_ui(other.is_some(), |ui| icon_button(ui, icon, name, false))
                .inner;
            self.commands.extend(
                other
                    .filter(|_| button.clicked())
                    .map(|other| Command::Swap(address.clone(), other)),
            );
        }
    }
}

/// A definition's name, to type over. It gives the new one when the user leaves the box.
fn name_box(ui: &mut Ui, address: &Address) -> Option<String> {
    let id = ui.scope_id().with(("name", address));
    let mut name = ui
        .data(|data| data.get_temp(id))
        .unwrap_or_else(|| address.last().to_owned());
    let edit = TextEdit::singleline(&mut name)
        .id(id)
        .font(FontId::proportional(16.0))
        .text_color(BRIGHT);
    let response = named(
        ui.add(edit.desired_width(ui.available_width() - 6.0)),
        "Name",
    )
    .on_hover_text("Renaming follows every use");
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, name));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    (!is_cancelled && name != address.last()).then(|| name.trim().to_owned())
}

impl Inspector<'_> {
    fn set(&mut self, slot: &Slot<'_>, value: String) {
        self.commands
            .push(Command::Set(slot.address.clone(), value));
    }

    /// The fields that are set, and then the others under the names of the types that declare them.
    fn record(&mut self, ui: &mut Ui, slot: &Slot<'_>, state: &mut InspectorState) {
        let mut fields = slot.children();
        if fields.is_empty() && slot.is_optional {
            return self.field(ui, slot);
        }
        state.order.take_if(|(address, _)| *address != slot.address);
        let (_, on_top) = state.order.get_or_insert_with(|| {
            let mut set: Vec<_> = fields
                .iter()
                .filter(|field| field.origin != Origin::Default)
                .collect();
            set.sort_by_key(|field| {
                field
                    .written()
                    .map_or(u32::MAX, |value| value.node.span.start)
            });
            (
                slot.address.clone(),
                set.iter()
                    .map(|field| field.address.last().to_owned())
                    .collect(),
            )
        });
        let search = state.search.trim().to_lowercase().replace(' ', "_");
        fields.retain(|field| {
            let is_named = |part: &Slot<'_>| part.address.last().contains(&search);
            !matches!(field.kind, ValueKind::Formulas)
                && (is_named(field) || field.children().iter().any(is_named))
        });
        let (mut set, mut unset): (Vec<_>, Vec<_>) = fields
            .into_iter()
            .partition(|field| on_top.iter().any(|name| name == field.address.last()));
        set.sort_by_key(|field| on_top.iter().position(|name| name == field.address.last()));
        for field in &set {
            self.field(ui, field);
        }
        // The type's own fields come first, and then each group that it shares with others.
        let group = |field: &Slot<'_>| field.field.map_or("", |field| field.declared_in);
        let mut groups = Vec::new();
        for name in slot.fields().iter().map(|field| field.declared_in) {
            groups.extend((!groups.contains(&name)).then_some(name));
        }
        unset.sort_by_key(|field| groups.iter().position(|&name| name == group(field)));
        for members in unset.chunk_by(|a, b| group(a) == group(b)) {
            let title = group(&members[0]);
            heading(
                ui,
                if groups.first() == Some(&title) {
                    "More"
                } else {
                    title
                },
            );
            members.iter().for_each(|field| self.field(ui, field));
        }
        self.problems(ui, slot);
    }

    /// `staged` is the effect whose play in the scene places this one.
    fn effect(&mut self, ui: &mut Ui, effect: &Slot<'_>, is_playing: bool, staged: Option<&str>) {
        heading(ui, "Actions");
        self.list(ui, effect, "");
        if !is_playing {
            return;
        }
        heading(ui, "On the stage");
        ui.horizontal(|ui| {
            let choices = [
                ("Fire upward", starters::upward()),
                ("Fire forward", starters::forward(effect.files)),
            ];
            for (name, fields) in choices {
                if ui.button(name).clicked() {
                    self.commands.push(Command::Place(fields));
                }
            }
        });
        ui.add_space(3.0);
        match starters::play_of(effect.files, effect.address.last()) {
            Some(play) => play
                .children()
                .iter()
                .skip(1)
                .for_each(|field| self.field(ui, field)),
            None => {
                let way = staged.map_or("upward from the origin".to_owned(), |other| {
                    format!("as {other:?} is, which runs it")
                });
                let text = format!("The scene does not play it, so it is fired {way}.");
                paragraph(ui, &(text + " Games ignore the scene."), DIM);
            }
        }
    }

    /// The sections that the tree does not show.
    fn declarations(&mut self, ui: &mut Ui, files: &Files) {
        let is_plain = |section: &Slot<'_>| match section.kind {
            ValueKind::List { of } | ValueKind::Map { of } => {
                matches!(**of, ValueKind::Text | ValueKind::Number)
            }
            _ => false,
        };
        let sections = files
            .slot(&Address::default())
            .map(|root| root.children())
            .unwrap_or_default();
        for section in sections.iter().filter(|section| is_plain(section)) {
            ui.add_space(6.0);
            self.field(ui, section);
            paragraph(
                ui,
                &section
                    .field
                    .map_or("", |field| field.meaning)
                    .replace('`', ""),
                DIM,
            );
        }
    }
}
