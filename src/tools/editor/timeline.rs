//! The timeline: a ruler with the playhead and the loop, and a bar for each timed action.

use eframe::egui::{
    Align, Align2, Color32, CursorIcon, FontId, Layout, Rangef, Rect, Response, RichText,
    ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, pos2, vec2,
};

use super::app::Editor;
use super::bars::{Bar, SNAP, bars, fitted_length};
use super::commands::Command;
use super::icons::Icon;
use super::widgets::{as_button, icon_button, paint_text, rounded, switch};
use crate::tools::document::Files;
use crate::tools::viewer::theme::{ACCENT, BRIGHT, DIM, ERROR, LINE, TEXT, WELL};
use crate::tools::viewer::timeline::UserAction;

const NAME_WIDTH: f32 = 120.0;
const BAR_HEIGHT: f32 = 18.0;

/// Goes between seconds and places across the panel.
#[derive(Clone, Copy)]
struct Scale {
    across: Rangef,
    seconds: f64,
}

impl Scale {
    fn x(self, time: f64) -> f32 {
        self.across.min + self.across.span() * (time / self.seconds).clamp(0.0, 1.0) as f32
    }

    fn time(self, x: f32) -> f64 {
        f64::from((x - self.across.min) / self.across.span()) * self.seconds
    }

    /// What `value` is once it has moved as far as a drag has, since the button went down.
    fn dragged(self, response: &Response, value: f64) -> Option<f64> {
        let travel = response
            .total_drag_delta()
            .filter(|_| response.dragged())?
            .x;
        let start = response.ctx.data_mut(|data| {
            if response.drag_started() {
                data.insert_temp(response.id, value);
            }
            data.get_temp(response.id).unwrap_or(value)
        });
        let moved = start + f64::from(travel / self.across.span()) * self.seconds;
        (travel != 0.0).then(|| ((moved / SNAP).round() * SNAP).max(0.0))
    }
}

