//! Names, picked from those that exist.

use eframe::egui::{Key, Response, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::Inspector;
use super::fields::{absence, ink};
use crate::defs::{FieldInfo, Role};
use crate::tools::document::Slot;
use crate::tools::editor::commands::Command;
use crate::tools::editor::icons::Icon;
use crate::tools::editor::starters;
use crate::tools::editor::widgets::{ROW_HEIGHT, dropdown, flyout, named, tool};
use crate::tools::viewer::theme::DIM;

/// Whether a field may take a name that nothing has yet.
pub(super) fn is_free(field: &FieldInfo) -> bool {
    matches!(
        field.role,
        Some(Role::Name | Role::Layer | Role::Host | Role::Filter | Role::Target | Role::Include)
    )
}

/// The list that a button opens. It gives a name that was picked or typed, or `Some(None)` if the
/// entry `none` was picked.
pub(super) fn menu(
    button: &Response,
    names: impl FnOnce() -> Vec<String>,
    is_free: bool,
    none: Option<&str>,
) -> Option<Option<String>> {
    let mut picked = None;
    flyout(button).show(|ui| {
        ui.set_width(button.rect.width().max(170.0));
        let id = button.id.with("typed");
        let mut typed: String = ui
            .data(|data| data.get_temp(id))
            .filter(|_| !button.clicked())
            .unwrap_or_default();
        let hint = if is_free {
            "Search, or type a new name"
        } else {
            "Search"
        };
        let edit = named(
            ui.add(
                TextEdit::singleline(&mut typed)
                    .hint_text(hint)
                    .char_limit(200),
            ),
            hint,
        );
        if button.clicked() {
            edit.request_focus();
        }
        let mut names = names();
        names.retain(|name| name.to_lowercase().contains(&typed.to_lowercase()));
        if is_free && !typed.trim().is_empty() && !names.contains(&typed) {
            names.insert(0, typed.trim().to_owned());
        }
        if edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            picked = names.first().cloned().map(Some);
        }
        ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
            if none.is_some_and(|none| ui.button(RichText::new(none).color(DIM)).clicked()) {
                picked = Some(None);
            }
            for name in names {
                if named(ui.button(&name), format!("Pick {name}")).clicked() {
                    picked = Some(Some(name));
                }
            }
        });
        ui.data_mut(|data| data.insert_temp(id, typed));
        if picked.is_some() {
            ui.close();
        }
    });
    picked
}

impl Inspector<'_> {
    pub(super) fn name(&mut self, ui: &mut Ui, slot: &Slot<'_>) {
        let Some(field) = slot.field else { return };
        let referent = slot.referent();
        let size = vec2(
            ui.available_width() - if referent.is_some() { 20.0 } else { 0.0 },
            ROW_HEIGHT,
        );
        let text = slot.text().unwrap_or(absence(slot));
        let color = if slot.text().is_some() {
            ink(slot)
        } else {
            DIM
        };
        let button = ui
            .allocate_ui(size, |ui| {
                dropdown(ui, text, color, &slot.address.to_string())
            })
            .inner;
        let names = || starters::names(slot.files, field);
        match menu(
            &button,
            names,
            is_free(field),
            slot.is_optional.then(|| absence(slot)),
        ) {
            Some(Some(name)) => self.set(slot, format!("{name:?}")),
            Some(None) => self.clear(slot),
            None => {}
        }
        if let Some(referent) = referent
            && tool(ui, Icon::Action, &format!("Follow {}", slot.address), false)
                .on_hover_text("Go to it")
                .clicked()
        {
            self.commands.push(Command::Select(referent.address, None));
        }
    }
}
