//! Turns `Swept` bodies by their spin.

use fearless_simd::prelude::*;
use glam::{Quat, Vec3};

use super::BodyStore;
use super::record::Record;
use crate::math::{
    Clock, Flight, LANES, Lanes, SMALL_TURN_SQUARED, Vectors, each_bit, turned, with_simd,
};
use crate::program::BodySystem;
use crate::workers::Workers;

const BLOCK: usize = 8192;

impl BodyStore {
    pub(super) fn turn(&mut self, body: &BodySystem, clock: &Clock, workers: &Workers) {
        let end = self.lanes_end();
        if self.spin.is_unused() || end == 0 {
            return;
        }
        self.spin.get_mut(end - 1);
        // Guidance has already taken drag off the spin that it set.
        let flight = Flight::new(
            if body.guidance.is_some() {
                0.0
            } else {
                body.system.spin_drag
            },
            clock.dt,
        );
        let columns = (&mut self.records[..], self.spin.stored_mut());
        workers.each_block(
            (columns, end),
            BLOCK,
            &mut Vec::new(),
            |_, (records, spins), _: &mut ()| {
                let groups = records
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .zip(spins.as_chunks::<LANES>().0);
                with_simd!(simd => for (records, spins) in groups {
                    turn_lanes(Vectors::from_fn(simd, |lane| spins[lane]) * flight.glide, records);
                });
                if flight.decay != 1.0 {
                    spins.iter_mut().for_each(|spin| *spin *= flight.decay);
                }
            },
        );
    }
}

/// [`turned`], in lanes.
#[inline(always)]
fn turn_lanes<S: Simd>(turn: Vectors<S>, records: &mut [Record; LANES]) {
    let simd = turn.x.simd;
    let square = turn.length_squared();
    let axis = Vectors::from_fn(simd, |lane| Vec3::from_slice(&records[lane].rotation));
    let w = Lanes::from_fn(simd, |lane| records[lane].rotation[3]);
    let by = turn * (0.5 - square * (1.0 / 48.0 - square * (1.0 / 3840.0)));
    let cosine = 1.0 - square * (0.125 - square * (1.0 / 384.0));
    let new_axis = axis * cosine + by * w + by.cross(axis);
    let new_w = cosine * w - by.dot(axis);
    let to_unit = 1.5 - 0.5 * (new_axis.length_squared() + new_w * new_w);
    let is_small = square.simd_gt(0.0) & square.simd_le(SMALL_TURN_SQUARED);
    let axis = (new_axis * to_unit).if_else(is_small, axis);
    let w = is_small.select(new_w * to_unit, w);
    (0..LANES).for_each(|lane| {
        records[lane].rotation = [axis.x[lane], axis.y[lane], axis.z[lane], w[lane]]
    });
    each_bit(square.simd_gt(SMALL_TURN_SQUARED).to_bitmask(), |lane| {
        records[lane].rotation =
            turned(Quat::from_array(records[lane].rotation), turn.lane(lane)).to_array();
    });
}
