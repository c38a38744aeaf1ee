//! Numbers, ranges, vectors and formulas.

use eframe::egui::{Color32, DragValue, FontId, Key, Popup, TextEdit, Ui, vec2};

use super::Inspector;
use super::fields::ink;
use crate::defs::{BuiltIn, FieldInfo, ValueKind};
use crate::syntax::{Node, NodeKind};
use crate::tools::document::Slot;
use crate::tools::editor::commands::Command;
use crate::tools::editor::icons::Icon;
use crate::tools::editor::widgets::{ROW_HEIGHT, dropdown, named, rounded, tool};
use crate::tools::viewer::theme::DIM;

/// A drag of one point changes a number by this share of itself, if that is more than its least.
const SPEED: f64 = 0.012;
const FORMULA_FONT: FontId = FontId::monospace(11.5);
/// In characters: room for a formula with as many terms as the library takes.
const LONGEST_FORMULA: usize = 4_000;

/// How one number is shown and dragged.
#[derive(Clone, Copy)]
pub(super) struct Dial<'a> {
    pub limits: [f64; 2],
    pub unit: &'a str,
    pub is_whole: bool,
    pub width: f32,
    pub color: Color32,
}

impl<'a> Dial<'a> {
    pub fn new(field: &'a FieldInfo, width: f32, color: Color32) -> Self {
        Self {
            limits: field
                .limits
                .map_or([f64::MIN, f64::MAX], |limits| [limits.min, limits.max]),
            unit: field.unit.unwrap_or_default(),
            is_whole: field.whole,
            width,
            color,
        }
    }

    /// Gives the new number, if the user has changed it.
    pub fn show(self, ui: &mut Ui, old: f64, name: impl ToString) -> Option<f64> {
        let least = match self.unit {
            _ if self.is_whole => 0.1,
            "°/s²" | "N·s" => 2.0,
            "°" | "°/s" => 0.5,
            "m/s" | "m/s²" | "1/m" | "dB" => 0.04,
            "1/s" | "kg" => 0.02,
            _ => 0.005,
        };
        let suffix = match self.unit {
            "" | "°" | "°/s" | "°/s²" => self.unit.to_owned(),
            unit => format!(" {}", unit.trim_start_matches('1')),
        };
        let mut value = old;
        let drag = DragValue::new(&mut value)
            .speed((old.abs() * SPEED).max(least))
            .range(self.limits[0]..=self.limits[1])
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .custom_formatter(|value, _| rounded(value, 6))
            .suffix(suffix)
            .min_size(vec2(self.width, ROW_HEIGHT - 1.0));
        let drag = if self.is_whole {
            drag.max_decimals(0)
        } else {
            drag
        };
        ui.spacing_mut().button_padding.x = 2.0;
        ui.visuals_mut().widgets.inactive.fg_stroke.color = self.color;
        named(ui.add(drag), name);
        let value = if self.is_whole { value.round() } else { value };
        // Leaving the box gives back what it showed, which may have fewer digits than the file.
        (value.is_finite() && rounded(value, 6) != rounded(old, 6)).then_some(value)
    }
}

/// The one number that a value is, or the numbers in its brackets.
fn parts(node: &Node) -> Option<Vec<f64>> {
    let number = |node: &Node| match node.kind {
        NodeKind::Number(number) => Some(number),
        _ => None,
    };
    match number(node) {
        Some(number) => Some(vec![number]),
        None => node
            .members()
            .iter()
            .map(|member| number(member.value))
            .collect(),
    }
}

