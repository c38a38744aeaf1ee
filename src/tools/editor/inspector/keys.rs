//! Curves and gradients, whose keys are dragged, added and removed.

use eframe::egui::{
    Align2, CursorIcon, FontId, Id, Pos2, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui,
    pos2, vec2,
};
use glam::Vec4;

use super::Inspector;
use super::color::{self, paint_blend, shown};
use super::fields::ink;
use super::numbers::Dial;
use crate::defs::Curve;
use crate::tools::document::Slot;
use crate::tools::editor::icons::Icon;
use crate::tools::editor::widgets::{ROW_HEIGHT, as_button, checkers, rounded, tool};
use crate::tools::viewer::theme::{ACCENT, BRIGHT, DIM, LINE, WELL};

const GRADIENT_HEIGHT: f32 = 26.0;
const MARKER_HEIGHT: f32 = 15.0;
const CURVE_HEIGHT: f32 = 64.0;
const HELP: &str = "Click to add a key. Drag a key to move it, and right-click it to remove it.";

/// A key of either kind. A number is kept in `x`.
#[derive(Clone, PartialEq)]
struct Key {
    life: f32,
    value: Vec4,
    /// As the file has it, so that moving one key rewrites no other.
    spelling: String,
}

#[derive(Clone, PartialEq)]
struct Keys {
    keys: Vec<Key>,
    is_color: bool,
    /// Whether the file gives each key's life, and not just evenly spaced values.
    has_lives: bool,
    selected: usize,
}

impl Keys {
    fn read(slot: &Slot<'_>, is_color: bool) -> Option<Self> {
        let values: Vec<_> = match is_color {
            true => slot.read::<Curve<Vec4>>()?.keys,
            false => (slot.read::<Curve<f32>>()?.keys.into_iter())
                .map(|(life, value)| (life, Vec4::splat(value)))
                .collect(),
        };
        let whole = slot.some()?;
        let items = whole.node.items();
        let has_lives = items.first().is_some_and(|item| item.members().len() == 2);
        let node = |index: usize| match items.get(index).filter(|_| items.len() == values.len()) {
            Some(item) if has_lives => item.members()[1].value,
            item => item.unwrap_or(whole.node),
        };
        let key = |(index, &(life, value))| Key {
            life,
            value,
            spelling: whole.at(node(index)).spelling().to_owned(),
        };
        let keys: Vec<_> = values.iter().enumerate().map(key).collect();
        (!keys.is_empty()).then_some(Self {
            keys,
            is_color,
            has_lives,
            selected: 0,
        })
    }

