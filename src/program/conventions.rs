//! What a host has chosen for all of its libraries.

use glam::Vec3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Conventions {
    /// Of unit length.
    pub up: Vec3,
    /// For the rapier body and collider of each `Rigid` particle.
    pub user_data: u128,
}

impl Default for Conventions {
    fn default() -> Self {
        Self {
            up: Vec3::Y,
            user_data: 0,
        }
    }
}
