//! What each body has left of its `health`.

use super::BodyStore;
use crate::program::BodySystem;

/// What is left counts as none if it is under this share of the last blow. So ten blows of 0.1 kill
/// a body that has 1, however they round.
const ROUNDING: f32 = 1e-4;

impl BodyStore {
    /// `None` if its system has none.
    #[inline]
    pub fn health(&self, slot: usize, body: &BodySystem) -> Option<f32> {
        body.health
            .map(|full| self.health_left.get(slot).unwrap_or(full))
    }

    pub fn is_out_of_health(&self, slot: usize, body: &BodySystem) -> bool {
        self.health(slot, body) == Some(0.0)
    }

    pub fn set_health(&mut self, slot: usize, health: f32) {
        self.health_left.set(slot, Some(health));
    }

    /// A negative amount heals up to the system's `health`, and leaves one that has more as it is.
    pub fn hurt(&mut self, slot: usize, body: &BodySystem, amount: f32) {
        if let Some((full, health)) = body.health.zip(self.health(slot, body)) {
            let left = (health - amount).min(full.max(health));
            self.set_health(
                slot,
                if left > ROUNDING * amount.max(0.0) {
                    left
                } else {
                    0.0
                },
            );
        }
    }
}
