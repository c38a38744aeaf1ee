//! Separation, alignment and cohesion.

use fearless_simd::prelude::*;

use super::course::Agents;
use super::thrust::Desired;
use crate::defs::Flock;
use crate::math::{Key, Lanes, Vectors, each_bit};

/// Neighbours push each other apart within this share of the flock's radius.
pub(super) const PERSONAL_SPACE: f32 = 0.45;

/// How hard a neighbour within a personal `space` pushes, for each metre of the root of `squared`
/// that it is away.
#[inline(always)]
pub(super) fn repulsion<S: Simd>(squared: Lanes<S>, space: f32) -> Lanes<S> {
    (space * space / (squared + 1e-4 * space * space) - 1.0).max(0.0)
}

/// Sums over the neighbours that are in sight.
pub(super) struct NeighbourSums<S: Simd> {
    /// Its length is about 1.5 personal spaces for one neighbour that is halfway into that space.
    pub push: Vectors<S>,
    pub offsets: Vectors<S>,
    pub velocities: Vectors<S>,
    pub count: Lanes<S>,
    /// No more than that of the personal space.
    pub nearest_squared: Lanes<S>,
}

impl<S: Simd> NeighbourSums<S> {
    /// Bends what bodies wish for to what they want as members of the flock.
    #[inline(always)]
    pub fn join(
        &self,
        flock: &Flock,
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
        each_bit((has_company & nearest.simd_lt(0.01)).to_bitmask(), |lane| {
            push.set_lane(
                lane,
                push.lane(lane) + key_of(lane).with(3).random().on_sphere() * 2.0,
            );
        });
        // A stiffer spring than this would shake at the step rate.
        let stiffness =
            flock.separation * (0.5 * accel).min(space * (0.05 / (agents.dt * agents.dt)));
        desired.apart = (push * stiffness)
            .clamp_length_max(accel)
            .only_if(has_company);

        let theirs = self.velocities * each;
        let agreement = flock.alignment / (2.0 + flock.alignment.abs());
        let wanted = desired.velocity
            + (theirs - desired.velocity) * agreement
            + self.offsets * (each * (0.25 * flock.cohesion) * (accel * per_space).sqrt());
        // A crowded body gives up its goal and goes with the others. Otherwise the outer layers of
        // a large flock would press the inner ones together, however hard those pushed back.
        let crowding =
            ((0.95 - nearest) * 4.0).max(0.0).min(1.0) * flock.separation.clamp(0.0, 1.0);
        let with_the_others = theirs + (agents.target_velocity - theirs) * 0.02;
        let wanted = (wanted + (with_the_others - wanted) * crowding)
            .clamp_length_max(agents.limits.max_speed);
        desired.velocity = wanted.if_else(has_company, desired.velocity);
    }
}
