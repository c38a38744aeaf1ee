//! Uploads that are kept while they are in use.

use std::collections::BTreeMap;

/// An unused upload is kept for this many frames, which is long enough to span the gaps in an
/// effect that comes and goes.
pub(super) const GRACE_FRAMES: u32 = 1800;

/// A map that forgets what has not been asked for lately, such as the old version of an edited
/// texture.
pub(super) struct Cache<K, V>(BTreeMap<K, (V, u32)>);

impl<K: Ord, V> Cache<K, V> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        let (value, idle) = self.0.entry(key).or_insert_with(|| (make(), 0));
        *idle = 0;
        value
    }

    pub fn begin_frame(&mut self) {
        self.0.retain(|_, (_, idle)| {
            *idle += 1;
            *idle <= GRACE_FRAMES
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_what_is_used_and_forgets_the_rest() {
        let mut cache = Cache::new();
        cache.get("idle", || "old");
        cache.get("busy", || "old");
        for _ in 0..=GRACE_FRAMES {
            cache.begin_frame();
            assert_eq!(*cache.get("busy", || "new"), "old");
        }
        assert_eq!(*cache.get("idle", || "new"), "new");
    }
}
