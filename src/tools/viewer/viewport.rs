//! The picture of the scene, and what the mouse does in it.

use eframe::egui::{
    Align2, Button, Color32, FontId, Key, Rect, Response, RichText, Sense, Ui, UiBuilder, pos2,
};

use super::orbit::{self, Projector};
use super::theme::{ACCENT, ERROR};
use super::{app::App, overlays::Overlay, problems, timeline::UserAction};
use crate::tools::studio::Lens;

const RELOAD_NOTICE_SECONDS: f32 = 2.0;

impl App<'_> {
    pub fn viewport(&mut self, ui: &mut Ui) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let size = self.screen.fit(rect.size() * ui.ctx().pixels_per_point());
        self.mouse(
            ui,
            &response,
            &Projector::new(
                Lens {
                    viewpoint: self.camera,
                    size,
                },
                rect,
            ),
        );

        let lens = Lens {
            viewpoint: self.camera,
            size,
        };
        let picture = self.screen.draw(&mut self.viewer.timeline.stage, &lens);
        let painter = ui.painter_at(rect);
        painter.image(
            picture,
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        let overlay = Overlay {
            painter: &painter,
            projector: &Projector::new(lens, rect),
            stage: &self.viewer.timeline.stage,
        };
        if self.toggles.colliders {
            overlay.colliders();
        }
        if self.toggles.targets {
            overlay.targets();
        }

        let font = FontId::proportional(13.0);
        let inside = rect.shrink(10.0);
        painter.text(
            inside.center_bottom(),
            Align2::CENTER_BOTTOM,
            self.hint(),
            font.clone(),
            Color32::from_white_alpha(150),
        );
        self.choices(&mut ui.new_child(UiBuilder::new().max_rect(inside)));
        if let Some(problem) = &self.viewer.problem {
            let heading = problems::heading(self.has_scene);
            problems::card(ui, inside, ERROR, |ui| {
                ui.label(RichText::new(heading).strong().size(14.0));
                for problem in problem.problems() {
                    ui.add_space(6.0);
                    problems::show(ui, problem);
                }
            });
        } else if self
            .reloaded
            .is_some_and(|moment| moment.elapsed().as_secs_f32() < RELOAD_NOTICE_SECONDS)
        {
            painter.text(
                inside.right_top(),
                Align2::RIGHT_TOP,
                "Reloaded",
                font,
                ACCENT,
            );
        }
    }

    fn choices(&mut self, ui: &mut Ui) {
        let mut digits = "1234567890".matches(char::is_numeric);
        ui.horizontal_wrapped(|ui| {
            for (index, name) in self.viewer.choices.iter().enumerate() {
                let digit = digits.next().unwrap_or_default();
                let button = Button::new((RichText::new(digit).weak(), name.as_str()));
                let is_keyed = Key::from_name(digit)
                    .is_some_and(|key| ui.input(|input| input.key_pressed(key)));
                if ui.add(button.selected(self.choice == index)).clicked() || is_keyed {
                    self.choice = index;
                }
            }
        });
    }

    fn hint(&self) -> String {
        let fire = self
            .selected
            .as_ref()
            .filter(|_| self.host.is_none())
            .map(|effect| format!("Click to fire \"{effect}\""));
        let first = self
            .viewer
            .hint
            .clone()
            .or(fire)
            .map(|hint| hint + ".   ")
            .unwrap_or_default();
        let drag = if self.host.is_some() {
            "Right-drag"
        } else {
            "Drag"
        };
        format!(
            "{first}{drag} to orbit, with Shift to pan.   Scroll to zoom.   F resets the camera."
        )
    }

    fn mouse(&mut self, ui: &Ui, response: &Response, projector: &Projector) {
        orbit::steer(&mut self.camera, response, projector, self.host.is_none());
        let left_down = ui.input(|input| input.pointer.primary_down());
        let pressed = response.clicked() || (response.is_pointer_button_down_on() && left_down);
        let ray = response
            .interact_pointer_pos()
            .filter(|_| pressed)
            .map(|pointer| projector.ray(pointer));
        if self.host.is_some() {
            self.aim = ray;
        } else if let (true, Some(ray), Some(effect)) =
            (response.clicked(), ray, self.selected.clone())
        {
            let site = orbit::site_along(self.camera, ray, &self.viewer.timeline.stage);
            self.viewer
                .timeline
                .act(UserAction::Fire(effect, site, Box::default()));
        }
    }
}
