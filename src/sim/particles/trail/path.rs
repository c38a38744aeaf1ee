//! One trail, and the choice of which of its particle's places it keeps.
//!
//! A point is a position with its seconds since the trail's epoch, and they run from the oldest to
//! the newest. The newest moves with the particle, and is left behind only once the path has bent.
//! So a straight flight is two points, and an orbit has as many as it needs.
//!
//! Two points with the same time are a break, where one ribbon ends and the next begins. A bounce
//! has both at one place, and a teleport has them apart.

use glam::{Quat, Vec3, Vec4};

use crate::program::TrailStyle;
use crate::sim::plays::{AnchorId, PlayId};

/// The most that the velocity may change along one piece, as a share of itself. That is about 6°,
/// at which a circle is round to a thousandth of its radius.
pub(crate) const MOST_BEND: f32 = 0.1;

/// The seconds after which an endless particle's trail counts its times from a new epoch, so that
/// they stay exact.
const LONGEST_EPOCH: f32 = 64.0;

/// Times that are closer than these seconds are one moment.
const MOMENT: f32 = 1e-6;

#[derive(Clone, Debug)]
pub(crate) struct TrailPath {
    pub tint: Vec4,
    pub epoch: f64,
    /// When its particle was born.
    pub born: f64,
    /// From 0 to 1, for its material.
    pub seed: f32,
    /// The newest point's velocity, since it last moved.
    pub velocity: Vec3,
    /// The velocity at which it left the point before it.
    pub(super) leaving: Vec3,
    pub scale: f32,
    pub(super) play: PlayId,
    /// The site that carries its particle.
    pub(super) carrier: Option<AnchorId>,
    /// Its points are in the frame of that site, and not of the world.
    pub(super) is_carried: bool,
    pub(super) len: u16,
    /// When its particle ended, or infinity.
    pub(super) ended_at: f64,
}

impl TrailPath {
    /// The site in whose frame its points are, unless that is the world's.
    #[inline]
    pub fn frame(&self) -> Option<AnchorId> {
        self.carrier.filter(|_| self.is_carried)
    }
}

/// How a sprite with a `Fixed` trail is turned, in the frame of what carries it. A sprite has no
/// rotation in space, so it takes its site's at birth and then turns as its flight does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Blade {
    pub rotation: Quat,
    pub position: Vec3,
    /// The unit direction of its flight, or zero if it has yet to move.
    pub heading: Vec3,
    /// It has a motion of its own, beside being carried.
    pub flies: bool,
}

impl Blade {
    pub fn fly_to(&mut self, position: Vec3) {
        let travel = position - self.position;
        // A shorter move than this may be nothing but rounding.
        if !self.flies || travel.length() < 1e-4 + 1e-5 * position.length() {
            return;
        }
        let heading = travel.normalize();
        if self.heading != Vec3::ZERO {
            let turn = Quat::from_rotation_arc(self.heading, heading);
            self.rotation = (turn * self.rotation).normalize();
        }
        self.heading = heading;
        self.position = position;
    }
}

/// A trail with all the room that it has for points. `sides` has the particle's X at each point,
/// and is empty unless the trail is `Fixed`.
pub(super) struct PathWriter<'a> {
    pub path: &'a mut TrailPath,
    pub points: &'a mut [Vec4],
    pub sides: &'a mut [Vec3],
    pub style: &'a TrailStyle,
}

impl PathWriter<'_> {
    #[inline(always)]
    fn newest(&self) -> usize {
        usize::from(self.path.len) - 1
    }

    #[inline(always)]
    pub fn head(&self) -> Vec4 {
        self.points[self.newest()]
    }

    #[inline(always)]
    pub fn side(&self) -> Vec3 {
        self.sides.get(self.newest()).copied().unwrap_or_default()
    }

    /// A time as the points count it.
    #[inline(always)]
    pub fn own_time(&self, time: f64) -> f32 {
        (time - self.path.epoch) as f32
    }

    /// Takes the newest point to where the particle is at `time`.
    #[inline(always)]
    pub fn extend(&mut self, position: Vec3, side: Vec3, time: f64) {
        let newest = self.newest();
        let head = self.points[newest];
        let point = position.extend(self.own_time(time));
        let span = point.w - head.w;
        if span < MOMENT {
            return;
        }
        let velocity = ((point - head) * (1.0 / span)).truncate();
        let before = newest.saturating_sub(1);
        let held = head.w - self.points[before].w;
        let shape = &self.style.shape;
        let change = velocity.distance_squared(self.path.leaving);
        // Under a steady pull, a path strays from its chord by an eighth of the change of velocity
        // times the time.
        let tolerated = 8.0 * shape.tolerance * self.path.scale / (held + span);
        let allowed =
            (MOST_BEND * MOST_BEND * velocity.length_squared()).min(tolerated * tolerated);
        let has_turned = self
            .sides
            .get(before)
            .is_some_and(|kept| kept.distance_squared(side) > MOST_BEND * MOST_BEND);
        let has_bent = (change > allowed) | has_turned | (held > self.style.seconds);
        self.path.velocity = velocity;
        if (held == 0.0) | (has_bent & (held >= shape.spacing)) {
            self.path.leaving = velocity;
            self.push(point, side);
        } else {
            self.set(newest, point, side);
        }
    }

    /// Ends the ribbon at its newest point, and begins another at `position`.
    pub fn restart_at(&mut self, position: Vec3) {
        let newest = self.newest();
        let point = position.extend(self.head().w);
        if self.points[newest.saturating_sub(1)].w == point.w {
            self.points[newest] = point;
        } else {
            self.push(point, self.side());
        }
    }

    #[inline(always)]
    fn set(&mut self, index: usize, point: Vec4, side: Vec3) {
        self.points[index] = point;
        if let Some(own) = self.sides.get_mut(index) {
            *own = side;
        }
    }

    /// Adds a point, in place of those that have faded or, if there is no room, of the oldest.
    #[inline]
    fn push(&mut self, point: Vec4, side: Vec3) {
        let len = usize::from(self.path.len);
        // A frame between two steps shows the trail as it was as long ago as the newest point.
        let faded_before = self.head().w - self.style.seconds;
        let faded = self.points[1..len]
            .iter()
            .take_while(|point| point.w < faded_before)
            .count()
            .max(usize::from(len == self.points.len()));
        if faded > 0 {
            self.points.copy_within(faded..len, 0);
            if !self.sides.is_empty() {
                self.sides.copy_within(faded..len, 0);
            }
        }
        self.set(len - faded, point, side);
        self.path.len = (len - faded + 1) as u16;
        if point.w > LONGEST_EPOCH + 2.0 * self.style.seconds {
            let points = &mut self.points[..usize::from(self.path.len)];
            points.iter_mut().for_each(|other| other.w -= point.w);
            self.path.epoch += f64::from(point.w);
        }
    }
}