impl Editor {
    pub fn timeline_panel(&mut self, ui: &mut Ui, files: &Files) {
        let bars = bars(files, &self.preview);
        // The scale must hold still under a drag.
        if ui.ctx().dragged_id().is_none() && !self.preview.is_surveying() {
            self.preview.length = fitted_length(&self.preview, &bars);
        }
        ui.horizontal(|ui| self.transport(ui));
        let (_, ruler) = ui.allocate_space(vec2(ui.available_width(), 26.0));
        let scale = Scale {
            across: Rangef::new(ruler.left() + NAME_WIDTH, ruler.right() - 8.0),
            seconds: self
                .preview
                .length
                .max(self.preview.range.map_or(0.0, |[_, end]| end))
                .max(if self.preview.loops {
                    0.0
                } else {
                    self.preview.time()
                }),
        };
        let lanes = Rect::from_x_y_ranges(scale.across, ruler.top()..=ui.max_rect().bottom());
        ui.painter().rect_filled(lanes, 3, WELL);
        self.ruler(ui, ruler, lanes, scale);
        ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, bar) in bars.iter().enumerate() {
                    let (_, lane) = ui.allocate_space(vec2(ui.available_width(), BAR_HEIGHT));
                    if ui.is_rect_visible(lane) {
                        ui.push_id(index, |ui| self.bar(ui, bar, lane, scale));
                    }
                }
            });
        if let Some([start, end]) = self.preview.range {
            for outside in [
                lanes.with_max_x(scale.x(start)),
                lanes.with_min_x(scale.x(end)),
            ] {
                ui.painter().rect_filled(
                    outside.with_min_y(ruler.bottom()),
                    0,
                    Color32::from_black_alpha(130),
                );
            }
        }
        ui.painter().vline(
            scale.x(self.preview.time()),
            ruler.top() + 8.0..=lanes.bottom(),
            (1.5, BRIGHT),
        );
    }

    fn transport(&mut self, ui: &mut Ui) {
        let preview = &mut self.preview;
        ui.spacing_mut().item_spacing.x = 3.0;
        if icon_button(ui, Icon::Rewind, "Rewind", false).clicked() {
            preview.rewind();
        }
        let (icon, name) = if preview.timeline.paused {
            (Icon::Play, "Play")
        } else {
            (Icon::Pause, "Pause")
        };
        preview.timeline.paused ^= icon_button(ui, icon, name, false).clicked();
        if icon_button(ui, Icon::Step, "Step", false).clicked() {
            preview.timeline.step_forward();
        }
        ui.label(
            RichText::new(format!("{:5.2} s ", preview.time()))
                .monospace()
                .color(BRIGHT),
        );
        preview.timeline.speed_list(ui);
        switch(
            ui,
            &mut preview.loops,
            "Loop",
            "Drag the ends of the orange line to loop a part; double-click it for the whole",
        );
        let sound = ui.add_enabled_ui(self.silence.is_none(), |ui| {
            switch(ui, &mut preview.is_audible, "Sound", "Play sounds")
        });
        sound
            .inner
            .on_disabled_hover_text(self.silence.as_deref().unwrap_or_default());

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let timeline = &mut preview.timeline;
            let is_stop = |action: &UserAction| matches!(action, UserAction::StopEmitter);
            let is_fire = |action: &UserAction| matches!(action, UserAction::Fire(..));
            let mut stops = timeline.script().iter().any(|(_, action)| is_stop(action));
            let mut swings = timeline.swings();
            let help = "Stop the emitter at this moment of each loop, as a game would";
            if preview.solo.is_some() && switch(ui, &mut stops, "Stop", help).changed() {
                match stops {
                    true => timeline.act(UserAction::StopEmitter),
                    false => timeline.rewrite(swings, |action| !is_stop(action)),
                }
            }
            if preview.solo.is_some()
                && switch(
                    ui,
                    &mut swings,
                    "Swing",
                    "Sweep the emitter from side to side",
                )
                .changed()
            {
                timeline.rewrite(swings, |_| true);
            }
            if timeline.script().iter().any(|(_, action)| is_fire(action))
                && ui.button("Clear fired").clicked()
            {
                timeline.rewrite(swings, |action| !is_fire(action));
            }
        });
    }

    fn ruler(&mut self, ui: &mut Ui, ruler: Rect, lanes: Rect, scale: Scale) {
        let preview = &mut self.preview;
        let painter = ui.painter();
        let least = scale.seconds * f64::from(56.0 / scale.across.span().max(1.0));
        let decade = 10f64.powf(least.log10().floor());
        let interval = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|step| step * decade)
            .find(|&step| step >= least)
            .unwrap_or(10.0 * decade);
        for tick in 0..=(scale.seconds / interval) as u32 {
            let time = f64::from(tick) * interval;
            painter.vline(
                scale.x(time),
                ruler.top() + 10.0..=lanes.bottom(),
                (1.0, LINE.gamma_multiply(0.7)),
            );
            let place = pos2(scale.x(time) + 3.0, ruler.bottom() - 2.0);
            painter.with_clip_rect(lanes).text(
                place,
                Align2::LEFT_BOTTOM,
                rounded(time, 4),
                FontId::proportional(10.5),
                DIM,
            );
        }
        for (step, action) in preview.timeline.script() {
            let place = pos2(scale.x(*step as f64 / preview.hz()), ruler.bottom() - 7.0);
            match action {
                UserAction::Fire(..) => Icon::Effect.paint(painter, place, ACCENT),
                UserAction::StopEmitter => {
                    _ = painter.rect_filled(Rect::from_center_size(place, vec2(8.0, 8.0)), 1, ERROR)
                }
                _ => {}
            }
        }

        let scrub = ui.interact(
            Rect::from_x_y_ranges(scale.across, ruler.y_range()),
            ui.scope_id().with("ruler"),
            Sense::click_and_drag(),
        );
        let scrub = as_button(scrub, "Time");
        if scrub.double_clicked() {
            preview.range = None;
        } else if let Some(pointer) = scrub.interact_pointer_pos() {
            preview.timeline.paused = true;
            preview.seek(scale.time(pointer.x).clamp(0.0, scale.seconds));
        }

        let mut range = preview.range.unwrap_or([0.0, preview.length]);
        let color = if preview.loops { ACCENT } else { DIM };
        painter.hline(
            scale.x(range[0])..=scale.x(range[1]),
            ruler.top() + 2.0,
            (3.0, color.gamma_multiply(0.8)),
        );
        for (end, name, inward) in [(0, "Loop start", 1.0), (1, "Loop end", -1.0)] {
            let corner = pos2(scale.x(range[end]), ruler.top());
            let points = vec![
                corner,
                corner + vec2(10.0 * inward, 0.0),
                corner + vec2(0.0, 10.0),
            ];
            painter.add(Shape::convex_polygon(points, color, Stroke::NONE));
            let grip = Rect::from_center_size(corner + vec2(3.0 * inward, 4.0), vec2(14.0, 14.0));
            let grip = as_button(
                ui.interact(grip, ui.scope_id().with(name), Sense::drag()),
                name,
            );
            if let Some(time) = scale.dragged(
                &grip.on_hover_cursor(CursorIcon::ResizeHorizontal),
                range[end],
            ) {
                range[end] = match end {
                    0 => time.min(range[1] - 5.0 * SNAP).max(0.0),
                    _ => time.max(range[0] + 5.0 * SNAP).min(scale.seconds),
                };
                preview.range = (range != [0.0, preview.length]).then_some(range);
            }
        }
    }

    fn bar(&mut self, ui: &mut Ui, bar: &Bar, lane: Rect, scale: Scale) {
        let is_selected = bar.action == self.selection;
        let label = lane.with_max_x(scale.across.min - 4.0);
        paint_text(
            ui.painter(),
            label.with_min_x(label.left() + 4.0),
            &[(&bar.name, if is_selected { ACCENT } else { TEXT })],
        );
        let start = bar.origin + bar.delay;
        let end = start + bar.duration;
        let span = |from: f64, to: f64| {
            Rect::from_x_y_ranges(
                scale.x(from)..=scale.x(to).max(scale.x(from) + 6.0),
                lane.y_range().shrink(3.0),
            )
        };
        let body = span(start, end);
        let whole = span(
            start,
            if bar.lives_on {
                f64::INFINITY
            } else {
                end + bar.tail
            },
        );
        let painter = ui.painter();
        painter.hline(
            scale.x(bar.origin)..=body.left(),
            body.center().y,
            (1.0, DIM),
        );
        painter.rect_filled(whole, 3, bar.color.gamma_multiply(0.18));
        painter.rect_filled(body, 3, bar.color.gamma_multiply(0.75));
        if is_selected {
            painter.rect_stroke(body, 3, (1.0, BRIGHT), StrokeKind::Outside);
        }

        let grab = |rect: Rect, part: &str, cursor| {
            let response = ui.interact(rect, ui.scope_id().with(part), Sense::click_and_drag());
            as_button(response, format!("{part} of {}", bar.action)).on_hover_cursor(cursor)
        };
        let name = grab(label, "Name", CursorIcon::Default);
        let delay =
            grab(whole, "Delay", CursorIcon::Grab).on_hover_text("Drag to change its delay");
        if name.clicked() || delay.clicked() || delay.drag_started() {
            self.commands
                .push(Command::Select(bar.action.clone(), None));
        }
        if let Some(seconds) = scale
            .dragged(&delay, bar.delay)
            .filter(|&seconds| seconds != bar.delay && !bar.has_formula[0])
        {
            self.commands.push(match seconds {
                0.0 => Command::Unset(bar.action.join("delay")),
                _ => Command::Set(bar.action.join("delay"), rounded(seconds, 6)),
            });
        }
        if bar.is_lasting && !bar.has_formula[1] {
            let grip = Rect::from_center_size(
                body.right_center() - vec2(2.0, 0.0),
                vec2(10.0, BAR_HEIGHT),
            );
            painter.vline(body.right() - 3.0, body.y_range().shrink(2.0), (1.5, WELL));
            let grip = grab(grip, "Duration", CursorIcon::ResizeHorizontal)
                .on_hover_text("Drag to change its duration");
            if let Some(seconds) = scale.dragged(&grip, bar.duration.min(scale.seconds - start)) {
                self.commands.push(Command::Set(
                    bar.action.join("duration"),
                    rounded(seconds.max(SNAP), 6),
                ));
                // A count of repeats would end it sooner than the bar says.
                self.commands.push(Command::Unset(bar.action.join("times")));
            }
        }
    }
}
