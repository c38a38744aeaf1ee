//! Separation, alignment and cohesion.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::course::Agents;
use super::passing::push_past;
use super::spacing::{COINCIDENT, PERSONAL_SPACE};
use super::thrust::Desired;
use crate::defs::Flock;
use crate::math::{Key, Lanes, Mask, PortableLanes, Vectors, each_bit};

/// The push, in personal spaces, with which bodies on one point part. It is enough to use all of
/// their acceleration.
const COINCIDENT_PUSH: f32 = 2.0;
/// Tells the direction in which they part from a body's other random draws.
const PARTING_DRAW: u64 = 3;

/// The share of `max_accel` that a push of one personal space asks for, so that separation takes
/// all of it only for a neighbour that is over halfway in.
const SEPARATION_SHARE: f32 = 0.5;
/// The most that the spring's frequency times the step may be, squared. A stiffer spring would
/// shake at the step rate, since a body is pushed by several neighbours at once.
const STIFFEST_SPRING: f32 = 0.05;
/// At this `alignment` a body takes its neighbours' velocity and its own goal's in equal parts.
const EVEN_ALIGNMENT: f32 = 2.0;
/// Cohesion closes the gap to the neighbours' centre at this share of the separation spring's
/// natural frequency, which is slow enough that the two do not ring.
const COHESION_RATE: f32 = 0.25;

/// A body starts to give up its goal when its nearest neighbour is this many personal spaces away,
/// and has wholly given it up `CROWDING_DEPTH` nearer than that.
const CROWDING_START: f32 = 0.95;
const CROWDING_DEPTH: f32 = 0.25;
/// The share by which a crowded body leans from its neighbours' velocity to its target's, so that
/// a crowd comes to rest on its target and does not drift off as one.
const CROWD_DAMPING: f32 = 0.02;
/// The same for a flock in a plane that is moving against its goal. With no room above or below,
/// all of it is crowded as it arrives, and it would coast far past.
const FLAT_CROWD_BRAKING: f32 = 0.15;

/// Sums over the mates that are in sight. Strangers add only to `push`.
pub(super) struct NeighbourSums<S: Simd> {
    /// Its length is about 1.5 personal spaces for one neighbour that is halfway into that space.
    pub push: Vectors<S>,
    pub offsets: Vectors<S>,
    pub velocities: Vectors<S>,
    pub count: Lanes<S>,
    /// The squared distance of the nearest, or of the edge of the personal space if that is nearer.
    pub nearest_squared: Lanes<S>,
    /// If there may be strangers, the lanes whose way one blocks, and the axis to keep right about.
    pub blocked: Option<(Mask<S>, Vec3)>,
}

impl<S: Simd> NeighbourSums<S> {
    /// Adds separation, alignment and cohesion to what the goal asks for.
    #[inline(always)]
    pub fn join(
        &self,
        (flock, is_flat): (&Flock, bool),
        agents: &Agents<S>,
        desired: &mut Desired<S>,
        key_of: impl Fn(usize) -> Key,
    ) {
        let space = flock.radius * PERSONAL_SPACE * agents.scale;
        let accel = agents.limits.max_accel;
        let has_company = self.count.simd_gt(0.0);
        let each = 1.0 / self.count;
        let per_space = 1.0 / space;
        let nearest = self.nearest_squared.sqrt() * per_space;
        let mut push = self.push * per_space;
        // Bodies on one point have no direction between them, so each has one of its own.
        each_bit(
            (has_company & nearest.simd_lt(COINCIDENT)).to_bitmask(),
            |lane| {
                push.set_lane(
                    lane,
                    push.lane(lane)
                        + key_of(lane).with(PARTING_DRAW).random().on_sphere() * COINCIDENT_PUSH,
                );
            },
        );

        let stiffness = flock.separation
            * (SEPARATION_SHARE * accel)
                .at_most(space * (STIFFEST_SPRING / (agents.dt * agents.dt)));
        desired.apart = (push * stiffness).clamp_length_max(accel);

        let theirs = self.velocities * each;
        let agreement = flock.alignment / (EVEN_ALIGNMENT + flock.alignment.abs());
        let wanted = desired.velocity
            + (theirs - desired.velocity) * agreement
            + self.offsets * (each * (COHESION_RATE * flock.cohesion) * (accel * per_space).sqrt());
        // A crowded body gives up its goal and goes with the others. Otherwise the outer layers of
        // a large flock would press the inner ones together, however hard those pushed back.
        let crowding = ((CROWDING_START - nearest) * (1.0 / CROWDING_DEPTH))
            .at_least(0.0)
            .at_most(1.0)
            * flock.separation.clamp(0.0, 1.0);
        let drift = theirs - agents.target_velocity;
        let mut damping = Lanes::splat(space.simd, CROWD_DAMPING);
        if is_flat {
            let is_astray = drift
                .dot(desired.velocity - agents.target_velocity)
                .simd_lt(0.0);
            damping = is_astray.select(Lanes::splat(space.simd, FLAT_CROWD_BRAKING), damping);
        }
        let mut with_the_others = theirs - drift * damping;
        if let Some((is_blocked, up)) = self.blocked {
            with_the_others = push_past(
                with_the_others,
                desired.velocity - agents.target_velocity,
                up,
            )
            .if_else(is_blocked, with_the_others);
        }
        let wanted = (wanted + (with_the_others - wanted) * crowding)
            .clamp_length_max(agents.limits.max_speed);
        desired.velocity = wanted.if_else(has_company, desired.velocity);
    }
}
