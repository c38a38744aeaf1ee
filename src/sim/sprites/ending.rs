//! Ends sprites, and closes the gaps that they leave.

use super::CarrierMoves;
use super::range::PlayRanges;
use super::store::{ENDED, SpriteStore};
use crate::math::{Canonical, Clock, Untied, prefetch};
use crate::program::{CompiledSystem, SpriteSystem};
use crate::sim::plays::Plays;
use crate::workers::Workers;

/// How far ahead memory is asked for as sprites are removed, so that their cache misses overlap.
const REMOVALS_AHEAD: usize = 12;

impl SpriteStore {
    /// Its row stays until [`finish_step`](Self::finish_step).
    pub fn end(&mut self, row: usize, time: f64, system: &CompiledSystem) {
        debug_assert!(self.is_alive(row), "a sprite ends only once");
        // It stays where it ended, for its trail and for what follows it.
        let motion = self.motion(row, self.now - (time - self.epoch) as f32);
        self.set_motion(row, motion);
        if let Some(Some(identity)) = self.identity.stored_mut().get_mut(row) {
            identity.ended_at = time;
        }
        self.trails.end(row, motion.0, time, system);
        self.born[row] = ENDED;
        self.counts.alive -= 1;
        self.ended.push(row as u32);
    }

    /// Whether anything cares where and when its sprites end.
    pub fn is_watched(&self) -> bool {
        !self.identity.is_unused() || self.trails.are_attached()
    }

    /// Ends sprites of a store that is not watched.
    pub fn end_unwatched(&mut self, rows: &[u32]) {
        rows.iter().for_each(|&row| self.born[row as usize] = ENDED);
        self.counts.alive -= rows.len() as u32;
        self.ended.extend_from_slice(rows);
    }

    /// Puts the rows of the `count` oldest living sprites in `rows`.
    pub fn oldest(&self, count: usize, rows: &mut Vec<u32>) {
        rows.clear();
        rows.extend((0..self.len() as u32).filter(|&row| self.is_alive(row as usize)));
        if count < rows.len() {
            rows.partition_untied_by(count, |&a, &b| {
                self.born[a as usize]
                    .compare(&self.born[b as usize])
                    .then(a.cmp(&b))
            });
            rows.truncate(count);
        }
        rows.sort_unstable();
    }

    /// Moves `Local` sprites with their sites, removes those that have ended, and starts fades.
    pub fn finish_step(
        &mut self,
        sprite: &SpriteSystem,
        plays: &mut Plays,
        clock: &Clock,
        (moves, ranges): (&mut CarrierMoves, &mut PlayRanges),
        workers: &Workers,
    ) {
        self.extend_ranges(sprite, clock, ranges);
        self.carry_local(&plays.anchors, clock, moves, workers);
        self.remove_ended(plays);
        if let Some(seconds) = sprite.fade_on_stop {
            self.start_fades(seconds, plays, clock);
        }
        self.keep_times_exact(sprite, clock.dt);
        self.pad_columns();
    }

    fn remove_ended(&mut self, plays: &mut Plays) {
        let ended = &mut self.ended;
        // From the back, so that the sprite that fills a gap is never one that has ended.
        ended.sort_unstable();
        let rows = || ended.iter().rev().map(|&row| row as usize);
        let len = self.born.len();
        if !(self.carrier.is_unused() && self.identity.is_unused()) {
            for (row, last) in rows().zip((0..len).rev()) {
                plays.anchors.release(*self.carrier.get(row));
                self.identity
                    .get(last)
                    .iter()
                    .for_each(|identity| self.rows[identity.slot] = row as u32);
                self.identity
                    .get(row)
                    .iter()
                    .for_each(|identity| self.rows.remove(identity.slot));
                self.carrier.swap_remove(row, last);
                self.identity.swap_remove(row, last);
            }
        }
        // A column at a time, so that its cache misses overlap.
        self.turn.remove_rows(ended, len);
        self.aspect.remove_rows(ended, len);
        self.scale.remove_rows(ended, len);
        self.orientation.remove_rows(ended, len);
        self.tumble.remove_rows(ended, len);
        self.first_frame.remove_rows(ended, len);
        self.seed.remove_rows(ended, len);
        self.faded_at.remove_rows(ended, len);
        self.ignored_tint.remove_rows(ended, len);
        self.touched.remove_rows(ended, len);
        self.common.remove_rows(ended, len);
        self.trails.remove_rows(ended, len);
        for (index, &row) in ended.iter().enumerate().rev() {
            if let Some(&later) = ended.get(index.wrapping_sub(REMOVALS_AHEAD)) {
                let later = later as usize;
                prefetch(self.positions.get(later));
                prefetch(self.velocities.get(later));
                prefetch(self.born.get(later));
                prefetch(self.plays.get(later));
            }
            let row = row as usize;
            self.positions.swap_remove(row);
            self.velocities.swap_remove(row);
            self.born.swap_remove(row);
            self.due.swap_remove(row);
            plays.release(self.plays.swap_remove(row));
        }
        self.ended.clear();
        self.settled = self.len();
        self.old = self.len();
        debug_assert_eq!(self.len(), self.counts.alive as usize);
    }
}
