//! The small controls that every panel uses.

use eframe::egui::text::{LayoutJob, TextFormat, TextWrapping};
use eframe::egui::{
    Align, Button, Color32, FontId, Frame, Label, Layout, Painter, Popup, PopupCloseBehavior, Rect,
    Response, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};

use super::icons::Icon;
use crate::tools::viewer::theme::{ACCENT, BRIGHT, CONTROL, DIM, LINE, TEXT};

pub(super) const ROW_HEIGHT: f32 = 21.0;
pub(super) const FONT: FontId = FontId::proportional(12.5);

/// Gives a control the name by which screen readers and tests know it.
pub(super) fn named(response: Response, name: impl ToString) -> Response {
    (response.ctx).accesskit_node_builder(response.id, |node| node.set_label(name.to_string()));
    response
}

/// Makes a rectangle that is painted by hand known as a button of this name.
pub(super) fn as_button(response: Response, name: impl ToString) -> Response {
    response
        .widget_info(|| WidgetInfo::labeled(Role::Button, response.enabled(), name.to_string()));
    response
}

/// A button with a picture, which is lit while `is_on`.
pub(super) fn icon_button(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    sized_icon_button(ui, icon, name, is_on, 24.0).on_hover_text(name)
}

/// The same, but narrow and dim, for the end of a row.
pub(super) fn tool(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    sized_icon_button(ui, icon, name, is_on, 17.0)
}

fn sized_icon_button(ui: &mut Ui, icon: Icon, name: &str, is_on: bool, width: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT - 1.0), Sense::click());
    if response.hovered() {
        ui.painter().rect_filled(rect, 3, CONTROL);
    }
    let color = match (is_on, response.hovered()) {
        (true, _) => ACCENT,
        (_, true) => BRIGHT,
        _ if width < ROW_HEIGHT => DIM,
        _ => TEXT,
    };
    icon.paint(ui.painter(), rect.center(), color);
    as_button(response, name)
}

/// A button that stays down.
pub(super) fn switch(ui: &mut Ui, is_on: &mut bool, name: &str, help: &str) -> Response {
    let text = RichText::new(name)
        .font(FONT)
        .color(if *is_on { BRIGHT } else { TEXT });
    let mut response = ui
        .add(Button::new(text).selected(*is_on))
        .on_hover_text(help);
    if response.clicked() {
        *is_on ^= true;
        response.mark_changed();
    }
    response
}

/// A small title, with a rule to the end of the line.
pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
    let format = TextFormat {
        extra_letter_spacing: 0.8,
        ..TextFormat::simple(FontId::proportional(10.5), DIM)
    };
    let end = paint_line(
        ui.painter(),
        rect,
        LayoutJob::single_section(text.to_uppercase(), format),
    );
    ui.painter()
        .hline(end + 8.0..=rect.right(), rect.center().y, (1.0, LINE));
}

/// Paints pieces of text one after another, cut short to fit, and gives where they end.
pub(super) fn paint_text(painter: &Painter, rect: Rect, pieces: &[(&str, Color32)]) -> f32 {
    let mut job = LayoutJob::default();
    for &(text, color) in pieces.iter().filter(|(text, _)| !text.is_empty()) {
        let gap = if job.is_empty() { 0.0 } else { 5.0 };
        job.append(text, gap, TextFormat::simple(FONT, color));
    }
    paint_line(painter, rect, job)
}

fn paint_line(painter: &Painter, rect: Rect, mut job: LayoutJob) -> f32 {
    job.wrap = TextWrapping::truncate_at_width(rect.width().max(1.0));
    let galley = painter.layout_job(job);
    let size = galley.size();
    painter.galley(
        pos2(rect.left(), rect.center().y - size.y / 2.0),
        galley,
        TEXT,
    );
    rect.left() + size.x
}

/// A place for controls in `rect`, which takes no room from `ui`.
pub(super) fn strip(ui: &mut Ui, rect: Rect, is_from_right: bool) -> Ui {
    let layout = match is_from_right {
        true => Layout::right_to_left(Align::Center),
        false => Layout::left_to_right(Align::Center),
    };
    let mut strip = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    strip.spacing_mut().item_spacing.x = if is_from_right { 0.0 } else { 3.0 };
    strip
}

/// A button that fills the line, and looks as if it opens a list.
pub(super) fn dropdown(ui: &mut Ui, text: &str, color: Color32, name: &str) -> Response {
    let size = vec2(ui.available_width(), ROW_HEIGHT - 1.0);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    ui.painter()
        .rect_filled(rect, 3, ui.style().interact(&response).weak_bg_fill);
    let inside = rect
        .with_min_x(rect.left() + 7.0)
        .with_max_x(rect.right() - 17.0);
    paint_text(ui.painter(), inside, &[(text, color)]);
    Icon::Open.paint(ui.painter(), rect.right_center() - vec2(10.0, 0.0), DIM);
    as_button(response, name)
}

/// What a button opens, which stays open while it is being used.
pub(super) fn flyout(button: &Response) -> Popup<'static> {
    Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside)
}

pub(super) fn paragraph(ui: &mut Ui, text: &str, color: Color32) {
    ui.add(Label::new(RichText::new(text).font(FONT).color(color)).wrap());
}

/// A tinted box across the panel.
pub(super) fn note(ui: &mut Ui, color: Color32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new()
        .fill(color.gamma_multiply(0.09))
        .corner_radius(3)
        .inner_margin(6);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

/// Grey squares, to show what is see-through.
pub(super) fn checkers(painter: &Painter, rect: Rect) {
    const SIDE: f32 = 5.0;
    let painter = painter.with_clip_rect(rect);
    painter.rect_filled(rect, 0, Color32::from_gray(28));
    let [columns, rows] = [rect.width(), rect.height()].map(|side| (side / SIDE).ceil() as u16);
    for row in 0..rows {
        for column in (row % 2..columns).step_by(2) {
            let corner = rect.min + vec2(column.into(), row.into()) * SIDE;
            painter.rect_filled(
                Rect::from_min_size(corner, vec2(SIDE, SIDE)),
                0,
                Color32::from_gray(62),
            );
        }
    }
}

/// A number as a person would write it, to so many significant digits.
pub(super) fn rounded(number: impl Into<f64>, digits: usize) -> String {
    let number: f64 = format!("{:.*e}", digits - 1, number.into())
        .parse()
        .unwrap_or(0.0);
    // Adding 0 turns -0 into 0.
    (number + 0.0).to_string()
}

/// `(x, y, z)`, each to the nearest hundredth.
pub(super) fn spell_vector(vector: glam::Vec3) -> String {
    let [x, y, z] = vector
        .to_array()
        .map(|part| rounded((part * 100.0).round() / 100.0, 6));
    format!("({x}, {y}, {z})")
}
