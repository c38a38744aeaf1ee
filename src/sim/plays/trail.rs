//! The recent paths of particles, which ribbons are drawn along.

use glam::{Vec3, Vec4};

use super::{ActionContext, Newborn, PlayId, Plays};
use crate::collections::Slab;
use crate::program::CompiledSystem;

/// Points are spaced in time so that these cover a trail's `seconds`, however long that is.
const POINTS: usize = 32;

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

    /// From the newest to the oldest.
    pub fn points(&self) -> impl Iterator<Item = (Vec3, f32)> + Clone {
        (0..self.count.min(POINTS)).map(|back| self.point(back))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trails(Slab<TrailPath>);

impl Trails {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &TrailPath> {
        self.0.iter()
    }

    pub(super) fn begin(
        &mut self,
        &Newborn { position, tint, scale, .. }: &Newborn,
        context: &ActionContext,
        plays: &mut Plays,
    ) -> u32 {
        plays.hold(context.play);
        let points = [(position, 0.0); POINTS];
        self.0.insert(TrailPath {
            points,
            count: 1,
            epoch: context.time,
            tint,
            scale,
            play: context.play,
            has_ended: false,
        })
    }

    pub(super) fn extend(&mut self, slot: u32, position: Vec3, time: f64, system: &CompiledSystem) {
        let (trail, Some(look)) = (&mut self.0[slot], &system.trail) else { return };
        if time - trail.epoch > 64.0 + 2.0 * f64::from(look.seconds) {
            // Keeps the times of an endless particle's trail small enough to be exact.
            let moved = trail.point(0).1;
            trail.points.iter_mut().for_each(|point| point.1 -= moved);
            trail.epoch += f64::from(moved);
        }
        if trail.count == 1 || trail.point(0).1 - trail.point(1).1 >= look.seconds / (POINTS - 3) as f32 {
            trail.count += 1;
        }
        trail.points[(trail.count - 1) % POINTS] = (position, (time - trail.epoch) as f32);
    }

    pub(super) fn end(&mut self, slot: u32, position: Vec3, time: f64, system: &CompiledSystem) {
        self.extend(slot, position, time, system);
        self.0[slot].has_ended = true;
    }

    pub(super) fn drop_faded(&mut self, system: &CompiledSystem, time: f64, plays: &mut Plays) {
        let seconds = system.trail.as_ref().filter(|_| !system.retired).map_or(0.0, |look| look.seconds);
        for slot in 0..self.0.end() {
            let trail = &self.0[slot];
            let faded = || plays[trail.play].is_killed || (time - trail.epoch) as f32 - trail.point(0).1 >= seconds;
            if self.0.holds(slot) && trail.has_ended && faded() {
                plays.release(trail.play);
                self.0.remove(slot);
            }
        }
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        self.0.iter_mut().flat_map(|trail| &mut trail.points).for_each(|point| point.0 += by);
    }
}
