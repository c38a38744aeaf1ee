//! Picks out the sprites of a block that are in view, and notes how far off each is.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Camera;
use super::camera::Frustum;
use super::quad_lanes::QuadLanes;
use crate::math::{Group, LANES, Lanes, Mask, Vectors, Words, with_simd};
use crate::sim::plays::PlayId;

/// The sprites that are picked out and then written while their columns are still in the cache.
pub(super) const BLOCK: usize = 8192;

#[derive(Debug, Default)]
pub(super) struct Selection {
    count: usize,
    rows: Vec<u32>,
    nearness: Vec<f32>,
    born: Vec<f32>,
}

impl Selection {
    pub fn rows(&self) -> &[u32] {
        &self.rows[..self.count]
    }

    /// For each row, minus its depth in metres, and when it was born.
    pub fn nearness_and_births(&self) -> (&[f32], &[f32]) {
        (&self.nearness[..self.count], &self.born[..self.count])
    }

    /// Only with `sorted_for` does it note more than the rows.
    #[inline(never)]
    pub fn fill(
        &mut self,
        lanes: &QuadLanes<'_>,
        rows: Range<usize>,
        frustum: Option<&Frustum>,
        sorted_for: Option<&Camera>,
    ) {
        let room = rows.len().next_multiple_of(LANES);
        if self.rows.len() < room {
            self.rows.resize(room, 0);
            self.nearness.resize(room, 0.0);
            self.born.resize(room, 0.0);
        }
        with_simd!(simd => self.fill_in_lanes(simd, lanes, rows, frustum, sorted_for));
    }

    #[inline(always)]
    fn fill_in_lanes<S: Simd>(
        &mut self,
        simd: S,
        lanes: &QuadLanes<'_>,
        rows: Range<usize>,
        frustum: Option<&Frustum>,
        sorted_for: Option<&Camera>,
    ) {
        let mut count = 0;
        let lane_numbers = Words::from_fn(simd, |lane| lane as u32);
        for first in rows.clone().step_by(LANES) {
            if !lanes.plays_in_view.is_empty()
                && let Some(plays) = lanes.view.store.plays[first..].first_chunk::<LANES>()
            {
                let is_seen = |play: &PlayId| lanes.plays_in_view.get(play.index()) != Some(&false);
                if !plays.iter().fold(false, |any, play| any | is_seen(play)) {
                    continue;
                }
            }
            let group = Group::From(first);
            let placed = lanes.place(simd, group);
            let mut numbers = lane_numbers + first as u32;
            let mut seen: Mask<S> = numbers.simd_lt(rows.end as u32);
            if let Some(frustum) = frustum {
                seen &= frustum.overlaps_balls(placed.position, lanes.reach(group, &placed));
                numbers = numbers.compress(seen);
            }
            numbers.store_slice(&mut self.rows[count..count + LANES]);
            if let Some(camera) = sorted_for {
                // Adding 0 turns -0 into 0, which has other bits.
                let mut nearness: Lanes<S> = (Vectors::splat(simd, camera.position)
                    - placed.position)
                    .dot(Vectors::splat(simd, camera.forward))
                    + 0.0;
                let mut born = placed.born;
                if frustum.is_some() {
                    nearness = nearness.compress(seen);
                    born = born.compress(seen);
                }
                nearness.store_slice(&mut self.nearness[count..count + LANES]);
                born.store_slice(&mut self.born[count..count + LANES]);
            }
            count += seen.to_bitmask().count_ones() as usize;
        }
        self.count = count;
    }
}
