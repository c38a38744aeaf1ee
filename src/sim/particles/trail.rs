//! The recent paths of particles, which ribbons are drawn along.

use glam::{Vec3, Vec4};

use crate::collections::{Column, Slab};

use crate::math::Key;
use crate::program::CompiledSystem;
use crate::sim::emit::Newborn;
use crate::sim::plays::{ActionContext, PlayId, Plays};

/// Points are spaced in time so that these cover a trail's `seconds`, however long that is.
const POINTS: usize = 32;

/// The seconds after which an endless particle's trail counts its times from a new epoch, so that
/// they stay exact.
const LONGEST_EPOCH: f64 = 64.0;

#[derive(Clone, Debug)]
pub(crate) struct TrailPath {
    /// A ring of positions, with their seconds since `epoch`. The newest follows the particle.
    points: [(Vec3, f32); POINTS],
    count: usize,
    pub epoch: f64,
    pub tint: Vec4,
    pub scale: f32,
    play: PlayId,
    has_ended: bool,
}

impl TrailPath {
    fn point(&self, back: usize) -> (Vec3, f32) {
        self.points[(self.count - 1 - back) % POINTS]
    }

    fn extend(&mut self, position: Vec3, time: f64, system: &CompiledSystem) {
        let Some(style) = &system.trail else { return };
        if time - self.epoch > LONGEST_EPOCH + 2.0 * f64::from(style.seconds) {
            let moved = self.point(0).1;
            self.points.iter_mut().for_each(|point| point.1 -= moved);
            self.epoch += f64::from(moved);
        }
        // Until the newest point is far enough from the one before it, it moves with the particle.
        if self.count == 1
            || self.point(0).1 - self.point(1).1 >= style.seconds / (POINTS - 3) as f32
        {
            self.count += 1;
        }
        self.points[(self.count - 1) % POINTS] = (position, (time - self.epoch) as f32);
    }

    /// From the newest to the oldest.
    pub fn points(&self) -> impl Iterator<Item = (Vec3, f32)> + Clone {
        (0..self.count.min(POINTS)).map(|back| self.point(back))
    }
}

/// The trails of one system. Each holds its play, and outlives its particle until it has faded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trails {
    paths: Slab<TrailPath>,
    /// For each row of the system's store, the slot of its path.
    of_row: Column<Option<u32>>,
}

impl Trails {
    pub fn len(&self) -> usize {
        self.paths.len()
    }

    pub fn is_empty(&self) -> bool {
        self.paths.len() == 0
    }

    /// Whether any particle may have one.
    pub fn are_attached(&self) -> bool {
        !self.of_row.is_unused()
    }

    pub fn iter(&self) -> impl Iterator<Item = &TrailPath> {
        self.paths.iter()
    }

    /// Gives a newborn a trail, if its system has one.
    #[inline(always)]
    pub fn begin(
        &mut self,
        row: usize,
        newborn: &Newborn,
        context: &ActionContext,
        system: &CompiledSystem,
        plays: &mut Plays,
    ) {
        // Trails outlive their particles, so they need a bound of their own.
        if system.trail.is_some() && self.paths.len() < 2 * system.capacity as usize + 64 {
            plays.hold(context.play);
            let slot = self.paths.insert(TrailPath {
                points: [(newborn.position, 0.0); POINTS],
                count: 1,
                epoch: context.time,
                tint: newborn.tint,
                scale: newborn.scale,
                play: context.play,
                has_ended: false,
            });
            self.of_row.set(row, Some(slot));
        }
    }

    /// Detaches a particle's trail, which then fades from where the particle ended.
    #[inline]
    pub fn end(&mut self, row: usize, position: Vec3, time: f64, system: &CompiledSystem) {
        if let Some(slot) = self.of_row.take(row) {
            self.paths[slot].extend(position, time, system);
            self.paths[slot].has_ended = true;
        }
    }

    /// Extends each trail to where its particle is now, and drops those that have faded.
    pub fn update(
        &mut self,
        system: &CompiledSystem,
        time: f64,
        plays: &mut Plays,
        position_of: impl Fn(usize) -> Vec3,
    ) {
        if self.is_empty() {
            return;
        }
        for (row, slot) in self.of_row.stored().iter().enumerate() {
            slot.iter()
                .for_each(|&slot| self.paths[slot].extend(position_of(row), time, system));
        }
        let seconds = system
            .trail
            .as_ref()
            .filter(|_| !system.retired)
            .map_or(0.0, |style| style.seconds);
        for slot in 0..self.paths.end() {
            let path = &self.paths[slot];
            let has_faded = || {
                plays[path.play].is_killed
                    || (time - path.epoch) as f32 - path.point(0).1 >= seconds
            };
            if self.paths.holds(slot) && path.has_ended && has_faded() {
                plays.release(path.play);
                self.paths.remove(slot);
            }
        }
    }

    pub fn remove_rows(&mut self, rows: &[u32], len: usize) {
        self.of_row.remove_rows(rows, len);
    }

    pub fn mix_into(&self, key: Key) -> Key {
        self.iter().fold(key, |key, path| {
            let key = key
                .with(path.epoch.to_bits())
                .with_floats(path.tint.to_array());
            path.points().fold(key, |key, (position, time)| {
                key.with_floats(position.extend(time).to_array())
            })
        })
    }

    pub fn shift(&mut self, by: Vec3) {
        self.paths
            .iter_mut()
            .flat_map(|path| &mut path.points)
            .for_each(|point| point.0 += by);
    }
}
