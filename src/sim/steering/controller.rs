//! What the steering of one system's bodies needs to know, worked out once for a step.

use std::f32::consts::PI;

use glam::Vec3;

use super::laws::Bend;
use super::neighbours::Neighbours;
use crate::collision::Obstacles;
use crate::defs::{Guidance, Thrust};
use crate::guidance;
use crate::math::{Flight, LANES};
use crate::program::{BodySystem, BodySystemId};
use crate::sim::bodies::{Lookout, Motion, Record, Steering};
use crate::sim::plays::Plays;

/// A body with `Forward` thrust corrects its velocity over this share of the time that it needs to
/// turn round. Any quicker, and it would swing its nose after errors that are gone when it arrives.
const HORIZON_SHARE: f32 = 0.35;

/// The slots that are steered together.
pub(super) struct LaneGroup<'a> {
    pub first: usize,
    /// A bit for each lane that holds a living body.
    pub alive: u64,
    pub motion: &'a mut [Motion; LANES],
    pub flags: &'a mut [u8; LANES],
    pub steering: &'a mut [Steering; LANES],
    pub spin: &'a mut [Vec3; LANES],
    /// It may be empty unless they avoid things.
    pub lookouts: &'a mut [Lookout],
}

/// Steers the bodies of one system.
pub(super) struct Controller<'a> {
    pub system: BodySystemId,
    pub records: &'a [Record],
    pub neighbours: &'a Neighbours,
    pub body: &'a BodySystem,
    pub def: &'a Guidance,
    pub obstacles: Obstacles<'a>,
    pub plays: &'a Plays,
    /// Gravity and steady forces, at scale 1.
    pub pull: Vec3,
    pub flight: Flight,
    pub spin_decay: f32,
    pub turning: guidance::Limits,
    pub bend: Option<Bend>,
    /// The seconds that half a turn takes, or 0 unless its thrust is `Forward`.
    pub turnaround: f32,
    /// The seconds over which it corrects an error of velocity, which are at least one step.
    pub horizon: f32,
    pub dt: f32,
}

impl<'a> Controller<'a> {
    pub fn new(
        system: BodySystemId,
        def: &'a Guidance,
        records: &'a [Record],
        neighbours: &'a Neighbours,
        obstacles: Obstacles<'a>,
        plays: &'a Plays,
    ) -> Self {
        let body = &obstacles.program.bodies[system];
        let dt = obstacles.clock.dt;
        let rate = (def.max_turn_rate > 0.0).then(|| def.max_turn_rate.to_radians());
        let turning = guidance::Limits::new(def.max_turn_accel.to_radians())
            .with_max_speed(rate.unwrap_or(f32::INFINITY));
        // Half a turn speeds up to `peak`, holds it and brakes. Starting and stopping may each
        // lose a step.
        let peak = turning.max_speed.min((PI * turning.max_accel).sqrt());
        let turnaround = if def.thrust == Thrust::Forward {
            PI / peak + peak / turning.max_accel + 2.0 * dt
        } else {
            0.0
        };
        Self {
            records,
            neighbours,
            system,
            body,
            def,
            obstacles,
            plays,
            pull: body.steady_accel(obstacles.world.gravity),
            flight: Flight::new(body.system.drag, dt),
            spin_decay: Flight::new(body.system.spin_drag, dt).decay,
            turning,
            bend: rate.map(|rate| Bend::new(rate * dt)),
            turnaround,
            horizon: (HORIZON_SHARE * turnaround).max(dt),
            dt,
        }
    }
}
