//! Colours that may be brighter than white: a hue and a shade, a glow, and an alpha.

use eframe::egui::ecolor::{Hsva, HsvaGamma, gamma_u8_from_linear_f32};
use eframe::egui::{Color32, Mesh, Painter, Rect, Sense, Slider, StrokeKind, Ui, Vec2, vec2};
use glam::{Vec3, Vec4};

use super::numbers::Dial;
use crate::tools::editor::widgets::{ROW_HEIGHT, as_button, checkers, flyout, named, rounded};
use crate::tools::viewer::theme::{BRIGHT, LINE, WELL};

const PICKER_WIDTH: f32 = 220.0;
const MOST_GLOW: f32 = 50.0;

/// How many times brighter than the screen's brightest it is, and at least 1.
fn glow(color: Vec4) -> f32 {
    color.truncate().max_element().max(1.0)
}

/// The nearest that a screen can show. The more it glows, the paler it is.
pub(in crate::tools::editor) fn shown(color: Vec4) -> Color32 {
    let paleness = (glow(color).log2() * 0.04).min(0.3);
    let rgb = (color.truncate() / glow(color)).lerp(Vec3::ONE, paleness);
    let [r, g, b] = rgb.to_array().map(gamma_u8_from_linear_f32);
    Color32::from_rgba_unmultiplied(r, g, b, (color.w * 255.0).round() as u8)
}

/// As a file would write it. It stays `"#rrggbb"` if it was so and still can be.
pub(super) fn spell(color: Vec4, was_hex: bool) -> String {
    if !was_hex || glow(color) > 1.0 {
        let part = |part: f32| rounded((part * 1e4).round() / 1e4, 3);
        return format!("({})", color.to_array().map(part).join(", "));
    }
    let [r, g, b] = color.truncate().to_array().map(gamma_u8_from_linear_f32);
    match (color.w * 255.0).round() as u8 {
        255 => format!("\"#{r:02x}{g:02x}{b:02x}\""),
        alpha => format!("\"#{r:02x}{g:02x}{b:02x}{alpha:02x}\""),
    }
}

/// Fills `rect` with the colours that `color` gives for shares of its width and height.
pub(super) fn paint_blend(
    painter: &Painter,
    rect: Rect,
    [columns, rows]: [u32; 2],
    color: impl Fn(Vec2) -> Color32,
) {
    let mut mesh = Mesh::default();
    for row in 0..=rows {
        for column in 0..=columns {
            let share = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            mesh.colored_vertex(rect.lerp_inside(share), color(share));
            let here = row * (columns + 1) + column;
            if row > 0 && column > 0 {
                mesh.add_triangle(here, here - 1, here - columns - 1);
                mesh.add_triangle(here - 1, here - columns - 2, here - columns - 1);
            }
        }
    }
    painter.add(mesh);
}

/// A swatch, its glow and its alpha, filling the line. It gives the colour if the user changed it.
pub(super) fn line(ui: &mut Ui, color: Vec4, name: &str, gap: f32) -> Option<Vec4> {
    let width = ((ui.available_width() - 6.0) / 3.0).floor();
    let picked = ui
        .allocate_ui(vec2(width, ROW_HEIGHT), |ui| swatch(ui, color, name, gap))
        .inner;
    let dial = Dial {
        limits: [1.0, 1e6],
        unit: "×",
        is_whole: false,
        width,
        color: BRIGHT,
    };
    let glowing = dial.show(
        ui,
        rounded(glow(color), 3).parse().unwrap_or(1.0),
        format!("{name} glow"),
    );
    let percent = Dial {
        limits: [0.0, 100.0],
        unit: "%",
        is_whole: true,
        ..dial
    };
    let alpha = percent.show(
        ui,
        f64::from(color.w * 100.0).round(),
        format!("{name} alpha"),
    );
    let glowing =
        glowing.map(|new| (color.truncate() * (new as f32 / glow(color))).extend(color.w));
    picked
        .or(glowing)
        .or(alpha.map(|alpha| color.with_w(alpha as f32 / 100.0)))
}

