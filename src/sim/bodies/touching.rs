//! Which colliders each body is in contact with.

use rapier3d::prelude::ColliderHandle;

use super::{BodyStore, flag};

impl BodyStore {
    #[inline]
    fn find_touch(&self, slot: usize, collider: ColliderHandle) -> Result<usize, usize> {
        self.touching
            .get(slot)
            .binary_search_by_key(&collider.into_raw_parts(), |held| held.into_raw_parts())
    }

    #[inline]
    pub fn is_touching(&self, slot: usize, collider: ColliderHandle) -> bool {
        self.has(slot, flag::TOUCHING) && self.find_touch(slot, collider).is_ok()
    }

    pub fn touch(&mut self, slot: usize, collider: ColliderHandle) {
        if let Err(place) = self.find_touch(slot, collider) {
            self.touching.get_mut(slot).insert(place, collider);
            self.set(slot, flag::TOUCHING, true);
        }
    }

    /// Notes a tag that a body passes through, and returns whether that is for the first time.
    pub fn pierce_tag(&mut self, slot: usize, tag: u64) -> bool {
        let tags = self.pierced_tags.get_mut(slot);
        tags.binary_search(&tag)
            .inspect_err(|&place| tags.insert(place, tag))
            .is_err()
    }

    pub fn let_go(&mut self, slot: usize, collider: ColliderHandle) {
        if let Ok(place) = self.find_touch(slot, collider) {
            self.touching.get_mut(slot).remove(place);
            self.set(slot, flag::TOUCHING, !self.touching.get(slot).is_empty());
        }
    }
}
