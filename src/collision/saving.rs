//! What a save and a load need of the table of surfaces.

use rapier3d::prelude::{ActiveHooks, Collider, ColliderHandle, PhysicsWorld};

use super::surfaces::{Surfaces, index_of};
use crate::collections::Column;

impl Surfaces {
    /// Whether a collider is a particle's. A host may have put another world in the place of the
    /// one that had the particle, so the handle alone does not show it.
    pub fn is_particle(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        self.particle(handle).is_some_and(|particle| {
            collider.parent() == Some(particle.body)
                && collider
                    .active_hooks()
                    .contains(ActiveHooks::MODIFY_SOLVER_CONTACTS)
                && !self.is_described(handle)
        })
    }

    /// Takes every particle out of the tables, and out of `world`.
    pub fn remove_all_particles(&mut self, world: &mut PhysicsWorld) {
        for particle in self.particles.iter().flatten() {
            let collider = world.colliders.get(particle.handle);
            if collider.is_some_and(|collider| self.is_particle(particle.handle, collider)) {
                world.remove_body(particle.body);
            }
        }
        self.particles.clear();
        self.bodies = Column::default();
    }

    /// What the random draws about a collider, and its place among those that a search finds, follow
    /// from. It lasts through a save, as a handle may not.
    #[inline]
    pub fn number(&self, handle: ColliderHandle) -> u32 {
        match *self.numbers.get(index_of(handle)) {
            Some((own, number)) if own == handle => number,
            _ => handle.into_raw_parts().0,
        }
    }

    /// Each handle is one of a collider that is in the world.
    pub fn set_numbers(&mut self, numbers: impl Iterator<Item = (ColliderHandle, u32)>) {
        self.numbers = Column::default();
        for (handle, number) in numbers.filter(|it| it.0.into_raw_parts().0 != it.1) {
            self.numbers.set(index_of(handle), Some((handle, number)));
        }
    }
}
