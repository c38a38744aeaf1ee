//! The picture, its switches, and what the mouse does in it.

use eframe::egui::{Align2, Color32, Frame, Rect, RichText, Sense, Ui, pos2, vec2};

use glam::Vec3;

use super::app::{Editor, show_finding};
use super::widgets::{FONT, as_button, strip, switch};
use crate::tools::document::Files;
use crate::tools::studio::{Lens, StudioOptions};
use crate::tools::viewer::orbit::{self, Projector};
use crate::tools::viewer::overlays::Overlay;
use crate::tools::viewer::problems;
use crate::tools::viewer::theme::{BRIGHT, ERROR, PANEL};
use crate::tools::viewer::timeline::UserAction;

/// Two opposite corners of where the studio stands its figure.
const FIGURE_BOUNDS: [Vec3; 2] = [Vec3::new(-1.8, 0.0, -0.2), Vec3::new(-1.2, 1.8, 0.2)];

/// What is drawn besides the effect.
pub(super) struct Shown {
    pub studio: StudioOptions,
    pub gizmos: bool,
    pub colliders: bool,
    /// Whether the emitter is being dragged about.
    pub holds_emitter: bool,
}

impl Default for Shown {
    fn default() -> Self {
        Self {
            studio: StudioOptions::default(),
            gizmos: true,
            colliders: false,
            holds_emitter: false,
        }
    }
}

impl Editor {
    pub fn viewport(&mut self, ui: &mut Ui, files: &Files) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let response = as_button(response, "Picture");
        let pixels = rect.size() * ui.ctx().pixels_per_point();
        let size = self.screen.as_ref().map_or(
            [pixels.x, pixels.y].map(|side| side.max(1.0) as u32),
            |screen| screen.fit(pixels),
        );
        let preview = &mut self.preview;
        let lens = |viewpoint| Lens { viewpoint, size };
        preview.aspect = size[0] as f32 / size[1] as f32;
        let before = preview.camera;
        orbit::steer(
            &mut preview.camera,
            &response,
            &Projector::new(lens(before), rect),
            true,
        );
        preview.wants_framing &= preview.camera == before;
        let projector = Projector::new(lens(preview.camera), rect);

        let painter = ui.painter_at(rect);
        if let Some(screen) = &mut self.screen {
            screen.studio.set_options(self.shown.studio);
            screen.studio.hidden.clone_from(&preview.hidden);
            let picture = screen.draw(&mut preview.timeline.stage, &projector.lens);
            painter.image(
                picture,
                rect,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        if self.shown.colliders {
            let overlay = Overlay {
                painter: &painter,
                projector: &projector,
                stage: &preview.timeline.stage,
            };
            overlay.colliders();
            overlay.targets();
        }
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.double_clicked())
            && let Some(solo) = &preview.solo
        {
            let site = orbit::site_along(
                preview.camera,
                projector.ray(pointer),
                &preview.timeline.stage,
            );
            preview
                .timeline
                .act(UserAction::Fire(solo.effect.clone(), site, Box::default()));
        }
        self.shown.holds_emitter = false;
        if self.shown.gizmos {
            self.gizmos(ui, files, &projector);
        }

        let inside = rect.shrink(8.0);
        let hint = match self.shown.studio.overdraw {
            true => "Layers of blending: blue 1, green 4, yellow 16, red 64, white 256",
            false => {
                "Drag to orbit, with Shift to pan.  Scroll to zoom.  Double-click to fire another."
            }
        };
        let ink = if self.shown.studio.daylight && !self.shown.studio.overdraw {
            Color32::from_black_alpha(190)
        } else {
            Color32::from_white_alpha(110)
        };
        painter.text(
            inside.center_bottom(),
            Align2::CENTER_BOTTOM,
            hint,
            FONT,
            ink,
        );
        self.switches(ui, inside);
        self.errors(ui, inside.with_min_y(inside.top() + 36.0));
        self.projector = Some(projector);
    }

    fn switches(&mut self, ui: &mut Ui, area: Rect) {
        let frame = Frame::new()
            .fill(PANEL.gamma_multiply(0.85))
            .corner_radius(5)
            .inner_margin(3);
        let mut bar = strip(
            ui,
            Rect::from_min_size(area.min, vec2(area.width(), 27.0)),
            false,
        );
        frame.show(&mut bar, |ui| {
            let Shown {
                studio,
                gizmos,
                colliders,
                ..
            } = &mut self.shown;
            switch(
                ui,
                &mut studio.daylight,
                "Daylight",
                "Noon in place of dusk",
            );
            if switch(
                ui,
                &mut studio.figure,
                "Figure",
                "A person 1.8 m tall, for scale",
            )
            .changed()
            {
                self.preview.also_framed = if studio.figure { &FIGURE_BOUNDS } else { &[] };
                self.preview.frame();
            }
            switch(
                ui,
                &mut studio.bloom,
                "Bloom",
                "Turn it off to see what a game with none would show",
            );
            switch(
                ui,
                &mut studio.overdraw,
                "Overdraw",
                "How many layers are blended in each pixel",
            );
            ui.separator();
            switch(
                ui,
                gizmos,
                "Gizmos",
                "Handles for the site, and for what is selected",
            );
            switch(
                ui,
                colliders,
                "Colliders",
                "Solid shapes, and what guided bodies steer for",
            );
            ui.separator();
            let preview = &mut self.preview;
            let help = "Run the scene's other plays too, such as those that make targets";
            self.needs_run |= preview.solo.is_some()
                && switch(ui, &mut preview.has_company, "With scene", help).changed();
            if ui
                .button("Fit")
                .on_hover_text("Point the camera at the effect: F")
                .clicked()
            {
                self.preview.frame();
            }
        });
    }

    fn errors(&mut self, ui: &mut Ui, area: Rect) {
        if !self.is_broken() {
            return;
        }
        problems::card(ui, area, ERROR, |ui| {
            ui.label(RichText::new(problems::heading(self.has_loaded)).color(BRIGHT));
            for finding in self
                .findings
                .iter()
                .filter(|finding| !finding.problem.is_warning())
            {
                ui.add_space(6.0);
                show_finding(ui, finding, &mut self.commands);
            }
        });
    }
}
