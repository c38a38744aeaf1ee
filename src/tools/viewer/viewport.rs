//! The picture of the scene, and what the mouse does in it.

use eframe::egui::{
    self, Align2, Color32, FontId, PointerButton, Rect, Response, RichText, Sense, Ui, pos2, vec2,
};
use glam::{Vec2, Vec3};
use rapier3d::prelude::{QueryFilter, Ray};

use super::app::{ACCENT, App};
use super::orbit::{self, Projector};
use super::{overlays::Overlay, timeline::UserAction};
use crate::math::Site;
use crate::tools::studio::Lens;

const RELOAD_NOTICE_SECONDS: f32 = 2.0;
/// A click fires from this many metres off a surface, so that nothing is born inside it.
const CLEARANCE: f32 = 0.02;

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
        if let Some(problem) = &self.viewer.problem {
            show_problem(ui, inside, problem, self.has_scene);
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
        let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
        let (shift, left_down) =
            ui.input(|input| (input.modifiers.shift, input.pointer.primary_down()));
        let orbits = response.dragged_by(PointerButton::Secondary)
            || (response.dragged() && self.host.is_none());
        if response.dragged_by(PointerButton::Middle) || (orbits && shift) {
            let slide = projector.slide(drag);
            (self.camera.at, self.camera.look_at) =
                (self.camera.at + slide, self.camera.look_at + slide);
        } else if orbits {
            orbit::turn(&mut self.camera, drag);
        }
        let zoom =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.003).exp());
        if response.hovered() && zoom != 1.0 {
            orbit::zoom(&mut self.camera, zoom);
        }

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
            let site = self.site_along(ray);
            self.viewer
                .timeline
                .act(UserAction::Fire(effect, site, Box::default()));
        }
    }

    /// The site of a click: on the first prop that the ray meets, facing out. Failing that it is on
    /// the ground, or else in the air.
    fn site_along(&self, direction: Vec3) -> Site {
        let eye = self.camera.at;
        let world = self.viewer.timeline.stage.engine().physics();
        let reach = eye.distance(self.camera.look_at);
        let solids = QueryFilter::default().exclude_sensors();
        let prop =
            world.cast_ray_and_get_normal(&Ray::new(eye, direction), 20.0 * reach, false, solids);
        let ground =
            Some(-eye.y / direction.y).filter(|distance| (0.0..20.0 * reach).contains(distance));
        let (distance, normal) = prop.map_or((ground.unwrap_or(reach), Vec3::Y), |(_, hit)| {
            (hit.time_of_impact, hit.normal)
        });
        Site::at(eye + direction * distance + normal * CLEARANCE).facing(normal)
    }
}

fn show_problem(ui: &mut Ui, area: Rect, problem: &str, has_scene: bool) {
    const RED: Color32 = Color32::from_rgb(255, 110, 100);
    let heading = match has_scene {
        true => "The file does not load. The last good version is still running.",
        false => "The file does not load. It will start when you save one that does.",
    };
    let frame = egui::Frame::new()
        .fill(Color32::from_rgba_unmultiplied(34, 12, 14, 240))
        .stroke((1.0, RED));
    let area = Rect::from_min_size(area.min, area.size() * vec2(1.0, 0.6));
    frame.corner_radius(4).inner_margin(10).show(
        &mut ui.new_child(egui::UiBuilder::new().max_rect(area)),
        |ui| {
            ui.label(RichText::new(heading).color(RED).size(14.0));
            egui::ScrollArea::both()
                .auto_shrink([false, true])
                .show(ui, |ui| {
                    ui.add(
                        egui::Label::new(
                            RichText::new(problem.trim_end())
                                .monospace()
                                .color(Color32::from_gray(235)),
                        )
                        .extend()
                        .selectable(true),
                    );
                });
        },
    );
}
