//! Applies the forces that vary to bodies, as one change of velocity for the whole step.

use fearless_simd::prelude::*;
use glam::Vec3;

use crate::math::{Clock, Flight, Group, LANES, Lanes, TOP_SPEED, Vectors, each_bit, with_simd};
use crate::program::{BodySystem, ForceCentres, sink_entry};
use crate::sim::bodies::{BodyStore, flag};

pub(super) fn apply_forces(store: &mut BodyStore, body: &BodySystem, gravity: Vec3, clock: &Clock) {
    if body.system.forces.vary() {
        with_simd!(simd => apply_in_lanes(simd, store, body, gravity, clock));
    }
}

#[inline(always)]
fn apply_in_lanes<S: Simd>(
    simd: S,
    store: &mut BodyStore,
    body: &BodySystem,
    gravity: Vec3,
    clock: &Clock,
) {
    let forces = &body.system.forces;
    let flight = Flight::new(body.system.drag, clock.dt);
    let steady = Vectors::splat(simd, body.system.steady_accel(gravity));
    // rapier moves a body for the whole step at the velocity that drag and gravity leave it with.
    let (glide, fall) = if body.rigid {
        (flight.decay.max(1e-3) * clock.dt, flight.glide * clock.dt)
    } else {
        (flight.glide, flight.fall)
    };
    // Drag takes some of a push back within the step. This much leaves a body at the speed of the air.
    let gust_seconds = flight.glide * clock.dt / glide;
    let end = store.lanes_end();
    let groups = store.motion[..end].as_chunks_mut::<LANES>().0.iter_mut();
    for (first, (motions, flags)) in (0..)
        .step_by(LANES)
        .zip(groups.zip(store.flags.as_chunks().0))
    {
        let alive = flag::lanes_with(flags, flag::ALIVE);
        let group = Group(first);
        let position = Vectors::from_fn(simd, |lane| motions[lane].position);
        let scale = Lanes::from_fn(simd, |lane| motions[lane].scale);
        let centres = ForceCentres::load(simd, group, store.common.force_centre.parts());
        let time = (clock.start, Lanes::splat(simd, 0.0));
        let mut velocity = Vectors::from_fn(simd, |lane| motions[lane].velocity)
            + forces.varying_at(position, &centres, scale, time) * flight.glide;
        if forces.has_gusts() {
            velocity = velocity + forces.gusts_at(time) * (scale * gust_seconds);
        }
        let drop = steady * (scale * fall);
        if forces.swirls() {
            let life = Lanes::from_fn(simd, |lane| {
                store.records.get(first + lane).map_or(0.0, |record| {
                    (clock.end - record.born) as f32
                        / ((motions[lane].ends_at - record.born) as f32).max(1e-9)
                })
            });
            let arm = group.fours(simd, store.common.swirl_arm.parts());
            let span = (Lanes::splat(simd, clock.dt), life);
            let shift = forces.swirl_shift(position, &centres, arm, span);
            let across = (shift - (drop - centres.along(drop))) * (1.0 / glide);
            velocity =
                centres.along(velocity) + across.clamp_length_max(Lanes::splat(simd, TOP_SPEED));
        }
        each_bit(alive, |lane| motions[lane].velocity = velocity.lane(lane));
        if let Some(radius) = forces.sink_radius
            && let Some((enters, share)) = sink_entry(
                position - centres.position,
                velocity * glide + drop,
                scale * radius,
            )
        {
            each_bit(alive & enters.to_bitmask(), |lane| {
                let born = store.records[first + lane].born;
                let time = clock.time_at(share[lane] * clock.dt).max(born);
                motions[lane].ends_at = motions[lane].ends_at.min(time);
            });
        }
    }
}
