//! A site that is fixed to another, as that of an `Effect` with `offset` or `aim` is.

use glam::{Quat, Vec3};

use crate::math::Site;

/// Makes one site from another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mount {
    /// In the axes of the other site, and in world axes.
    pub(super) offset: Vec3,
    pub(super) world_offset: Vec3,
    /// From the other site or, if it is held, from the world.
    pub(super) rotation: Quat,
    pub(super) is_held: bool,
}

impl Mount {
    pub fn new(offset: Vec3, rotation: Quat, is_held: bool) -> Self {
        Self {
            offset,
            world_offset: Vec3::ZERO,
            rotation,
            is_held,
        }
    }

    pub fn changes_nothing(&self) -> bool {
        *self == Self::new(Vec3::ZERO, Quat::IDENTITY, false)
    }

    #[inline]
    pub fn apply(&self, site: Site) -> Site {
        let rotation = match self.is_held {
            true => self.rotation,
            false => (site.rotation * self.rotation).normalize(),
        };
        Site::at(site.position + site.rotation * self.offset + self.world_offset)
            .rotated(rotation)
            .moving(site.velocity)
    }

    /// The mount that does what this one does and then what `next` does.
    pub fn then(mut self, next: &Self) -> Self {
        let offset = if self.is_held {
            &mut self.world_offset
        } else {
            &mut self.offset
        };
        *offset += self.rotation * next.offset;
        self.world_offset += next.world_offset;
        self.rotation = match next.is_held {
            true => next.rotation,
            false => (self.rotation * next.rotation).normalize(),
        };
        self.is_held |= next.is_held;
        self
    }
}
