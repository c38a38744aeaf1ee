//! One line for each field: its name, its control and its tools.

use eframe::egui::{Button, Checkbox, Color32, Popup, Rect, RichText, Sense, Ui, UiBuilder, vec2};

use super::{Inspector, color};
use crate::defs::{FieldInfo, Role, ValueKind};
use crate::syntax::grouped;
use crate::tools::document::{Origin, Slot, schema};
use crate::tools::editor::commands::Command;
use crate::tools::editor::icons::Icon;
use crate::tools::editor::outline::{Kind, Row};
use crate::tools::editor::starters;
use crate::tools::editor::widgets::{
    ROW_HEIGHT, as_button, dropdown, named, note, paint_text, paragraph, strip, tool,
};
use crate::tools::viewer::problems;
use crate::tools::viewer::theme::{BRIGHT, DIM, LINE, TEXT};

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
    pub(super) fn line(&mut self, ui: &mut Ui, slot: &Slot<'_>, label: &str) -> (Ui, Ui) {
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
    pub(super) fn fit(control: &mut Ui, tools: &Ui) {
        let rect = control.max_rect();
        control.set_max_width(
            (rect.width() - tools.min_rect().width().max(TOOL_WIDTH) - 2.0).max(20.0),
        );
    }

    pub(super) fn reset(&mut self, tools: &mut Ui, slot: &Slot<'_>) {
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
    pub(super) fn value(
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
            ValueKind::Formula => self.formula(ui, &mut control, slot),
            _ if slot.text().is_some() && slot.field.is_some_and(|field| field.formula) => {
                self.formula(ui, &mut control, slot)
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
}
