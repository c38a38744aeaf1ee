//! Extends trails to where their particles are at the end of a step.

use glam::{Quat, Vec3};

use super::{AHEAD, Trails};
use crate::math::{Clock, Site};
use crate::program::{CompiledSystem, TrailStyle};
use crate::sim::plays::Plays;

/// A particle that is first seen more than this many steps after its birth was born in the past.
const LATE_STEPS: f32 = 2.5;
/// The points that are made up for the path of such a particle.
const PAST_POINTS: u32 = 16;

/// How a particle is turned.
pub(crate) enum Turn {
    /// A body's rotation.
    Whole(Quat),
    /// A sprite's radians in its own plane.
    Roll(f32),
}

/// The particles that a system's trails follow, by row, at the end of a step.
pub(crate) trait TrailSource {
    /// Its position and velocity, or `None` if it has yet to move.
    fn motion(&self, row: usize) -> Option<(Vec3, Vec3)>;

    /// Where it began this step, if the host may have put it there by hand.
    fn start(&self, row: usize) -> Option<Vec3>;

    /// How it was turned so many seconds ago.
    fn turn(&self, row: usize, ago: f32) -> Turn;

    fn alpha(&self, row: usize) -> f32;
}

impl Trails {
    /// Extends each trail to where its particle is now, and drops those that faded `linger`
    /// seconds ago.
    pub fn update(
        &mut self,
        system: &CompiledSystem,
        (clock, linger): (&Clock, f32),
        plays: &mut Plays,
        source: &impl TrailSource,
    ) {
        if self.is_empty() {
            return;
        }
        let style = system.trail.as_ref().filter(|_| !system.retired);
        if let Some(style) = style {
            self.fit(style);
            for row in 0..self.of_row.stored().len() {
                self.prefetch_row(row + AHEAD);
                if let Some(slot) = self.of_row.stored()[row] {
                    self.follow((slot, row), style, clock, plays, source);
                }
            }
        }
        let seconds = style.map_or(0.0, |style| style.seconds + linger);
        for slot in 0..self.paths.end() {
            let path = &self.paths[slot];
            let has_faded =
                || plays[path.play].is_killed || clock.end - path.ended_at >= seconds.into();
            if path.ended_at < f64::INFINITY && self.paths.holds(slot) && has_faded() {
                plays.release(path.play);
                plays.anchors.release(path.carrier);
                self.paths.remove(slot);
            }
        }
    }

    #[inline(always)]
    fn follow(
        &mut self,
        (slot, row): (u32, usize),
        style: &TrailStyle,
        clock: &Clock,
        plays: &Plays,
        source: &impl TrailSource,
    ) {
        let Some((mut position, mut velocity)) = source.motion(row) else {
            return;
        };
        let path = &mut self.paths[slot];
        if style.shape.fades {
            path.tint.w = source.alpha(row);
        }
        let carrier = path.carrier.map(|id| &plays.anchors[id]);
        let is_carried = path.is_carried;
        let is_first = path.len == 1;
        let mut side = Vec3::ZERO;
        if style.shape.is_fixed {
            let frame = carrier.map_or(Site::default(), |anchor| anchor.to.0);
            let age = (clock.end - path.born) as f32;
            let blade = self.blades.get_mut(slot as usize);
            blade.fly_to(frame.to_local(position));
            let rotation = blade.rotation;
            let side_at = |frame: Quat, ago: f32| match source.turn(row, ago) {
                Turn::Whole(rotation) => rotation * Vec3::X,
                Turn::Roll(angle) => {
                    let own = rotation * (Quat::from_rotation_z(-angle) * Vec3::X);
                    if is_carried { own } else { frame * own }
                }
            };
            side = side_at(frame.rotation, 0.0);
            if is_first {
                let born = clock.end - f64::from(age);
                let then = carrier.map_or(frame, |anchor| anchor.site_at(born));
                self.sides[slot as usize * self.stride] = side_at(then.rotation, age);
            }
        }
        let mut writer = self.writer(slot, style);
        let head = writer.head();
        if let Some(anchor) = carrier {
            if is_carried {
                position = anchor.to.0.to_local(position);
                velocity = anchor.to.0.rotation.inverse() * velocity;
            } else if anchor.jumped_at >= clock.start {
                writer.restart_at(position);
            }
        } else if let Some(start) = source.start(row).filter(|_| !is_first) {
            // A path that has bounced in this step has left its start already.
            let is_unmoved = head.w <= writer.own_time(clock.start);
            let rounding = 1e-3 + 1e-5 * start.abs().max_element();
            if is_unmoved && start.distance(head.truncate()) > rounding {
                writer.restart_at(start);
            }
        }
        let age = writer.own_time(clock.end) - head.w;
        if is_first && age > LATE_STEPS * clock.dt {
            // Its path is taken to be the parabola from its birthplace to its present motion.
            let pull = (head.truncate() - position + velocity * age) / (age * age);
            let shown = age.min(style.seconds);
            for point in (1..=PAST_POINTS).rev() {
                let ago = shown * point as f32 / PAST_POINTS as f32;
                let then = position - velocity * ago + pull * (ago * ago);
                writer.extend(then, side, clock.end - f64::from(ago));
            }
        }
        writer.extend(position, side, clock.end);
    }
}
