//! The studio's camera.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};

use crate::defs::Viewpoint;
use crate::draw::Camera;

/// The vertical field of view, in a picture at least as wide as `FRAMING`. A narrower one shows
/// more height, not less width.
const FIELD_OF_VIEW: f32 = 45f32.to_radians();
const FRAMING: f32 = 16.0 / 9.0;
/// The bound on batches that are interleaved by depth.
const MAX_BATCHES: usize = 256;

/// A level perspective camera, and the size of its picture in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// Where it is, and what it looks at.
    pub viewpoint: Viewpoint,
    /// The width and height of its picture.
    pub size: [u32; 2],
}

impl Lens {
    /// What the simulation is asked to draw for.
    pub(crate) fn camera(&self) -> Camera {
        self.eye()
            .with_frustum(self.projection() * self.view())
            .interleaved(MAX_BATCHES)
    }

    fn eye(&self) -> Camera {
        Camera::new(
            self.viewpoint.at,
            self.viewpoint.look_at - self.viewpoint.at,
        )
    }

    /// The distance to what it looks at, which serves as the scale of the scene.
    pub(crate) fn reach(&self) -> f32 {
        self.viewpoint
            .at
            .distance(self.viewpoint.look_at)
            .clamp(0.05, 1e5)
    }

    pub(crate) fn view(&self) -> Mat4 {
        let Camera {
            position, forward, ..
        } = self.eye();
        let up = if forward.y.abs() > 0.9999 {
            Vec3::Z * forward.y
        } else {
            Vec3::Y
        };
        view::look_to_mat4(position, forward, up)
    }

    pub(crate) fn projection(&self) -> Mat4 {
        let aspect = self.size[0] as f32 / self.size[1] as f32;
        let height = (FIELD_OF_VIEW / 2.0).tan() * (FRAMING / aspect).clamp(1.0, 2.0);
        directx::perspective_infinite_reverse(
            2.0 * height.atan(),
            aspect,
            (self.reach() * 0.01).min(0.2),
        )
    }
}
