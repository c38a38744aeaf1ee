//! Errors and warnings, wrapped to the room that there is.

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{
    Color32, FontId, Frame, Label, Rect, RichText, ScrollArea, Stroke, Ui, UiBuilder, vec2,
};

use super::theme::{BRIGHT, DIM, ERROR, TEXT, WARNING};
use crate::syntax::Problem;

/// How many characters are shown on each side of what is at fault.
const CONTEXT: usize = 60;

pub(crate) fn color_of(problem: &Problem) -> Color32 {
    if problem.is_warning() { WARNING } else { ERROR }
}

/// What to say above the errors of a file that has, or has not, loaded before.
pub(crate) fn heading(has_loaded: bool) -> &'static str {
    match has_loaded {
        true => "The file does not load. The last good version is still running.",
        false => "The file does not load. It will start when it has been mended.",
    }
}

/// The cause, the place, the line and the fix.
pub(crate) fn show(ui: &mut Ui, problem: &Problem) {
    let paragraph = |ui: &mut Ui, text: RichText| ui.add(Label::new(text).wrap().selectable(true));
    paragraph(
        ui,
        RichText::new(problem.message()).color(color_of(problem)),
    );
    if let Some(place) = problem.location() {
        let place = format!("{}:{}:{}", place.file, place.line, place.column);
        paragraph(ui, RichText::new(place).small().color(DIM));
    }
    excerpt(ui, problem, CONTEXT);
    if let Some(help) = problem.help() {
        paragraph(ui, RichText::new(help).color(TEXT));
    }
}

/// A problem's line, with up to `context` characters on each side of the fault. The mark is on the
/// text itself, and not on a line below, so it stays in place however the text wraps.
pub(crate) fn excerpt(ui: &mut Ui, problem: &Problem, context: usize) {
    let Some((line, marked)) = problem.excerpt() else {
        return;
    };
    let before = line[..marked.start].trim_start();
    let skipped = before
        .char_indices()
        .nth_back(context)
        .map_or(0, |(at, _)| at);
    let after: String = line[marked.end..].chars().take(context).collect();
    let plain = TextFormat::simple(FontId::monospace(11.5), TEXT);
    let fault = TextFormat {
        color: BRIGHT,
        background: color_of(problem).gamma_multiply(0.45),
        underline: Stroke::new(1.5, color_of(problem)),
        ..plain.clone()
    };
    let mut job = LayoutJob::default();
    job.append(&before[skipped..], 0.0, plain.clone());
    job.append(
        if marked.is_empty() {
            " "
        } else {
            &line[marked]
        },
        0.0,
        fault,
    );
    job.append(&after, 0.0, plain);
    ui.add(Label::new(job).wrap().selectable(true));
}

/// A card over the top of `area`.
pub(crate) fn card(ui: &mut Ui, area: Rect, color: Color32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new()
        .fill(Color32::from_rgba_unmultiplied(24, 18, 22, 240))
        .stroke((1.0, color))
        .corner_radius(5)
        .inner_margin(10);
    let area = Rect::from_min_size(area.min, area.size() * vec2(1.0, 0.6));
    frame.show(&mut ui.new_child(UiBuilder::new().max_rect(area)), |ui| {
        ScrollArea::vertical()
            .auto_shrink([false, true])
            .show(ui, contents);
    });
}
