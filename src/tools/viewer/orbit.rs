//! Moving the camera with the mouse, and going between the screen and the world.

use eframe::egui::{Pos2, Rect, pos2};
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::defs::Viewpoint;
use crate::tools::studio::Lens;

const RADIANS_PER_POINT: f32 = 0.006;
/// The steepest pitch, in radians. It stops short of straight up or down, where the horizon would
/// flip.
const STEEPEST: f32 = 1.55;

/// Turns the camera round what it looks at, by a drag in points.
pub(super) fn turn(camera: &mut Viewpoint, drag: Vec2) {
    let offset = camera.at - camera.look_at;
    let yaw = offset.x.atan2(offset.z) - drag.x * RADIANS_PER_POINT;
    let pitch = (offset.y.atan2(offset.x.hypot(offset.z)) + drag.y * RADIANS_PER_POINT)
        .clamp(-STEEPEST, STEEPEST);
    let direction = Vec3::new(
        yaw.sin() * pitch.cos(),
        pitch.sin(),
        yaw.cos() * pitch.cos(),
    );
    camera.at = camera.look_at + direction * offset.length();
}

pub(super) fn zoom(camera: &mut Viewpoint, factor: f32) {
    let offset = camera.at - camera.look_at;
    camera.at = camera.look_at
        + offset.normalize_or(Vec3::Z) * (offset.length() / factor).clamp(0.1, 5000.0);
}

/// A lens, and the part of the window that it fills.
pub(super) struct Projector {
    lens: Lens,
    rect: Rect,
    world_to_clip: Mat4,
}

impl Projector {
    pub fn new(lens: Lens, rect: Rect) -> Self {
        Self {
            lens,
            rect,
            world_to_clip: lens.projection() * lens.view(),
        }
    }

    /// The unit direction from the camera through a point of the window.
    pub fn ray(&self, point: Pos2) -> Vec3 {
        let share = (point - self.rect.center()) / self.rect.size() * 2.0;
        let local = self
            .lens
            .projection()
            .inverse()
            .project_point3(Vec3::new(share.x, -share.y, 1.0));
        self.lens
            .view()
            .inverse()
            .transform_vector3(local)
            .normalize_or(Vec3::NEG_Z)
    }

    /// How far to move the camera so that what it looks at follows a drag.
    pub fn slide(&self, drag: Vec2) -> Vec3 {
        let centre = self.rect.center();
        (self.ray(centre) - self.ray(pos2(centre.x + drag.x, centre.y + drag.y)))
            * self.lens.reach()
    }

    /// The part of a line that is in front of the camera.
    pub fn line(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let [from, to] = [from, to].map(|point| self.world_to_clip * point.extend(1.0));
        // With reversed depth, z is the distance of the near plane and w is the point's.
        let ahead = |clip: Vec4| clip.w - clip.z;
        let cut = |end: Vec4, other: Vec4| match ahead(end) {
            0.0.. => end,
            behind => end.lerp(other, behind / (behind - ahead(other))),
        };
        let place = |clip: Vec4| {
            self.rect
                .lerp_inside([0.5 + 0.5 * clip.x / clip.w, 0.5 - 0.5 * clip.y / clip.w])
        };
        (ahead(from).max(ahead(to)) > 0.0).then(|| [cut(from, to), cut(to, from)].map(place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_on_a_ray_is_drawn_under_the_pointer() {
        let lens = Lens {
            viewpoint: Viewpoint::default(),
            size: [800, 400],
        };
        let projector = Projector::new(
            lens,
            Rect::from_min_max(pos2(200.0, 0.0), pos2(1000.0, 400.0)),
        );
        let ray = projector.ray(pos2(700.0, 50.0));
        assert!(ray.x > 0.0 && ray.y > 0.0);
        let ends = projector
            .line(lens.viewpoint.at + ray * 30.0, lens.viewpoint.at - ray)
            .unwrap();
        assert!(
            ends.iter().all(|end| end.distance(pos2(700.0, 50.0)) < 0.5),
            "{ends:?}"
        );
    }
}
