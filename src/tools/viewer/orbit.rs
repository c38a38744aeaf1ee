//! Moving the camera with the mouse, and going between the screen and the world.

use eframe::egui::{PointerButton, Pos2, Rect, Response, pos2};
use glam::{Mat4, Vec2, Vec3, Vec4};
use rapier3d::prelude::{QueryFilter, Ray};

use crate::defs::Viewpoint;
use crate::math::Site;
use crate::tools::scene::Stage;
use crate::tools::studio::Lens;

const RADIANS_PER_POINT: f32 = 0.006;
/// The steepest pitch, in radians. It stops short of straight up or down, where the horizon would
/// flip.
const STEEPEST: f32 = 1.55;
/// A click fires from this many metres off a surface, so that nothing is born inside it.
const CLEARANCE: f32 = 0.02;

/// Orbits, pans and zooms by what the mouse does in the picture. The right button always orbits.
pub(crate) fn steer(
    camera: &mut Viewpoint,
    picture: &Response,
    projector: &Projector,
    left_orbits: bool,
) {
    let drag = Vec2::new(picture.drag_delta().x, picture.drag_delta().y);
    let shift = picture.ctx.input(|input| input.modifiers.shift);
    let orbits = picture.dragged_by(PointerButton::Secondary) || (picture.dragged() && left_orbits);
    if picture.dragged_by(PointerButton::Middle) || (orbits && shift) {
        let slide = projector.slide(drag);
        camera.at += slide;
        camera.look_at += slide;
    } else if orbits {
        turn(camera, drag);
    }
    let factor = (picture.ctx)
        .input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.003).exp());
    if picture.hovered() && factor != 1.0 {
        zoom(camera, factor);
    }
}

/// The site of a click: on the first prop that the ray meets, facing out. Failing that it is on
/// the ground, or else in the air.
pub(crate) fn site_along(camera: Viewpoint, direction: Vec3, stage: &Stage) -> Site {
    let eye = camera.at;
    let world = stage.engine().physics();
    let reach = eye.distance(camera.look_at);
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

/// Turns the camera round what it looks at, by a drag in points.
fn turn(camera: &mut Viewpoint, drag: Vec2) {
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

fn zoom(camera: &mut Viewpoint, factor: f32) {
    let offset = camera.at - camera.look_at;
    camera.at = camera.look_at
        + offset.normalize_or(Vec3::Z) * (offset.length() / factor).clamp(0.1, 5000.0);
}

/// A lens, and the part of the window that it fills.
pub(crate) struct Projector {
    pub lens: Lens,
    pub rect: Rect,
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

    /// Where a point is seen, unless it is behind the camera.
    pub fn point(&self, point: Vec3) -> Option<Pos2> {
        self.line(point, point).map(|[place, _]| place)
    }

    /// How long a thing at `position` is if it looks one point long.
    #[cfg(feature = "cli")]
    pub fn metres_per_point(&self, position: Vec3) -> f32 {
        let depth = (self.world_to_clip * position.extend(1.0)).w.max(1e-3);
        2.0 * depth / (self.lens.projection().y_axis.y * self.rect.height())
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
