//! What a game can set for each play: scale, intensity, tint and variables.

use eframe::egui::{CollapsingHeader, RichText, ScrollArea, Slider, SliderClamping, Ui, vec2};

use super::app::Editor;
use super::inspector::color;
use super::widgets::{ROW_HEIGHT, named, paint_text, strip};
use crate::tools::viewer::theme::TEXT;

impl Editor {
    pub fn play_sliders(&mut self, ui: &mut Ui) {
        let Some(solo) = &mut self.preview.solo else {
            return;
        };
        let before = solo.clone();
        let heading = CollapsingHeader::new(RichText::new("As a game plays it").color(TEXT))
            .default_open(true);
        let section = heading.show_unindented(ui, |ui| {
            ScrollArea::vertical()
                .max_height(170.0)
                .min_scrolled_height(170.0)
                .show(ui, |ui| {
                    let line = |ui: &mut Ui, name: &str| {
                        let (_, rect) =
                            ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT - 1.0));
                        paint_text(
                            ui.painter(),
                            rect.with_max_x(rect.left() + 66.0),
                            &[(name, TEXT)],
                        );
                        let mut line = strip(ui, rect.with_min_x(rect.left() + 70.0), false);
                        line.spacing_mut().slider_width = line.available_width() - 52.0;
                        line
                    };
                    let scale = Slider::new(&mut solo.scale, 0.1..=10.0)
                        .logarithmic(true)
                        .max_decimals(2);
                    named(line(ui, "scale").add(scale), "Play scale");
                    named(
                        line(ui, "intensity")
                            .add(Slider::new(&mut solo.intensity, 0.0..=4.0).max_decimals(2)),
                        "Play intensity",
                    );
                    solo.tint = color::swatch(&mut line(ui, "tint"), solo.tint, "Play tint", 0.0)
                        .unwrap_or(solo.tint);
                    let staged = solo
                        .play(&self.library)
                        .map(|play| play.vars)
                        .unwrap_or_default();
                    let vars = self.library.defs().vars.iter();
                    for (name, &default) in
                        vars.filter(|(name, _)| self.preview.words.contains(*name))
                    {
                        let given = staged.get(name).or(self.preview.vars.get(name));
                        let mut value = given.copied().unwrap_or(default);
                        let range = (2.0 * default).min(0.0)..=(2.0 * default).max(1.0);
                        let slider = Slider::new(&mut value, range)
                            .clamping(SliderClamping::Never)
                            .max_decimals(2);
                        if named(line(ui, name).add(slider), format!("Play {name}")).changed() {
                            solo.vars.insert(name.clone(), value.clamp(-1e12, 1e12));
                        }
                    }
                });
        });
        section
            .header_response
            .on_hover_text("What a game can set for each play. None of it is saved.");
        self.needs_run |= *solo != before;
    }
}
