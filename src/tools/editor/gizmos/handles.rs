//! The lines and the handles that gizmos are made of.

use std::f32::consts::TAU;

use eframe::egui::{Color32, CursorIcon, Rect, Sense, vec2};
use glam::Vec3;

use super::Gizmos;
use crate::tools::editor::widgets::as_button;
use crate::tools::viewer::theme::WELL;

const AXES: [(&str, Color32); 3] = [
    ("X", Color32::from_rgb(240, 95, 95)),
    ("Y", Color32::from_rgb(130, 215, 95)),
    ("Z", Color32::from_rgb(95, 150, 250)),
];
/// In points on the screen.
const AXIS_LENGTH: f32 = 48.0;

impl Gizmos<'_> {
    /// Three arrows that move a point.
    pub(super) fn axes(&mut self, name: &str, position: Vec3, axes: [Vec3; 3]) -> Option<Vec3> {
        let length = self.metres(position, AXIS_LENGTH);
        let moves = axes.into_iter().zip(AXES).map(|(axis, (letter, color))| {
            self.line(position, position + axis * length, color);
            Some(
                position
                    + axis
                        * (self.slide(
                            &format!("{name} {letter}"),
                            position,
                            axis,
                            length,
                            color,
                        )? - length),
            )
        });
        moves.fold(None, Option::or)
    }

    /// A handle `distance` along a line. While it is dragged, this gives its new distance.
    pub(super) fn slide(
        &self,
        name: &str,
        origin: Vec3,
        axis: Vec3,
        distance: f32,
        color: Color32,
    ) -> Option<f32> {
        let ray = self.handle(
            name,
            name.rsplit('.').next().unwrap_or(name),
            origin + axis * distance,
            color,
        )?;
        let facing = self
            .projector
            .lens
            .camera()
            .forward
            .reject_from_normalized(axis)
            .try_normalize()?;
        Some((self.on_plane(ray, origin, facing)? - origin).dot(axis))
    }

    /// A handle that moves across the picture.
    pub(super) fn free(&self, name: &str, help: &str, place: Vec3, color: Color32) -> Option<Vec3> {
        self.on_plane(
            self.handle(name, help, place, color)?,
            place,
            self.projector.lens.camera().forward,
        )
    }

    /// Draws a handle. While it is dragged, this gives the ray through the pointer.
    pub(super) fn handle(
        &self,
        name: &str,
        help: &str,
        place: Vec3,
        color: Color32,
    ) -> Option<Vec3> {
        let id = self.ui.scope_id().with(name);
        let is_held = self.ui.ctx().is_being_dragged(id);
        let centre = self
            .projector
            .point(place)
            .filter(|&centre| is_held || self.projector.rect.contains(centre))?;
        let response = self.ui.interact(
            Rect::from_center_size(centre, vec2(15.0, 15.0)),
            id,
            Sense::click_and_drag(),
        );
        let response = as_button(response, format!("Handle {name}"))
            .on_hover_cursor(CursorIcon::Grab)
            .on_hover_text(help);
        self.painter.circle(
            centre,
            if response.hovered() || is_held {
                6.0
            } else {
                4.5
            },
            color,
            (1.0, WELL),
        );
        let pointer = response
            .interact_pointer_pos()
            .filter(|_| response.dragged())?;
        Some(self.projector.ray(pointer))
    }

    pub(super) fn on_plane(&self, ray: Vec3, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let eye = self.projector.lens.viewpoint.at;
        let distance = (point - eye).dot(normal) / ray.dot(normal);
        (0.0..20.0 * self.projector.lens.reach())
            .contains(&distance)
            .then(|| eye + ray * distance)
    }

    /// The unit vector square to `axis` that is seen at its longest, toward the right if it can be.
    pub(super) fn across(&self, axis: Vec3) -> Vec3 {
        let side = self.projector.lens.camera().forward.cross(axis);
        side.normalize_or(axis.any_orthonormal_vector())
    }

    pub(super) fn metres(&self, position: Vec3, points: f32) -> f32 {
        self.projector.metres_per_point(position) * points
    }

    pub(super) fn line(&self, from: Vec3, to: Vec3, color: Color32) {
        if let Some(ends) = self.projector.line(from, to) {
            self.painter
                .line_segment(ends, (1.25, color.gamma_multiply(0.85)));
        }
    }

    pub(super) fn arrow(&self, from: Vec3, to: Vec3, color: Color32) {
        self.line(from, to, color);
        if let Some([from, to]) = self.projector.line(from, to) {
            let back = (from - to).normalized() * 7.0;
            for side in [-0.5, 0.5] {
                self.painter
                    .line_segment([to, to + back + back.rot90() * side], (1.25, color));
            }
        }
    }

    pub(super) fn circle(&self, centre: Vec3, normal: Vec3, radius: f32, color: Color32) {
        const PIECES: u8 = 48;
        let (right, up) = normal.any_orthonormal_pair();
        let point = |piece: u8| {
            let (sine, cosine) = (TAU * f32::from(piece) / f32::from(PIECES)).sin_cos();
            centre + (right * cosine + up * sine) * radius
        };
        (0..PIECES).for_each(|piece| self.line(point(piece), point(piece + 1), color));
    }
}
