//! One line for each field: its name, its control and its tools.

use eframe::egui::{
    Button, Checkbox, Color32, Popup, Rect, Response, RichText, Sense, Ui, UiBuilder, vec2,
};

use super::{Inspector, color};
use crate::defs::{FieldInfo, Role, ValueKind};
use crate::syntax::grouped;
use crate::tools::document::{Origin, Slot, schema};
use crate::tools::editor::commands::Command;
use crate::tools::editor::icons::Icon;
use crate::tools::editor::outline::{Kind, Row};
use crate::tools::editor::widgets::{
    ROW_HEIGHT, as_button, dropdown, named, note, paint_text, paragraph, strip, tool,
};
use crate::tools::editor::{starters, tree};
use crate::tools::viewer::problems;
use crate::tools::viewer::theme::{ACCENT, BRIGHT, DIM, LINE, TEXT};

const LABEL_WIDTH: f32 = 104.0;
const INDENT: f32 = 10.0;
const TOOL_WIDTH: f32 = 17.0;
const INHERITED: Color32 = Color32::from_rgb(130, 175, 235);

/// The colour of a value, which says where it comes from.
pub(super) fn ink(slot: &Slot<'_>) -> Color32 {
    match slot.origin {
        Origin::Written => BRIGHT,
        Origin::Inherited => INHERITED,
        Origin::Default => DIM,
    }
}

fn help(ui: &mut Ui, slot: &Slot<'_>, field: &FieldInfo) {
    paragraph(ui, &field.meaning.replace('`', ""), BRIGHT);
    let unit = field
        .unit
        .map(|unit| format!(" {unit}"))
        .unwrap_or_default();
    let default = match (field.default_meaning, &field.default) {
        _ if slot.origin == Origin::Inherited => {
            "It is as in the definition that this one is like.".to_owned()
        }
        (Some(meaning), _) => format!("Default: {meaning}."),
        (_, Some(default)) => format!("Default: {default}."),
        (_, None) => "It must be set.".to_owned(),
    };
    let limits = field.limits.map(|limits| {
        format!(
            " From {} to {}{unit}.",
            grouped(limits.min),
            grouped(limits.max)
        )
    });
    paragraph(ui, &(default + &limits.unwrap_or_default()), DIM);
}

/// What a field with nothing in it means.
pub(super) fn absence<'a>(slot: &Slot<'a>) -> &'a str {
    let meaning = slot.field.and_then(|field| {
        field
            .default_meaning
            .filter(|_| matches!(field.default.as_deref(), Some("None" | "[]")))
    });
    meaning.unwrap_or("none")
}