impl Inspector<'_> {
    pub(super) fn numbers(&mut self, ui: &mut Ui, slot: &Slot<'_>) {
        let numbers = slot
            .some()
            .and_then(|value| parts(value.node))
            .filter(|parts| (1..=4).contains(&parts.len()));
        let (Some(numbers), Some(field)) = (numbers, slot.field) else {
            return self.mend(ui, slot);
        };
        let count = numbers.len() as f32;
        let width = (ui.available_width() - ui.spacing().item_spacing.x * (count - 1.0)) / count;
        let mut dial = Dial::new(field, width.floor(), ink(slot));
        dial.is_whole |= matches!(slot.kind, ValueKind::Integer);
        if matches!(slot.kind, ValueKind::Vector) {
            dial.unit = "";
        }
        for (index, &old) in numbers.iter().enumerate() {
            let address = if numbers.len() == 1 {
                slot.address.clone()
            } else {
                slot.address.join(index)
            };
            let Some(new) = dial.show(ui, old, &address) else {
                continue;
            };
            self.commands.push(Command::Set(address, rounded(new, 12)));
            // One end of a range pushes the other along.
            if let (ValueKind::Range, &[min, max]) = (slot.kind, &numbers[..])
                && [new > max, new < min][index]
            {
                self.commands
                    .push(Command::Set(slot.address.join(1 - index), rounded(new, 12)));
            }
        }
    }

    /// The switches between one number, a range, a curve and a formula.
    pub(super) fn number_tools(&mut self, tools: &mut Ui, slot: &Slot<'_>) {
        let (Some(value), Some(field)) = (slot.some(), slot.field) else {
            return;
        };
        let numbers = parts(value.node).unwrap_or_default();
        let mut switch = |icon, name: &str, help: &str, is_on| {
            tool(tools, icon, &format!("{name} {}", slot.address), is_on)
                .on_hover_text(help)
                .clicked()
        };
        let formula = slot.text().filter(|_| field.formula);
        if field.formula
            && switch(
                Icon::Formula,
                "Formula",
                "Work it out from a formula",
                formula.is_some(),
            )
        {
            match (
                formula.map(|formula| formula.trim().parse::<f64>()),
                &numbers[..],
            ) {
                (Some(Ok(number)), _) => self.set(slot, rounded(number, 12)),
                (Some(_), _) if field.default.is_some() => {
                    self.commands.push(Command::Unset(slot.address.clone()))
                }
                (Some(_), _) => self.set(slot, "1".to_owned()),
                (None, [min, max]) => self.set(slot, format!("\"lerp({min}, {max}, rand)\"")),
                (None, _) => self.set(slot, format!("\"{}\"", numbers.first().unwrap_or(&1.0))),
            }
        }
        if matches!(slot.kind, ValueKind::Range)
            && formula.is_none()
            && switch(
                Icon::Range,
                "Range",
                "Draw it at random between two ends",
                numbers.len() == 2,
            )
        {
            match numbers[..] {
                [min, max] if field.whole => {
                    self.set(slot, ((min + max) / 2.0).round().to_string())
                }
                [min, max] => self.set(slot, rounded((min + max) / 2.0, 4)),
                [one] => self.set(slot, format!("({one}, {one})")),
                _ => {}
            }
        }
        if matches!(slot.kind, ValueKind::Curve { of } if matches!(**of, ValueKind::Number))
            && value.node.is_number()
            && switch(Icon::Curve, "Curve", "Change it over the life", false)
        {
            self.set(slot, format!("[{0}, {0}]", value.spelling()));
        }
    }

    /// It is typed in `line` while it fits there, and otherwise below it in `ui`.
    pub(super) fn formula(&mut self, ui: &mut Ui, line: &mut Ui, slot: &Slot<'_>) {
        let old = slot
            .text()
            .or(slot.some().map(|value| value.spelling()))
            .unwrap_or_default();
        let mut text = old.to_owned();
        let id = line.scope_id().with("formula");
        let room = line.available_width() - 20.0;
        let galley = (line.painter()).layout_no_wrap(text.clone(), FORMULA_FONT, ink(slot));
        let fits = galley.size().x + 16.0 < room;
        let edit = match fits {
            true => TextEdit::singleline(&mut text).desired_width(room),
            false => TextEdit::multiline(&mut text)
                .desired_width(ui.available_width() - 8.0)
                .desired_rows(1)
                .return_key(None),
        };
        let edit = edit.id(id).font(FORMULA_FONT).text_color(ink(slot));
        let edit = edit.char_limit(LONGEST_FORMULA);
        let edit = named(
            if fits { line.add(edit) } else { ui.add(edit) },
            &slot.address,
        );
        if edit.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            edit.surrender_focus();
        }
        let name = format!("Terms for {}", slot.address);
        let button = match fits {
            true => tool(line, Icon::Open, &name, false),
            false => dropdown(line, "Multiply by…", DIM, &name),
        };
        Popup::menu(&button.on_hover_text("Multiply it by a variable or a built-in value")).show(
            |ui| {
                let variables = slot.files.section("vars");
                let names = variables.iter().map(|variable| variable.address.last());
                for name in names.chain(BuiltIn::NAMES.iter().map(|(name, _)| *name)) {
                    if ui.button(name).clicked() {
                        text = match old.trim() {
                            "" | "1" => name.to_owned(),
                            old if old.contains(['+', '-', '<', '>', '=', '&', '|']) => {
                                format!("({old}) * {name}")
                            }
                            old => format!("{old} * {name}"),
                        };
                    }
                }
            },
        );
        if text != old {
            self.set(slot, format!("{text:?}"));
        }
    }
}