/// A patch of colour that opens a picker, `gap` points below it. It gives the colour if the user
/// changed it.
pub(in crate::tools::editor) fn swatch(
    ui: &mut Ui,
    color: Vec4,
    name: &str,
    gap: f32,
) -> Option<Vec4> {
    let (rect, button) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT - 1.0), Sense::click());
    let clear = rect.with_min_x(rect.lerp_inside([0.65, 0.0]).x);
    checkers(ui.painter(), clear);
    ui.painter().rect_filled(clear, 0, shown(color));
    ui.painter()
        .rect_filled(rect.with_max_x(clear.left()), 0, shown(color.with_w(1.0)));
    ui.painter()
        .rect_stroke(rect, 2, (1.0, LINE), StrokeKind::Middle);
    let button = as_button(button, name);
    let mut picked = None;
    flyout(&button).gap(gap).show(|ui| {
        // The picker remembers its own parts, or grey would lose its hue, and a dark colour its glow.
        let id = button.id.with("parts");
        let remembered = ui.data(|data| data.get_temp::<Parts>(id));
        let is_current = |parts: &Parts| parts.color().abs_diff_eq(color, 0.012 * glow(color));
        let is_held = ui.ctx().dragged_id().is_some();
        let mut parts = remembered
            .filter(|parts| is_held || is_current(parts))
            .unwrap_or_else(|| Parts::of(color));
        if parts.edit(ui) {
            picked = Some(parts.color());
        }
        ui.data_mut(|data| data.insert_temp(id, parts));
    });
    picked
}

#[derive(Clone, Copy, PartialEq)]
struct Parts {
    shade: HsvaGamma,
    glow: f32,
    alpha: f32,
}

impl Parts {
    fn of(color: Vec4) -> Self {
        let shade = Hsva::from_rgb((color.truncate() / glow(color)).into()).into();
        Self {
            shade,
            glow: glow(color),
            alpha: color.w,
        }
    }

    fn color(self) -> Vec4 {
        (Vec3::from(Hsva::from(self.shade).to_rgb()) * self.glow).extend(self.alpha)
    }

    /// Gives whether it changed.
    fn edit(&mut self, ui: &mut Ui) -> bool {
        let before = *self;
        let HsvaGamma { h, s, v, .. } = self.shade;
        // Saturation in linear light hardly shows until it is near 1, so that end is spread out.
        let spread = |share: f32| 1.0 - (1.0 - share).powi(2);
        let shade = |h, s, v| Color32::from(HsvaGamma { h, s, v, a: 1.0 });
        ui.set_width(PICKER_WIDTH);
        let marker = vec2(1.0 - (1.0 - s).sqrt(), 1.0 - v);
        if let Some(share) = pad(ui, "Shade", 130.0, marker, |share| {
            shade(h, spread(share.x), 1.0 - share.y)
        }) {
            self.shade.s = spread(share.x);
            self.shade.v = 1.0 - share.y;
        }
        if let Some(share) = pad(ui, "Hue", 16.0, vec2(h, 0.5), |share| {
            shade(share.x, 1.0, 1.0)
        }) {
            self.shade.h = share.x;
        }
        if let Some(share) = pad(ui, "Alpha", 16.0, vec2(self.alpha, 0.5), |share| {
            shade(h, s, v).gamma_multiply(share.x)
        }) {
            self.alpha = (share.x * 100.0).round() / 100.0;
        }
        ui.horizontal(|ui| {
            ui.label("Glow")
                .on_hover_text("How many times brighter than white. Over 1, it blooms.");
            ui.spacing_mut().slider_width = PICKER_WIDTH - 90.0;
            let slider = Slider::new(&mut self.glow, 1.0..=MOST_GLOW)
                .logarithmic(true)
                .max_decimals(1)
                .suffix("×");
            named(
                ui.add(slider.clamping(eframe::egui::SliderClamping::Edits)),
                "Glow slider",
            );
        });
        *self != before
    }
}

/// A field of colours with a marker. While it is pressed, it gives the shares of its sides there.
fn pad(
    ui: &mut Ui,
    name: &str,
    height: f32,
    marker: Vec2,
    color: impl Fn(Vec2) -> Color32,
) -> Option<Vec2> {
    let (rect, response) =
        ui.allocate_exact_size(vec2(PICKER_WIDTH, height), Sense::click_and_drag());
    let is_bar = height < 2.0 * ROW_HEIGHT;
    if is_bar {
        checkers(ui.painter(), rect);
    }
    paint_blend(
        ui.painter(),
        rect,
        if is_bar { [36, 1] } else { [12, 12] },
        color,
    );
    ui.painter()
        .circle_stroke(rect.lerp_inside(marker), 5.5, (3.0, WELL));
    ui.painter()
        .circle_stroke(rect.lerp_inside(marker), 5.5, (1.5, BRIGHT));
    let pointer = as_button(response, name).interact_pointer_pos()?;
    Some((rect.clamp(pointer) - rect.min) / rect.size())
}
