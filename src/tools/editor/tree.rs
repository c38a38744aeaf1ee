//! The panel on the left: the tree of effects.

use std::collections::BTreeSet;

use eframe::egui::{
    Align, Layout, Panel, Popup, Rect, ScrollArea, Sense, TextEdit, Ui, pos2, vec2,
};

use super::app::Editor;
use super::commands::Command;
use super::findings::why_unseen;
use super::icons::Icon;
use super::menus::{action_list, action_menu, rule_menu};
use super::outline::{Kind, Outline, Row, lineage, texts};
use super::widgets::{ROW_HEIGHT, as_button, named, paint_text, paragraph, strip, tool};
use crate::tools::document::{Address, Files, Slot};
use crate::tools::viewer::problems::color_of;
use crate::tools::viewer::theme::{BRIGHT, CONTROL, DIM, LINE, SELECTED, TEXT, WARNING, panel};

const INDENT: f32 = 11.0;
/// The sections that are listed whole, below the effects.
const SECTIONS: [(&str, &str); 4] = [
    ("sprites", "All sprites"),
    ("bodies", "All bodies"),
    ("sounds", "All sounds"),
    ("rules", "All rules"),
];

#[derive(Default)]
pub(super) struct Tree {
    search: String,
    /// Made again when the text, the search or the effect changes.
    rows: Option<Vec<Row>>,
    /// The rows that are not as they start: lists that are open, and others that are closed.
    toggled: BTreeSet<Address>,
    /// A row to bring into sight.
    revealed: Option<Address>,
}

impl Tree {
    pub fn invalidate(&mut self) {
        self.rows = None;
    }

    pub fn reveal(&mut self, address: &Address) {
        self.revealed = Some(address.clone());
    }

    fn is_open(&self, row: &Row) -> bool {
        !self.search.is_empty()
            || (row.kind == Kind::Section) == self.toggled.contains(&row.address)
    }

    fn list(&self, files: &Files, playing: &[Row]) -> Vec<Row> {
        let mut outline = Outline::new(files);
        let mut rows = Vec::new();
        let search = self.search.to_lowercase();
        let mut append = |branch: Vec<Row>| {
            let mut is_kept = vec![false; branch.len()];
            for (index, row) in branch.iter().enumerate().rev() {
                is_kept[index] |= format!("{} {}", row.title, row.detail)
                    .to_lowercase()
                    .contains(&search);
                if let Some(parent) = row.parent {
                    is_kept[parent] |= is_kept[index];
                }
            }
            let mut places = Vec::new();
            for (row, is_kept) in branch.into_iter().zip(is_kept) {
                places.push(rows.len());
                rows.extend(is_kept.then(|| Row {
                    parent: row.parent.map(|parent| places[parent]),
                    ..row
                }));
            }
        };
        for root in files
            .section("effects")
            .into_iter()
            .chain(files.slot(&Address::new(["scene"])))
        {
            append(match (playing.first(), Kind::of(&root)) {
                (Some(first), _) if first.address == root.address => playing.to_vec(),
                (_, Some(Kind::Effect)) if !search.is_empty() => outline.branch(&root),
                (_, kind) => Vec::from_iter(kind.map(|kind| Row::new(&root, kind))),
            });
        }
        let heading = |section, title: &str| {
            let row = files
                .slot(&Address::new([section]))
                .map(|slot| Row::new(&slot, Kind::Section));
            Vec::from_iter(row.map(|row| Row {
                title: title.to_owned(),
                ..row
            }))
        };
        append(heading("vars", "Variables and layers"));
        for (section, title) in SECTIONS {
            let mut branch = heading(section, title);
            for slot in files.section(section) {
                let row = Kind::of(&slot).map(|kind| Row {
                    parent: Some(0),
                    depth: 1,
                    ..Row::new(&slot, kind)
                });
                let detail = |row: Row| Row {
                    detail: format!("{} {}", texts(slot.rule_systems(), ""), row.detail),
                    ..row
                };
                branch.extend(row.map(detail).filter(|_| !branch.is_empty()));
            }
            if let [heading, members @ ..] = &mut branch[..]
                && !members.is_empty()
            {
                heading.detail = members.len().to_string();
                append(branch);
            }
        }
        rows
    }
}

