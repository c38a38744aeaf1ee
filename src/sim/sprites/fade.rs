//! `fade_on_stop`: sprites that fade out when what they belong to ends.

use super::store::{Moment, SpriteStore};
use crate::math::Clock;
use crate::program::SpriteSystem;
use crate::sim::plays::{Follows, Plays};

impl SpriteStore {
    /// Starts the fade of each sprite whose carrier has ended or, if it has none, whose effect has
    /// been stopped.
    pub(super) fn start_fades(&mut self, seconds: f32, plays: &Plays, clock: &Clock) {
        let mut last = None;
        let mut stops_at = f64::INFINITY;
        for row in 0..self.len() {
            let owner = (self.carrier(row), self.play(row));
            if last.replace(owner) != Some(owner) {
                stops_at = self.stops_at(row, plays);
            }
            if stops_at <= clock.end && *self.faded_at.get(row) == Moment::NEVER {
                let start = ((stops_at - self.epoch) as f32).max(self.born[row]);
                // It ends in the next step at the soonest.
                self.faded_at
                    .set(row, Moment((start + seconds).max(self.now)));
                self.due[row] = (clock.step as u8).wrapping_add(1);
            }
        }
    }

    /// When a sprite's fade is to start, or infinity.
    #[inline]
    pub(super) fn stops_at(&self, row: usize, plays: &Plays) -> f64 {
        let effect = &plays.anchors[plays[self.play(row)].anchor];
        let carrier = self.carrier(row).map_or(effect, |id| &plays.anchors[id]);
        match carrier.follows {
            // A wall may never go, so what rides on one heeds its effect too.
            Follows::Thing(_) => carrier.ends_at.min(effect.ends_at),
            _ => carrier.ends_at,
        }
    }

    /// What its alpha is multiplied by, `ago` seconds before the end of the step.
    #[inline]
    pub fn fade(&self, row: usize, sprite: &SpriteSystem, ago: f32) -> f32 {
        ((self.faded_at.get(row).0 - (self.now - ago)) * sprite.fade_rate()).clamp(0.0, 1.0)
    }
}
