//! What the bodies of a system add to the gameplay hash.

use super::BodyStore;
use crate::math::{Canonical, Key};
use crate::program::{CompiledSystem, Names};
use crate::sim::plays::Plays;

impl BodyStore {
    pub fn mix_gameplay_into(
        &self,
        key: Key,
        system: &CompiledSystem,
        plays: &Plays,
        names: &Names,
    ) -> Key {
        let key = key
            .with(system.key.0)
            .with(self.counts.born)
            .with_floats([self.sight.shrunk, self.sight.shrinking]);
        self.living().fold(key, |key, slot| {
            let motion = &self.motion[slot];
            let record = &self.records[slot];
            let mut key = key
                .with(record.serial)
                .with(record.key.0)
                .with(self.flags[slot].into())
                .with(motion.ends_at.canonical_bits())
                .with_vectors([motion.position, motion.velocity, *self.spin.get(slot)])
                .with_floats(record.rotation)
                .with_floats([self.size_of(slot)]);
            for collider in self.touching.get(slot) {
                key = key.with(collider.into_raw_parts().0.into());
            }
            key = self.lookouts.get(slot).mix_into(key);
            key = key.with_floats(*self.health_left.get(slot));
            key = key.with_vectors(*self.plane_origins.get(slot));
            key = self
                .touching_bodies
                .get(slot)
                .iter()
                .fold(key, |key, other| key.with(other.serial));
            key = self.manoeuvres.get(slot).map_or(key, |it| it.mix_into(key));
            key = self.rides.get(slot).map_or(key, |ride| ride.mix_into(key));
            key = self
                .pierced_tags
                .get(slot)
                .iter()
                .fold(key, |key, &tag| key.with(tag));
            key = self.steering.get(slot).mix_into(key, names);
            key = plays.mix_play_into(record.play, key.with(record.born.canonical_bits()), names);
            self.common.mix_gameplay_into(slot, system, key)
        })
    }
}