impl Editor {
    pub fn tree_panel(&mut self, ui: &mut Ui, files: &Files) {
        if self.preview.solo.is_some() {
            Panel::bottom("play")
                .frame(panel([0, 4]))
                .resizable(false)
                .show(ui, |ui| self.play_sliders(ui));
        }
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("New effect").clicked() {
                    self.commands.push(Command::Browse("effects", None));
                }
                let search = TextEdit::singleline(&mut self.tree.search)
                    .hint_text("Search")
                    .desired_width(f32::INFINITY);
                if named(ui.add(search), "Search the tree").changed() {
                    self.tree.invalidate();
                }
            });
        });
        ui.add_space(4.0);
        let rows = self
            .tree
            .rows
            .take()
            .unwrap_or_else(|| self.tree.list(files, &self.preview.branch));
        let revealed = self.tree.revealed.take();
        let revealed = rows
            .iter()
            .position(|row| Some(&row.address) == revealed.as_ref());
        for holder in revealed
            .iter()
            .flat_map(|&index| lineage(&rows, index).skip(1))
        {
            if !self.tree.is_open(holder) && !self.tree.toggled.remove(&holder.address) {
                self.tree.toggled.insert(holder.address.clone());
            }
        }
        ScrollArea::vertical()
            .id_salt("rows")
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for index in 0..rows.len() {
                    if lineage(&rows, index)
                        .skip(1)
                        .all(|holder| self.tree.is_open(holder))
                    {
                        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
                        if revealed == Some(index) {
                            ui.scroll_to_rect(rect, None);
                        }
                        if ui.is_rect_visible(rect) {
                            self.row(ui, files, &rows, index, rect);
                        }
                    }
                }
                if rows.is_empty() {
                    paragraph(
                        ui,
                        if self.tree.search.is_empty() {
                            "The file cannot be read."
                        } else {
                            "Nothing matches."
                        },
                        DIM,
                    );
                }
            });
        self.tree.rows = Some(rows);
    }

    fn row(&mut self, ui: &mut Ui, files: &Files, rows: &[Row], index: usize, rect: Rect) {
        let row = &rows[index];
        let root = lineage(rows, index)
            .last()
            .filter(|root| root.kind != Kind::Section);
        let root = root.map(|root| root.address.clone());
        let is_playing = root == Some(self.preview.root());
        let is_list = row.kind == Kind::Section && row.address.section() != "vars";
        let is_selected = row.address == self.selection && (is_playing || root.is_none());
        let id = ui.scope_id().with((index, &row.address));
        let name = format!("{} {}", row.title, row.detail);
        let response = as_button(ui.interact(rect, id, Sense::click()), name.trim());
        let is_hovered = ui.rect_contains_pointer(rect);
        if is_selected || is_hovered {
            ui.painter().rect_filled(
                rect,
                3,
                if is_selected {
                    SELECTED.gamma_multiply(0.6)
                } else {
                    CONTROL.gamma_multiply(0.6)
                },
            );
        }
        let left = rect.left() + 8.0 + INDENT * row.depth as f32;
        for level in 0..row.depth {
            ui.painter().vline(
                rect.left() + 8.0 + INDENT * level as f32,
                rect.y_range(),
                (1.0, LINE),
            );
        }
        let mut toggles = is_list && response.clicked();
        if rows
            .get(index + 1)
            .is_some_and(|next| next.parent == Some(index))
        {
            let arrow = Rect::from_center_size(pos2(left, rect.center().y), vec2(16.0, ROW_HEIGHT));
            (if self.tree.is_open(row) {
                Icon::Open
            } else {
                Icon::Closed
            })
            .paint(ui.painter(), arrow.center(), DIM);
            toggles |= as_button(
                ui.interact(arrow, id.with("fold"), Sense::click()),
                format!("Fold {}", row.address),
            )
            .clicked();
        }
        if toggles && !self.tree.toggled.remove(&row.address) {
            self.tree.toggled.insert(row.address.clone());
        }
        if response.clicked() && !is_list {
            self.commands
                .push(Command::Select(row.address.clone(), root));
        }

        let mut tools = strip(ui, rect.shrink2(vec2(2.0, 0.0)), true);
        // The menus belong to the row, so that they stay open when the pointer leaves it.
        let has_menu = Popup::is_id_open(ui.ctx(), id.with("add"));
        if let Some(slot) = (is_hovered || is_selected || has_menu)
            .then(|| files.slot(&row.address))
            .flatten()
        {
            self.add_button(&mut tools, &slot, row.kind, id.with("add"));
        }
        if is_playing && row.depth > 0 && row.kind != Kind::Staging {
            self.mute_and_solo(&mut tools, &row.address, is_hovered || is_selected);
        }
        self.flag(&mut tools, files, row, is_playing);
        if !matches!(row.kind, Kind::Section | Kind::Scene) {
            response.context_menu(|ui| {
                for (name, command) in [
                    ("Duplicate", Command::Duplicate as fn(_) -> _),
                    ("Delete", Command::Delete),
                ] {
                    if ui.button(name).clicked() {
                        self.commands.push(command(row.address.clone()));
                    }
                }
            });
        }

        let is_off = is_playing
            && (lineage(rows, index).any(|row| self.preview.muted.contains(&row.address))
                || (row.kind.is_system()
                    && self
                        .preview
                        .hidden
                        .iter()
                        .any(|name| name == row.address.last())));
        let mut painter = ui.painter().clone();
        painter.multiply_opacity(if is_off { 0.4 } else { 1.0 });
        if !is_list {
            row.kind
                .icon()
                .paint(&painter, pos2(left + 14.0, rect.center().y), row.color);
        }
        let text = rect
            .with_min_x(left + if is_list { 9.0 } else { 25.0 })
            .with_max_x(tools.min_rect().left() - 2.0);
        let color = match row.kind {
            Kind::Section => DIM,
            kind if kind.has_name() || is_selected => BRIGHT,
            _ => TEXT,
        };
        paint_text(
            &painter,
            text,
            &[
                (&row.title, color),
                (&row.detail, if is_selected { TEXT } else { DIM }),
            ],
        );
    }

    fn add_button(&mut self, ui: &mut Ui, slot: &Slot<'_>, kind: Kind, id: eframe::egui::Id) {
        let list = action_list(slot).filter(|_| kind != Kind::Section);
        if list.is_none() && !kind.is_system() {
            return;
        }
        let button = tool(ui, Icon::Plus, &format!("Add to {}", slot.address), false);
        let button = button.on_hover_text(if list.is_some() {
            "Add an action"
        } else {
            "Add a rule"
        });
        Popup::menu(&button).id(id).show(|ui| match &list {
            Some(list) => action_menu(ui, list, &mut self.commands),
            None => rule_menu(ui, slot, &mut self.commands),
        });
    }

    fn mute_and_solo(&mut self, ui: &mut Ui, address: &Address, is_near: bool) {
        let preview = &mut self.preview;
        let is_muted = preview.muted.contains(address);
        let is_soloed = preview.soloed.as_ref() == Some(address);
        let eye = if is_muted { Icon::Hidden } else { Icon::Eye };
        if (is_near || is_muted)
            && tool(ui, eye, &format!("Mute {address}"), is_muted)
                .on_hover_text("Mute")
                .clicked()
        {
            if !preview.muted.remove(address) {
                preview.muted.insert(address.clone());
            }
            self.needs_run = true;
        }
        if (is_near || is_soloed)
            && tool(ui, Icon::Solo, &format!("Solo {address}"), is_soloed)
                .on_hover_text("Solo")
                .clicked()
        {
            preview.soloed = (!is_soloed).then(|| address.clone());
            self.needs_run = true;
        }
    }

    /// Marks a row that has a problem, or a system that shows nothing.
    fn flag(&self, ui: &mut Ui, files: &Files, row: &Row, is_playing: bool) {
        let is_about =
            |address: &Address| address.starts_with(&row.address) && row.kind != Kind::Section;
        let finding = self
            .findings
            .iter()
            .find(|finding| finding.address.as_ref().is_some_and(is_about));
        let problem = finding.map(|finding| {
            (
                finding.problem.message().to_owned(),
                color_of(&finding.problem),
            )
        });
        let unseen = || {
            let reason = (is_playing && row.kind.is_system())
                .then(|| why_unseen(files, &self.preview, self.projector.as_ref(), &row.address));
            Some((reason??, WARNING))
        };
        if let Some((reason, color)) = problem.or_else(unseen) {
            let (rect, response) = ui.allocate_exact_size(vec2(17.0, ROW_HEIGHT), Sense::hover());
            Icon::Warning.paint(ui.painter(), rect.center(), color);
            response.on_hover_text(reason);
        }
    }
}
