//! The colours and the spacing of flak's windows.

use eframe::egui::{Color32, Context, CornerRadius, Frame, Margin, Stroke, Theme, vec2};

pub(crate) const ACCENT: Color32 = Color32::from_rgb(255, 150, 60);
pub(crate) const SELECTED: Color32 = Color32::from_rgb(150, 76, 20);
pub(crate) const PANEL: Color32 = Color32::from_rgb(19, 22, 29);
/// Behind what is typed in or drawn on.
pub(crate) const WELL: Color32 = Color32::from_rgb(12, 14, 19);
pub(crate) const CONTROL: Color32 = Color32::from_rgb(37, 42, 54);
pub(crate) const LINE: Color32 = Color32::from_rgb(44, 50, 64);
pub(crate) const BRIGHT: Color32 = Color32::from_rgb(240, 242, 247);
pub(crate) const TEXT: Color32 = Color32::from_rgb(196, 202, 215);
pub(crate) const DIM: Color32 = Color32::from_rgb(132, 140, 158);
pub(crate) const ERROR: Color32 = Color32::from_rgb(255, 120, 110);
pub(crate) const WARNING: Color32 = Color32::from_rgb(245, 200, 90);

pub(crate) fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = Color32::from_rgb(26, 30, 39);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.extreme_bg_color = WELL;
        visuals.weak_text_color = Some(DIM);
        visuals.warn_fg_color = WARNING;
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        widgets.noninteractive.fg_stroke.color = TEXT;
        for (state, fill) in [
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, Color32::from_rgb(52, 59, 75)),
            (&mut widgets.active, Color32::from_rgb(64, 72, 92)),
            (&mut widgets.open, Color32::from_rgb(52, 59, 75)),
        ] {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.bg_stroke = Stroke::NONE;
            state.fg_stroke.color = BRIGHT;
            state.corner_radius = CornerRadius::same(3);
            state.expansion = 0.0;
        }
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.interaction.selectable_labels = false;
    });
}

pub(crate) fn panel([x, y]: [i8; 2]) -> Frame {
    Frame::new()
        .fill(PANEL)
        .inner_margin(Margin::symmetric(x, y))
}
