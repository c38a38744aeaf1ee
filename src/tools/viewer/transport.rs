//! The bar that controls time, and the keys.

use eframe::egui::{
    Align, Button, ComboBox, Key, Layout, Modifiers, RichText, Slider, Ui, remap_clamp,
};

use super::{app::App, timeline::Timeline};

const SPEEDS: [f32; 6] = [0.02, 0.1, 0.25, 0.5, 1.0, 2.0];
/// The slider's length grows in steps of this many seconds, so that its handle is seen to move.
const SLIDER_SECONDS: f64 = 10.0;

impl App<'_> {
    pub fn transport(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.button("Restart").on_hover_text("R").clicked() {
                self.restart();
            }
            let label = if self.viewer.timeline.paused {
                "Play"
            } else {
                "Pause"
            };
            if ui
                .add(Button::new(label).min_size([52.0, 0.0].into()))
                .on_hover_text("Space")
                .clicked()
            {
                self.viewer.timeline.paused ^= true;
            }
            if ui
                .button("Step")
                .on_hover_text("Right arrow; left goes back")
                .clicked()
            {
                self.viewer.timeline.step_forward();
            }
            self.viewer.timeline.speed_list(ui);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.checkbox(&mut self.toggles.repeat, "Repeat")
                    .on_hover_text("Restart when every effect has finished");
                ui.label(
                    RichText::new(format!(
                        "{:7.2} s",
                        self.viewer.timeline.stage.engine().time()
                    ))
                    .monospace(),
                );
                self.time_slider(ui);
            });
        });
    }

    fn time_slider(&mut self, ui: &mut Ui) {
        let timeline = &self.viewer.timeline;
        let lap = (SLIDER_SECONDS * timeline.stage.engine().settings().hz).ceil() as u64;
        let mut step = timeline.position();
        ui.spacing_mut().slider_width = ui.available_width().max(20.0);
        let end = timeline.farthest.max(1).next_multiple_of(lap);
        let slider = ui.add(
            Slider::new(&mut step, 0..=end)
                .show_value(false)
                .smart_aim(false),
        );
        // egui's slider misses a tap that begins and ends within one frame.
        let tap =
            ui.input(|input| input.pointer.primary_pressed() && input.pointer.primary_released());
        if slider.changed() {
            self.seek(step);
        } else if let Some(pointer) = slider.hover_pos().filter(|_| tap) {
            let rail = slider.rect.x_range().shrink(slider.rect.height() / 2.5);
            self.seek(remap_clamp(pointer.x, rail, 0.0..=end as f32) as u64);
        }
    }

    pub fn keys(&mut self, ui: &Ui) {
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let toggles = [
            (Key::C, &mut self.toggles.colliders),
            (Key::T, &mut self.toggles.targets),
            (Key::M, &mut self.toggles.sound),
            (Key::H, &mut self.toggles.sidebar),
        ];
        toggles
            .into_iter()
            .for_each(|(key, switch)| *switch ^= presses(key) % 2 == 1);
        if presses(Key::R) > 0 {
            self.restart();
        }
        if presses(Key::F) > 0 {
            self.camera = self.viewer.home;
        }
        if self.viewer.timeline.keys(ui) {
            self.forget_the_past();
        }
    }
}

impl Timeline {
    pub fn speed_list(&mut self, ui: &mut Ui) {
        let speeds = ComboBox::from_id_salt("speed")
            .width(64.0)
            .selected_text(format!("{}×", self.speed))
            .show_ui(ui, |ui| {
                for choice in SPEEDS {
                    ui.selectable_value(&mut self.speed, choice, format!("{choice}×"));
                }
            });
        speeds.response.on_hover_text("Speed: up and down arrows");
    }

    /// Obeys the space bar and the arrows, and gives whether they wound it back.
    pub fn keys(&mut self, ui: &Ui) -> bool {
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        self.paused ^= presses(Key::Space) % 2 == 1;
        let choice = SPEEDS.partition_point(|&slower| slower < self.speed) + presses(Key::ArrowUp);
        self.speed = SPEEDS[choice
            .saturating_sub(presses(Key::ArrowDown))
            .min(SPEEDS.len() - 1)];
        if presses(Key::ArrowRight) > 0 {
            self.step_forward();
        }
        let back = presses(Key::ArrowLeft);
        if back > 0 {
            self.pause_at(self.position().saturating_sub(back as u64));
        }
        back > 0
    }
}
