//! Writes the quads of a sprite system back to front.
//!
//! Depth is cut into slices. First each block of sprites writes its quads grouped by slice. Then
//! each slice collects its part of every block, and puts that in exact order. Both stages work on
//! as much as fits in the cache, and any thread can take any block or slice.

use std::ops::Range;

use glam::Vec3;

use super::Camera;
use super::pool::{QuadPools, Quads, QuadsRef};
use super::quad_lanes::QuadLanes;
use super::selection::{BLOCK, Selection};
use super::sort::{ordered_bits, sort_entries};
use super::sprites::{Chosen, write_rows};
use crate::collections::grow_gently;
use crate::math::{Aabb, ROUNDER, prefetch_all, with_simd};
use crate::workers::{Rows, Workers};

const MOST_SLICES: usize = 256;
/// A slice has about this many sprites, if they are spread evenly.
const SLICE: usize = 2048;
/// This many sprites are looked at to find the range of depths.
const SAMPLES: usize = 64;

#[derive(Debug, Default)]
pub(super) struct DepthSort {
    /// For each quad that waits between the two stages.
    keys: Vec<SortKey>,
    groupers: Vec<Grouper>,
    collectors: Vec<Collector>,
}

/// Both parts are in the order of their bits.
#[derive(Clone, Copy, Debug, Default)]
struct SortKey {
    nearness: u32,
    born: u32,
}

/// Where each slice starts in a list that is grouped by slice, and where the last one ends.
type SliceStarts = [u32; MOST_SLICES + 1];

/// Even slices of depth. The first and the last also take all that is beyond them.
#[derive(Clone, Copy)]
struct Slices {
    count: usize,
    farthest: f32,
    per_metre: f32,
}

impl Slices {
    fn new(lanes: &QuadLanes<'_>, camera: &Camera) -> Self {
        let len = lanes.view.store.len();
        let mut slices = Self {
            count: 1,
            farthest: 0.0,
            per_metre: 0.0,
        };
        if len < 2 * SLICE {
            return slices;
        }
        let positions: [Vec3; SAMPLES] =
            std::array::from_fn(|index| lanes.view.get(index * len / SAMPLES).position);
        let seen = positions
            .iter()
            .filter(|&&position| camera.may_see(&Aabb::around(position, 0.0)));
        let mut nearness = [0.0; SAMPLES];
        let mut count = 0;
        for &position in seen {
            nearness[count] = (camera.position - position).dot(camera.forward);
            count += 1;
        }
        let nearness = &mut nearness[..count];
        nearness.sort_unstable_by(f32::total_cmp);
        if let [farthest, .., nearest] = *nearness {
            // The true ends are likely to be a little beyond those of the samples.
            let margin = (nearest - farthest) / count as f32;
            slices.count = (len * count / SAMPLES / SLICE).clamp(1, MOST_SLICES);
            slices.farthest = farthest - margin;
            slices.per_metre = slices.count as f32 / (nearest - farthest + 2.0 * margin).max(1e-6);
        }
        slices
    }

    /// It has no branch and no cast, so a loop does it in SIMD lanes.
    #[inline(always)]
    fn of(self, nearness: f32) -> u32 {
        let last = (self.count - 1) as f32;
        let place = (nearness - self.farthest) * self.per_metre - 0.5;
        let place = if place > 0.0 { place } else { 0.0 };
        let place = if place < last { place } else { last };
        (place + ROUNDER).to_bits() % MOST_SLICES as u32
    }
}

impl DepthSort {
    /// Writes just after what is used of the pools. Returns how many there are, and a box that holds
    /// them.
    pub fn write(
        &mut self,
        lanes: &QuadLanes<'_>,
        camera: &Camera,
        workers: &Workers,
        pools: &mut QuadPools<'_>,
    ) -> (usize, Aabb) {
        let len = lanes.view.store.len();
        let kinds = [lanes.has_shapes, lanes.has_states];
        let slices = Slices::new(lanes, camera);
        if self.keys.len() < len {
            grow_gently(&mut self.keys, len);
            self.keys.resize(len, SortKey::default());
        }
        let waiting = (pools.spare(len, kinds), &mut self.keys[..]);
        let share = workers.share_of(len, BLOCK);
        let groupers = &*workers.each_block(
            (waiting, len),
            share,
            &mut self.groupers,
            |first, out, grouper| {
                grouper.group(lanes, camera, slices, first, out);
            },
        );

        let mut starts: SliceStarts = [0; MOST_SLICES + 1];
        for block in groupers.iter().flat_map(|grouper| &grouper.blocks) {
            for (all, own) in starts[..=slices.count].iter_mut().zip(block) {
                *all += own - block[0];
            }
        }
        let count = starts[slices.count] as usize;
        let (quads, waiting) = pools.room_and_spare(count, kinds);
        let out = SlicedQuads {
            quads,
            starts: &starts[..=slices.count],
        };
        let keys = &self.keys[..];
        let share = workers.share_of(slices.count, 1);
        workers.each_block(
            (out, slices.count),
            share,
            &mut self.collectors,
            |first, mut out, collector| {
                for slice in first..first + out.starts.len() - 1 {
                    let own;
                    (own, out) = out.cut(1);
                    collector.collect(groupers, slice, (waiting, keys), own.quads);
                }
            },
        );
        let bounds = groupers
            .iter()
            .fold(Aabb::EMPTY, |all, grouper| all.union(grouper.bounds));
        (count, bounds)
    }
}