impl Inspector<'_> {
    pub(super) fn field(&mut self, ui: &mut Ui, slot: &Slot<'_>) {
        let label = slot.address.last().replace('_', " ");
        match slot.kind {
            ValueKind::Formulas => {}
            ValueKind::List { .. } => self.list(ui, slot, &label),
            ValueKind::Map { .. } => self.map(ui, slot, &label),
            _ => self.value(ui, slot, &label, |inspector, tools| {
                inspector.reset(tools, slot)
            }),
        }
    }

    /// Takes a line, labels it, and gives the places for its control and its tools. Their ids follow
    /// from the address, so a drag or a caret survives lines that come and go above.
    fn line(&mut self, ui: &mut Ui, slot: &Slot<'_>, label: &str) -> (Ui, Ui) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let mut line = ui.new_child(
            UiBuilder::new()
                .scope_id(ui.scope_id().with(&slot.address))
                .max_rect(rect),
        );
        let indent = INDENT * self.depth as f32;
        for level in 0..self.depth {
            ui.painter().vline(
                rect.left() + 2.0 + INDENT * level as f32,
                rect.y_range().expand(1.0),
                (1.0, LINE),
            );
        }
        let width = if label.is_empty()
            && slot.address.section() == "effects"
            && slot.address.steps().len() < 4
        {
            0.0
        } else {
            LABEL_WIDTH
        };
        let name = rect
            .with_min_x(rect.left() + indent)
            .with_max_x(rect.left() + width - 3.0);
        let unit = slot
            .field
            .and_then(|field| field.unit)
            .filter(|_| matches!(slot.kind, ValueKind::Vector));
        let color = if slot.origin == Origin::Written {
            TEXT
        } else {
            ink(slot)
        };
        let unit = unit.map(|unit| format!("({unit})")).unwrap_or_default();
        paint_text(ui.painter(), name, &[(label, color), (&unit, DIM)]);
        if let Some(field) = slot.field.filter(|_| !label.is_empty()) {
            line.interact(name, line.scope_id().with("label"), Sense::hover())
                .on_hover_ui(|ui| help(ui, slot, field));
        }
        let rest = rect.with_min_x(rect.left() + width);
        (strip(&mut line, rest, false), strip(&mut line, rest, true))
    }

    /// Narrows a control's place to what its tools leave.
    fn fit(control: &mut Ui, tools: &Ui) {
        let rect = control.max_rect();
        control.set_max_width(
            (rect.width() - tools.min_rect().width().max(TOOL_WIDTH) - 2.0).max(20.0),
        );
    }

    fn reset(&mut self, tools: &mut Ui, slot: &Slot<'_>) {
        let can_reset = slot.origin == Origin::Written
            && slot.field.is_some_and(|field| field.default.is_some());
        if !can_reset {
            tools.allocate_exact_size(vec2(TOOL_WIDTH, 1.0), Sense::hover());
        } else if tool(tools, Icon::Undo, &format!("Reset {}", slot.address), false)
            .on_hover_text("Back to the default")
            .clicked()
        {
            self.commands.push(Command::Unset(slot.address.clone()));
        }
    }

    /// A line with one value, and below it whatever the value opens into.
    fn value(
        &mut self,
        ui: &mut Ui,
        slot: &Slot<'_>,
        label: &str,
        first_tools: impl FnOnce(&mut Self, &mut Ui),
    ) {
        let (mut control, mut tools) = self.line(ui, slot, label);
        first_tools(self, &mut tools);
        self.number_tools(&mut tools, slot);
        Self::fit(&mut control, &tools);
        let is_link = Kind::of(slot).is_some_and(|kind| kind != Kind::Scene);
        if slot.is_optional && !matches!(slot.kind, ValueKind::Text) {
            self.presence(&mut control, slot);
        }
        match slot.kind {
            _ if is_link => self.link(&mut control, slot),
            ValueKind::Text => match slot.role() {
                Some(Role::Asset(kind)) => self.asset(ui, &mut control, slot, kind),
                _ => self.name(&mut control, slot),
            },
            _ if slot.is_optional && slot.some().is_none() => {
                _ = control.label(RichText::new(absence(slot)).color(DIM))
            }
            ValueKind::Formula => self.formula(&mut control, slot),
            _ if slot.text().is_some() && slot.field.is_some_and(|field| field.formula) => {
                self.formula(&mut control, slot)
            }
            ValueKind::Bool => {
                let mut is_on = slot.read().unwrap_or(false);
                if named(
                    control.add(Checkbox::without_text(&mut is_on)),
                    &slot.address,
                )
                .changed()
                {
                    self.set(slot, is_on.to_string());
                }
            }
            ValueKind::Color => match slot.read() {
                Some(old) => {
                    if let Some(new) =
                        color::line(&mut control, old, &slot.address.to_string(), 0.0)
                    {
                        self.set(slot, color::spell(new, slot.text().is_some()));
                    }
                }
                None => self.mend(&mut control, slot),
            },
            ValueKind::Curve { of } => {
                self.curve(ui, &mut control, slot, matches!(**of, ValueKind::Color))
            }
            ValueKind::Choice { .. } => self.choice(&mut control, slot),
            ValueKind::Record { .. } => {}
            _ => self.numbers(&mut control, slot),
        }
        if !is_link {
            self.problems(ui, slot);
            self.depth += 1;
            slot.children().iter().for_each(|part| self.field(ui, part));
            self.depth -= 1;
        }
    }

    /// The problems that are about just this value.
    pub(super) fn problems(&self, ui: &mut Ui, slot: &Slot<'_>) {
        let here = self
            .findings
            .iter()
            .filter(|finding| finding.address.as_ref() == Some(&slot.address));
        for problem in here.map(|finding| &finding.problem) {
            note(ui, problems::color_of(problem), |ui| {
                paragraph(ui, problem.message(), problems::color_of(problem));
                if slot.text().is_some() && slot.role().is_none() {
                    problems::excerpt(ui, problem, 20);
                }
                problem
                    .help()
                    .iter()
                    .for_each(|help| paragraph(ui, help, TEXT));
            });
        }
    }

    /// The box that turns an optional field on and off.
    fn presence(&mut self, ui: &mut Ui, slot: &Slot<'_>) {
        let Some(field) = slot.field else { return };
        let mut is_on = slot.some().is_some();
        if !named(
            ui.add(Checkbox::without_text(&mut is_on)),
            format!("Use {}", slot.address),
        )
        .changed()
        {
            return;
        }
        match starters::value(slot.files, field, slot.kind, &slot.address) {
            Some(value) if is_on => self.set(slot, value),
            _ => self.clear(slot),
        }
    }

    /// Makes an optional field `None`, without writing that where it is the default anyway.
    pub(super) fn clear(&mut self, slot: &Slot<'_>) {
        let base = slot
            .files
            .slot(&slot.address.parent())
            .and_then(|holder| holder.base());
        match slot.field.and_then(|field| field.default.as_deref()) {
            Some("None") if base.is_none() => {
                self.commands.push(Command::Unset(slot.address.clone()))
            }
            _ => self.set(slot, "None".to_owned()),
        }
    }

    /// Stands in for the control of a value that cannot be read.
    pub(super) fn mend(&mut self, ui: &mut Ui, slot: &Slot<'_>) {
        let value = slot
            .field
            .and_then(|field| starters::value(slot.files, field, slot.kind, &slot.address));
        if let Some(value) = value.filter(|_| {
            ui.button("Replace")
                .on_hover_text("It cannot be read as it is")
                .clicked()
        }) {
            self.set(slot, value);
        }
    }

    /// A way to something that has a row of its own in the tree.
    fn link(&mut self, ui: &mut Ui, slot: &Slot<'_>) {
        let Some(row) = Kind::of(slot).map(|kind| Row::new(slot, kind)) else {
            return;
        };
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT - 1.0), Sense::click());
        ui.painter()
            .rect_filled(rect, 3, ui.style().interact(&response).weak_bg_fill);
        let inside: Rect = rect.shrink2(vec2(7.0, 0.0));
        paint_text(
            ui.painter(),
            inside,
            &[(&row.title, BRIGHT), (&row.detail, TEXT)],
        );
        if as_button(response, format!("Open {}", slot.address)).clicked() {
            self.commands
                .push(Command::Select(slot.address.clone(), None));
        }
    }

    fn choice(&mut self, ui: &mut Ui, slot: &Slot<'_>) {
        let current = slot.variant().map(|variant| variant.name);
        let button = dropdown(
            ui,
            current.unwrap_or("?"),
            ink(slot),
            &slot.address.to_string(),
        );
        Popup::menu(&button).width(button.rect.width()).show(|ui| {
            for variant in schema::variants(slot.kind) {
                let entry = ui.add(Button::selectable(
                    current == Some(variant.name),
                    variant.name,
                ));
                if entry
                    .on_hover_text(variant.meaning.replace('`', ""))
                    .clicked()
                    && current != Some(variant.name)
                {
                    // A field that must name an asset starts empty, and is then picked.
                    self.set(
                        slot,
                        starters::switched(slot, variant)
                            .unwrap_or_else(|| format!("{}()", variant.name)),
                    );
                }
            }
        });
    }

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
                _ = Popup::menu(button).show(|ui| tree::action_menu(ui, list, self.commands))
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
    fn map(&mut self, ui: &mut Ui, map: &Slot<'_>, label: &str) {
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