    /// The shortest form that says it, short of changing the form that the file has.
    fn spell(&self) -> String {
        let last = self.keys.len() - 1;
        let is_even = self
            .keys
            .iter()
            .enumerate()
            .all(|(index, key)| key.life == index as f32 / last as f32);
        let spell = |key: &Key| match self.has_lives || !is_even {
            true => format!("({}, {})", rounded(key.life, 6), key.spelling),
            false => key.spelling.clone(),
        };
        match &self.keys[..] {
            [only] => only.spelling.clone(),
            keys => format!(
                "[{}]",
                keys.iter().map(spell).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    fn at(&self, life: f32) -> Vec4 {
        let next = self.keys.partition_point(|key| key.life <= life);
        let before = &self.keys[next.saturating_sub(1)];
        match self.keys.get(next).filter(|_| next > 0) {
            Some(after) => before.value.lerp(
                after.value,
                (life - before.life) / (after.life - before.life),
            ),
            None => before.value,
        }
    }

    fn set_value(&mut self, index: usize, value: Vec4) {
        let key = &mut self.keys[index];
        key.value = value;
        key.spelling = match self.is_color {
            true => color::spell(value, key.spelling.ends_with('"')),
            false => rounded(value.x, 6),
        };
    }

    /// A key cannot pass its neighbours.
    fn set_life(&mut self, index: usize, life: f32) {
        let least = index
            .checked_sub(1)
            .map_or(0.0, |before| self.keys[before].life);
        let most = self.keys.get(index + 1).map_or(1.0, |after| after.life);
        self.keys[index].life = ((life * 100.0).round() / 100.0).max(least).min(most);
    }

    fn add(&mut self, life: f32, value: Vec4) {
        self.selected = self.keys.partition_point(|key| key.life <= life);
        self.keys.insert(
            self.selected,
            self.keys[self.selected.saturating_sub(1)].clone(),
        );
        self.set_life(self.selected, life);
        self.set_value(self.selected, value);
    }

    fn remove(&mut self, index: usize) {
        if self.keys.len() > 1 {
            self.keys.remove(index);
            self.selected = self.selected.min(self.keys.len() - 1);
        }
    }

    /// Makes each key a handle at `place`, which selects and removes it. It gives the key that is
    /// being dragged, with the pointer.
    fn handles(
        &mut self,
        ui: &Ui,
        id: Id,
        name: &str,
        place: impl Fn(&Key) -> Pos2,
    ) -> Option<(usize, Pos2)> {
        let mut dragged = None;
        let mut removed = None;
        for (index, key) in self.keys.iter().enumerate() {
            let rect = Rect::from_center_size(place(key), vec2(13.0, MARKER_HEIGHT));
            let handle = as_button(
                ui.interact(rect, id.with(index), Sense::click_and_drag()),
                format!("Key {index} of {name}"),
            );
            let handle = handle.on_hover_cursor(CursorIcon::Grab);
            if handle.is_pointer_button_down_on() || handle.clicked() {
                self.selected = index;
            }
            removed = removed.or(handle.secondary_clicked().then_some(index));
            dragged = dragged.or(handle
                .interact_pointer_pos()
                .filter(|_| handle.dragged())
                .map(|pointer| (index, pointer)));
        }
        removed.into_iter().for_each(|index| self.remove(index));
        dragged.filter(|_| removed.is_none())
    }

    fn gradient(&mut self, ui: &Ui, area: &Response, name: &str, has_room: bool) {
        let bar = area.rect.with_max_y(area.rect.top() + GRADIENT_HEIGHT);
        let clear = bar.with_min_y(bar.center().y + 2.0);
        let painter = ui.painter();
        checkers(painter, clear);
        paint_blend(painter, clear, [96, 1], |share| shown(self.at(share.x)));
        paint_blend(painter, bar.with_max_y(clear.top()), [96, 1], |share| {
            shown(self.at(share.x).with_w(1.0))
        });
        painter.rect_stroke(bar, 2, (1.0, LINE), StrokeKind::Middle);
        let life = |pointer: Pos2| ((pointer.x - bar.left()) / bar.width()).clamp(0.0, 1.0);
        if let Some(pointer) = area
            .interact_pointer_pos()
            .filter(|_| area.clicked() && has_room)
        {
            self.add(life(pointer), self.at(life(pointer)));
        }
        let place = |key: &Key| {
            pos2(
                bar.lerp_inside([key.life.clamp(0.0, 1.0), 0.0]).x,
                bar.bottom() + MARKER_HEIGHT / 2.0,
            )
        };
        if let Some((index, pointer)) = self.handles(ui, area.id, name, place) {
            self.set_life(index, life(pointer));
        }
        for (index, key) in self.keys.iter().enumerate() {
            let outline = [
                [0.0, -8.0],
                [5.5, -2.5],
                [5.5, 6.0],
                [-5.5, 6.0],
                [-5.5, -2.5],
            ];
            let points = outline.map(|[x, y]| place(key) + vec2(x, y)).into();
            let stroke = if index == self.selected {
                Stroke::new(2.0, BRIGHT)
            } else {
                Stroke::new(1.0, DIM)
            };
            painter.add(Shape::convex_polygon(
                points,
                shown(key.value.with_w(1.0)),
                stroke,
            ));
        }
    }

    fn plot(&mut self, ui: &Ui, area: &Response, name: &str, limits: [f64; 2], has_room: bool) {
        let rect = area.rect.shrink2(vec2(0.0, 5.0));
        // The scale holds still while a key is dragged, even out of the top.
        let fitted = self.keys.iter().map(|key| key.value.x).fold(0.0, f32::max);
        let fitted = (if fitted > 0.0 { fitted * 1.4 } else { 1.0 }).min(limits[1] as f32);
        let is_held = ui.input(|input| input.pointer.any_down());
        let top = ui.data_mut(|data| {
            let top = data.get_temp_mut_or(area.id, fitted);
            *top = if is_held { *top } else { fitted };
            *top
        });
        let place = |key: &Key| {
            rect.lerp_inside([
                key.life.clamp(0.0, 1.0),
                (1.0 - key.value.x / top).clamp(0.0, 1.0),
            ])
        };
        let read = |pointer: Pos2| {
            let share = (pointer - rect.min) / rect.size();
            let step = 10f64.powf((f64::from(top) / 50.0).log10().floor());
            let value = (f64::from((1.0 - share.y) * top) / step).round() * step;
            (
                share.x.clamp(0.0, 1.0),
                Vec4::splat(value.clamp(limits[0].max(0.0), limits[1]) as f32),
            )
        };
        if let Some((life, value)) = area
            .interact_pointer_pos()
            .filter(|_| area.clicked() && has_room)
            .map(read)
        {
            self.add(life, value);
        }
        if let Some((index, pointer)) = self.handles(ui, area.id, name, place) {
            let (life, value) = read(pointer);
            self.set_life(index, life);
            self.set_value(index, value);
        }

        let painter = ui.painter();
        painter.rect_filled(area.rect, 3, WELL);
        for quarter in [0.25, 0.5, 0.75] {
            painter.vline(
                rect.lerp_inside([quarter, 0.0]).x,
                area.rect.y_range(),
                (1.0, LINE.gamma_multiply(0.6)),
            );
        }
        painter.text(
            area.rect.min + vec2(4.0, 1.0),
            Align2::LEFT_TOP,
            rounded(top, 2),
            FontId::proportional(10.0),
            DIM,
        );
        let mut points: Vec<_> = self.keys.iter().map(place).collect();
        points.insert(0, pos2(rect.left(), points[0].y));
        points.push(pos2(rect.right(), points[points.len() - 1].y));
        let mut under = eframe::egui::Mesh::default();
        for (index, &point) in (0..).zip(&points) {
            under.colored_vertex(point, ACCENT.gamma_multiply(0.22));
            under.colored_vertex(pos2(point.x, rect.bottom()), ACCENT.gamma_multiply(0.04));
            if index > 0 {
                under.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
                under.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
            }
        }
        painter.add(under);
        points
            .windows(2)
            .for_each(|ends| _ = painter.line_segment([ends[0], ends[1]], (1.5, ACCENT)));
        for (index, key) in self.keys.iter().enumerate() {
            painter.circle(
                place(key),
                4.0,
                if index == self.selected {
                    BRIGHT
                } else {
                    ACCENT
                },
                (1.0, WELL),
            );
        }
    }
}

impl Inspector<'_> {
    /// The selected key's controls go in `line`, and the whole curve below it in `ui`.
    pub(super) fn curve(&mut self, ui: &mut Ui, line: &mut Ui, slot: &Slot<'_>, is_color: bool) {
        let (Some(mut keys), Some(field)) = (Keys::read(slot, is_color), slot.field) else {
            return self.mend(line, slot);
        };
        if !is_color && slot.some().is_some_and(|value| value.node.is_number()) {
            return self.numbers(line, slot);
        }
        let name = slot.address.to_string();
        let id = line.scope_id().with("keys");
        let before = keys.keys.clone();
        keys.selected = ui
            .data(|data| data.get_temp(id))
            .unwrap_or(0)
            .min(keys.keys.len() - 1);
        let index = keys.selected;
        let size = vec2(line.available_width() - 20.0, ROW_HEIGHT);
        let dial = Dial::new(field, (size.x / 2.0 - 2.0).floor(), ink(slot));
        line.allocate_ui(size, |line| {
            let Key { life, value, .. } = keys.keys[index];
            if is_color {
                // The picker leaves the gradient in sight.
                color::line(line, value, &name, GRADIENT_HEIGHT + MARKER_HEIGHT + 6.0)
                    .into_iter()
                    .for_each(|new| keys.set_value(index, new));
                return;
            }
            if let Some(new) = dial.show(line, rounded(value.x, 6).parse().unwrap_or(0.0), &name) {
                keys.set_value(index, Vec4::splat(new as f32));
            }
            let percent = Dial {
                limits: [0.0, 100.0],
                unit: "% of life",
                is_whole: true,
                ..dial
            };
            if let Some(new) = percent.show(
                line,
                f64::from(life * 100.0).round(),
                format!("{name} life"),
            ) {
                keys.set_life(index, new as f32 / 100.0);
            }
        });
        let remove = line.add_enabled_ui(keys.keys.len() > 1, |ui| {
            tool(ui, Icon::Cross, &format!("Remove the key of {name}"), false)
        });
        if remove.inner.on_hover_text("Remove this key").clicked() {
            keys.remove(index);
        }

        let height = if is_color {
            GRADIENT_HEIGHT + MARKER_HEIGHT + 2.0
        } else {
            CURVE_HEIGHT
        };
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height + 3.0));
        let left = rect.left() + 7.0 + 10.0 * self.depth as f32;
        let rect = Rect::from_min_max(
            pos2(left, rect.top()),
            pos2(rect.right() - 7.0, rect.top() + height),
        );
        let area = as_button(
            ui.interact(rect, id, Sense::click()),
            format!("Keys of {name}"),
        )
        .on_hover_text(HELP);
        let has_room = field.max_items.is_none_or(|most| keys.keys.len() < most);
        if is_color {
            keys.gradient(ui, &area, &name, has_room);
        } else {
            keys.plot(ui, &area, &name, dial.limits, has_room);
        }
        ui.data_mut(|data| data.insert_temp(id, keys.selected));
        if keys.keys != before {
            self.set(slot, keys.spell());
        }
    }
}
