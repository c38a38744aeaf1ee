//! Fits sprites to the gameplay that a replay has corrected.

use super::store::{Moment, SpriteStore};
use crate::math::Clock;
use crate::program::SpriteSystem;
use crate::sim::plays::{Plays, Renumbering};

impl SpriteStore {
    /// It reads each sprite only for what has changed.
    pub fn rejoin(
        &mut self,
        sprite: &SpriteSystem,
        ids: &Renumbering<'_>,
        plays: &Plays,
        clock: &Clock,
    ) {
        if !ids.keeps_plays {
            self.plays.iter_mut().for_each(|play| ids.play(play));
        }
        let carriers = self.carrier.stored_mut().iter_mut().flatten();
        carriers.for_each(|anchor| ids.anchor(anchor));
        self.common.renumber(ids);
        self.trails.renumber(ids);
        if !ids.moved.is_empty() {
            self.carry_to_corrected_sites(ids);
        }
        if sprite.fade_on_stop.is_some() {
            if ids.any_revived {
                self.undo_fades(plays);
            }
        } else if self.has_endless() && !ids.orphans.is_empty() {
            self.end_endless_orphans(ids, plays, clock);
        }
    }

    fn has_endless(&self) -> bool {
        self.range_unknown_until == f64::INFINITY
    }

    fn carry_to_corrected_sites(&mut self, ids: &Renumbering<'_>) {
        for row in 0..self.carrier.stored().len() {
            let place = |anchor| ids.moved.binary_search_by_key(&anchor, |it| it.0).ok();
            if let Some(place) = self.carrier(row).and_then(place) {
                let [from, to] = &ids.moved[place].1;
                self.carry(row, from, to);
            }
        }
    }

    fn undo_fades(&mut self, plays: &Plays) {
        for row in 0..self.faded_at.stored().len() {
            if *self.faded_at.get(row) != Moment::NEVER
                && self.stops_at(row, plays) == f64::INFINITY
            {
                self.faded_at.set(row, Moment::NEVER);
            }
        }
    }

    /// The host has no id to kill these by.
    fn end_endless_orphans(&mut self, ids: &Renumbering<'_>, plays: &Plays, clock: &Clock) {
        for row in 0..self.len() {
            if self.inverse_lifetime(row) == 0.0
                && *self.faded_at.get(row) == Moment::NEVER
                && ids
                    .orphans
                    .binary_search(&plays.root(self.play(row)))
                    .is_ok()
            {
                self.faded_at.set(row, Moment(self.now));
                self.due[row] = (clock.step as u8).wrapping_add(1);
            }
        }
        self.pad_columns();
    }
}
