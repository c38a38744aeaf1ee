//! Lists and maps, whose items are added and removed.

use eframe::egui::{Popup, Response, Ui};

use super::Inspector;
use super::fields::absence;
use crate::defs::{Role, ValueKind};
use crate::tools::document::{Origin, Slot, schema};
use crate::tools::editor::commands::Command;
use crate::tools::editor::icons::Icon;
use crate::tools::editor::widgets::{dropdown, tool};
use crate::tools::editor::{menus, starters};
use crate::tools::viewer::theme::{ACCENT, DIM};

impl Inspector<'_> {
    pub(super) fn list(&mut self, ui: &mut Ui, list: &Slot<'_>, label: &str) {
        let items = list.children();
        let holds_rows = matches!(list.kind, ValueKind::List { of } if matches!(**of, ValueKind::Record { .. } | ValueKind::Choice { name: "Action" }));
        let default = list
            .field
            .and_then(|field| field.default.as_deref())
            .filter(|_| list.address.steps().len() != 2 || list.address.section() != "effects");
        for (index, item) in items.iter().enumerate() {
            self.value(
                ui,
                item,
                if index == 0 { label } else { "" },
                |inspector, tools| {
                    let can_go = items.len() > 1 || default.is_some() || holds_rows;
                    let remove = tools.add_enabled_ui(can_go, |ui| {
                        tool(ui, Icon::Cross, &format!("Remove {}", item.address), false)
                    });
                    if remove.inner.on_hover_text("Remove").clicked() {
                        let is_all = items.len() == 1
                            && default == Some("[]")
                            && list.origin == Origin::Written;
                        let base = list
                            .files
                            .slot(&list.address.parent())
                            .and_then(|holder| holder.base());
                        inspector.commands.push(Command::Unset(
                            if is_all && base.is_none() { list } else { item }
                                .address
                                .clone(),
                        ));
                    }
                    if index == 0 && !holds_rows {
                        let button = tool(
                            tools,
                            Icon::Plus,
                            &format!("Add to {}", list.address),
                            false,
                        );
                        inspector.add_item(&button.on_hover_text("Add another"), list);
                        // Removing every item does not bring such a default back.
                        if list.written().is_some() && default.is_some_and(|it| it != "[]") {
                            inspector.reset(tools, list);
                        }
                    }
                },
            );
        }
        if items.is_empty() || holds_rows {
            let (mut control, mut tools) =
                self.line(ui, list, if items.is_empty() { label } else { "" });
            if default.is_some() && items.is_empty() {
                self.reset(&mut tools, list);
            }
            Self::fit(&mut control, &tools);
            let (text, color) = if holds_rows {
                ("Add…", ACCENT)
            } else {
                (absence(list), DIM)
            };
            let button = dropdown(
                &mut control,
                text,
                color,
                &format!("Extend {}", list.address),
            );
            self.add_item(&button, list);
        }
        self.problems(ui, list);
    }

    /// What a click on a list's button to add does.
    fn add_item(&mut self, button: &Response, list: &Slot<'_>) {
        let (ValueKind::List { of }, Some(field)) = (list.kind, list.field) else {
            return;
        };
        let push = |value| Command::Push(list.address.clone(), value);
        match (&**of, field.role) {
            (ValueKind::Choice { name: "Action" }, _) => {
                _ = Popup::menu(button).show(|ui| menus::action_menu(ui, list, self.commands))
            }
            (ValueKind::Choice { .. }, _) => {
                Popup::menu(button).show(|ui| {
                    for variant in schema::variants(of) {
                        if ui
                            .button(variant.name)
                            .on_hover_text(variant.meaning.replace('`', ""))
                            .clicked()
                        {
                            self.commands.extend(
                                starters::variant(list.files, variant, &list.address, |_| None)
                                    .map(push),
                            );
                        }
                    }
                });
            }
            (_, Some(Role::Asset(kind))) => {
                self.asset_menu(button, &list.address.join(list.items().len()), None, kind)
            }
            (ValueKind::Text, _) => {
                let picked = super::names::menu(
                    button,
                    || starters::names(list.files, field),
                    super::names::is_free(field),
                    None,
                );
                self.commands
                    .extend(picked.flatten().map(|name| push(format!("{name:?}"))));
            }
            _ if button.clicked() => {
                let value = starters::value(list.files, field, of, &list.address);
                let is_row = matches!(**of, ValueKind::Record { .. });
                self.commands.extend(value.map(|value| {
                    if is_row {
                        Command::Add(list.address.clone(), value)
                    } else {
                        push(value)
                    }
                }));
            }
            _ => {}
        }
    }

    /// Values by name. Outside its own section, a name is that of a variable.
    pub(super) fn map(&mut self, ui: &mut Ui, map: &Slot<'_>, label: &str) {
        let (ValueKind::Map { of }, Some(field)) = (map.kind, map.field) else {
            return;
        };
        let is_section = map.address.steps().len() == 1;
        let entries = if is_section {
            map.files.section(map.address.last())
        } else {
            map.children()
        };
        let (mut control, mut tools) = self.line(ui, map, label);
        if !is_section {
            self.reset(&mut tools, map);
        }
        Self::fit(&mut control, &tools);
        let button = dropdown(
            &mut control,
            "Add…",
            if is_section { ACCENT } else { DIM },
            &format!("Extend {}", map.address),
        );
        let names = || {
            let declared = map
                .files
                .section(field.name)
                .into_iter()
                .map(|entry| entry.address.last().to_owned());
            let names = if is_section {
                vec![map.files.free_name(field.name, "amount")]
            } else {
                declared.collect()
            };
            names
                .into_iter()
                .filter(|name| map.child(name).is_none())
                .collect()
        };
        if let Some(name) = super::names::menu(&button, names, is_section, None).flatten()
            && !entries.iter().any(|entry| entry.address.last() == name)
        {
            let value = starters::value(map.files, field, of, &map.address);
            self.commands
                .extend(value.map(|value| Command::Set(map.address.join(name), value)));
        }
        self.depth += 1;
        for entry in &entries {
            self.value(ui, entry, entry.address.last(), |inspector, tools| {
                if tool(
                    tools,
                    Icon::Cross,
                    &format!("Remove {}", entry.address),
                    false,
                )
                .on_hover_text("Remove")
                .clicked()
                {
                    inspector
                        .commands
                        .push(Command::Unset(entry.address.clone()));
                }
            });
        }
        self.depth -= 1;
        self.problems(ui, map);
    }
}
