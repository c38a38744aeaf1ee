//! Picks out the sprites of a block that are in view, and writes their quads.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::SpriteView;
use super::camera::Frustum;
use super::placing::{Placed, Placer};
use super::pool::Quads;
use super::quad_lanes::QuadLanes;
use crate::math::{Aabb, Chosen, LANES, Spare, Words, numbers_in, with_simd};

/// The sprites that are picked out and then written while their columns are still in the cache.
pub(super) const BLOCK: usize = 4096;

/// What decides which sprites of a system are drawn.
#[derive(Clone, Copy)]
pub(super) struct Culling<'a> {
    pub frustum: &'a Frustum,
    /// By the index of each play, whether any of its sprites may be in view. It may be empty.
    pub plays_in_view: &'a [bool],
}

#[derive(Debug, Default)]
pub(super) struct Selection {
    /// The rows whose plays may be in view.
    candidates: Vec<u32>,
    rows: Vec<u32>,
    /// The last block was all in view. It decides only how the next one is gone about.
    was_inside: bool,
}

impl Selection {
    /// Writes the quads of those of `rows` that are in view. Returns which they are, and a box that
    /// holds them.
    pub fn write(
        &mut self,
        lanes: &QuadLanes<'_>,
        culling: Option<Culling<'_>>,
        rows: Range<usize>,
        (mut out, are_many): (Quads<'_>, bool),
    ) -> (Chosen<'_>, Aabb) {
        let all = Chosen::All(rows.clone());
        let Some(culling) = culling else {
            let bounds = lanes.write(&all, out, are_many);
            return (all, bounds);
        };
        // A block is much like the last, so after one that was all in view it pays to write first
        // and ask afterwards.
        if self.was_inside {
            let bounds = lanes.write(&all, out.reborrow(), are_many);
            if culling.frustum.contains(&bounds) {
                return (all, bounds);
            }
        }
        let count = self.pick(lanes.placer, culling, rows.clone());
        let is_whole = count == rows.len();
        let chosen = if is_whole {
            all
        } else {
            Chosen::Listed(&self.rows[..count])
        };
        let bounds = if count > 0 {
            lanes.write(&chosen, out, are_many)
        } else {
            Aabb::EMPTY
        };
        self.was_inside = is_whole && culling.frustum.contains(&bounds);
        (chosen, bounds)
    }

    /// Lists those that are in view at the start of `self.rows`, and returns how many they are.
    #[inline(never)]
    fn pick(&mut self, placer: Placer<'_>, culling: Culling<'_>, rows: Range<usize>) -> usize {
        let room = rows.len().next_multiple_of(LANES);
        if self.rows.len() < room {
            self.rows.resize(room, 0);
            self.candidates.resize(room, 0);
        }
        let mut candidates = Chosen::All(rows.clone());
        if !culling.plays_in_view.is_empty() {
            let mut count = 0;
            for (play, row) in placer.view.store.plays[rows.clone()]
                .iter()
                .zip(rows.start as u32..)
            {
                self.candidates[count] = row;
                count += usize::from(*culling.plays_in_view.get(play.index()).unwrap_or(&true));
            }
            // Rows that lie side by side are so much quicker to read that a list must be far shorter.
            if count < rows.len() / 2 {
                candidates = Chosen::Listed(&self.candidates[..count]);
            }
        }
        if candidates.len() == 0 {
            return 0;
        }
        with_simd!(simd => pick_in_lanes(simd, placer, culling.frustum, &candidates, &mut self.rows))
    }
}

#[inline(always)]
fn pick_in_lanes<S: Simd>(
    simd: S,
    placer: Placer<'_>,
    frustum: &Frustum,
    candidates: &Chosen<'_>,
    picked: &mut [u32],
) -> usize {
    let SpriteView { store, sprite, .. } = placer.view;
    let [across, up] = placer.corner();
    let largest = sprite.system.curves.largest;
    let square_reach = largest * across.hypot(up);
    let stretch = sprite.quad.facing.stretch() * up;
    let lane_numbers = Words::from_fn(simd, |lane| lane as u32);
    let mut placed = Placed::new(simd);
    let mut count = 0;
    for chunk in candidates.chunks() {
        placer.place(simd, &chunk, &mut placed);
        let mut spare = Spare::new();
        let aspects = chunk.read_if_used(store.aspect.parts(), &mut spare);
        for group in 0..chunk.groups() {
            // No part of a quad is farther than this from its position.
            let mut reach = match aspects.get(group) {
                Some(aspects) => {
                    let across = numbers_in(simd, aspects) * across;
                    placed.size[group] * largest * (across * across + up * up).sqrt()
                }
                None => placed.size[group] * square_reach,
            };
            if stretch > 0.0 {
                reach += placed.velocity[group].length() * stretch;
            }
            let first = group * LANES;
            let is_there = lane_numbers.simd_lt((chunk.0.len() - first) as u32);
            let seen = is_there & frustum.overlaps_balls(placed.position[group], reach);
            let rows = match chunk.0 {
                Chosen::All(ref rows) => lane_numbers + (rows.start + first) as u32,
                Chosen::Listed(rows) => {
                    Words::from_fn(simd, |lane| *rows.get(first + lane).unwrap_or(&0))
                }
            };
            rows.compress(seen)
                .store_slice(&mut picked[count..count + LANES]);
            count += seen.to_bitmask().count_ones() as usize;
        }
    }
    count
}