/// One thread's share of the first stage.
#[derive(Debug, Default)]
struct Grouper {
    selection: Selection,
    /// For each chosen row, first its slice and then its place in the block.
    slots: Vec<u32>,
    /// For each block, where its slices are among all the waiting quads.
    blocks: Vec<SliceStarts>,
    bounds: Aabb,
}

impl Grouper {
    fn group(
        &mut self,
        lanes: &QuadLanes<'_>,
        camera: &Camera,
        slices: Slices,
        first: usize,
        (mut out, keys): (Quads<'_>, &mut [SortKey]),
    ) {
        self.blocks.clear();
        self.bounds = Aabb::EMPTY;
        let end = first + keys.len();
        let mut written = 0;
        for start in (first..end).step_by(BLOCK) {
            let rows = start..end.min(start + BLOCK);
            self.selection
                .fill(lanes, rows.clone(), camera.frustum.as_ref(), Some(camera));
            let (nearness, born) = self.selection.nearness_and_births();
            let count = nearness.len();
            self.slots.clear();
            self.slots.resize(count, 0);
            let slots = &mut self.slots[..];
            with_simd!(_simd => for (slot, &nearness) in slots.iter_mut().zip(nearness) {
                *slot = slices.of(nearness);
            });

            let mut next = [0_u32; MOST_SLICES];
            slots
                .iter()
                .for_each(|&slice| next[slice as usize % MOST_SLICES] += 1);
            let base = (first + written) as u32;
            let mut starts = [base + count as u32; MOST_SLICES + 1];
            let mut total = 0;
            for (next, start) in next[..slices.count].iter_mut().zip(&mut starts) {
                *start = base + total;
                total += std::mem::replace(next, total);
            }
            self.blocks.push(starts);

            let out = out.reborrow().cut(written).1.cut(count).0;
            let keys = &mut keys[written..written + count];
            for (slot, (&nearness, &born)) in slots.iter_mut().zip(nearness.iter().zip(born)) {
                let next = &mut next[*slot as usize % MOST_SLICES];
                *slot = std::mem::replace(next, *next + 1);
                keys[*slot as usize] = SortKey {
                    nearness: ordered_bits(nearness),
                    born: ordered_bits(born),
                };
            }
            let chosen = if count == rows.len() {
                Chosen::All(rows)
            } else {
                Chosen::Listed(self.selection.rows())
            };
            self.bounds = self
                .bounds
                .union(write_rows(lanes, chosen, Some(slots), out));
            written += count;
        }
    }
}

/// One thread's share of the second stage.
#[derive(Debug, Default)]
struct Collector {
    entries: Vec<u64>,
    spare: Vec<u64>,
}

impl Collector {
    fn collect(
        &mut self,
        groupers: &[Grouper],
        slice: usize,
        (waiting, keys): (QuadsRef<'_>, &[SortKey]),
        mut out: Quads<'_>,
    ) {
        self.entries.clear();
        for block in groupers.iter().flat_map(|grouper| &grouper.blocks) {
            let part: Range<usize> = block[slice] as usize..block[slice + 1] as usize;
            waiting.prefetch(part.clone());
            prefetch_all(&keys[part.end..keys.len().min(part.end + part.len())]);
            let entry = |(key, index): (&SortKey, u64)| u64::from(key.nearness) << 32 | index;
            self.entries.extend(
                keys[part.clone()]
                    .iter()
                    .zip(part.start as u64..part.end as u64)
                    .map(entry),
            );
        }
        sort_entries(&mut self.entries, &mut self.spare, &|index| {
            keys[index].born
        });
        out.gather(waiting, &self.entries);
    }
}

/// Room for the quads of some slices, whose rows are those slices.
struct SlicedQuads<'a> {
    quads: Quads<'a>,
    starts: &'a [u32],
}

impl Rows for SlicedQuads<'_> {
    fn cut(self, slice: usize) -> (Self, Self) {
        let (head, tail) = self
            .quads
            .cut((self.starts[slice] - self.starts[0]) as usize);
        (
            Self {
                quads: head,
                starts: &self.starts[..=slice],
            },
            Self {
                quads: tail,
                starts: &self.starts[slice..],
            },
        )
    }
}
