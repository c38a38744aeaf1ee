//! Where a thing was when it was hit or found.

use glam::{Quat, Vec3};

use crate::math::Site;

/// A pose with no padding, since every context has room for one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub position: Vec3,
    pub(super) rotation: [f32; 4],
}

impl Placement {
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self {
            position,
            rotation: rotation.to_array(),
        }
    }

    pub fn site(self) -> Site {
        Site::at(self.position).rotated(Quat::from_array(self.rotation))
    }
}
