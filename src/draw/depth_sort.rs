//! Writes the quads of a sprite system back to front.
//!
//! Depth is cut into slices. First each block of sprites writes its quads grouped by slice. Then
//! each slice collects its part of every block, and puts that in exact order. Both stages work on
//! as much as fits in the cache, and any thread can take any block or slice.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::Vec3;

use super::pool::{QuadPools, Quads, QuadsRef, at_least};
use super::quad_lanes::QuadLanes;
use super::selection::{BLOCK, Culling, Selection};
use super::sort::{ordered_bits, ordered_lanes, sort_entries};
use super::{Camera, MaterialState, SpriteInstance, SpriteShape};
use crate::math::{
    Aabb, Chosen, Group, LANES, Lanes, PortableLanes, ROUNDER, Vectors, Words, fours_of,
    prefetch_ahead, prefetch_part, with_simd,
};
use crate::workers::{Rows, Workers};

const MOST_SLICES: usize = 256;
/// A slice has about this many sprites, if they are spread evenly.
const SLICE: usize = 2048;
/// This many sprites are looked at to find the range of depths.
const SAMPLES: usize = 64;

#[derive(Debug, Default)]
pub(super) struct DepthSort {
    /// When each quad that waits between the two stages was born.
    births: Vec<f32>,
    groupers: Vec<Grouper>,
    collectors: Vec<Collector>,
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
        let len = lanes.placer.view.store.len();
        let mut slices = Self {
            count: 1,
            farthest: 0.0,
            per_metre: 0.0,
        };
        if len < 2 * SLICE {
            return slices;
        }
        let positions: [Vec3; SAMPLES] =
            std::array::from_fn(|index| lanes.placer.view.get(index * len / SAMPLES).position);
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

    /// The slice is in the low byte.
    #[inline(always)]
    fn of<S: Simd>(self, nearness: Lanes<S>) -> Words<S> {
        let place = (nearness - self.farthest) * self.per_metre - 0.5;
        (place.at_least(0.0).at_most((self.count - 1) as f32) + ROUNDER).bitcast()
    }
}

/// Minus the depth in metres of the eight instances from `first` on. Those past the end are junk.
#[inline(always)]
fn nearness_of<S: Simd>(
    simd: S,
    instances: &[SpriteInstance],
    first: usize,
    eye: [Vectors<S>; 2],
) -> Lanes<S> {
    let mut spare = std::mem::MaybeUninit::uninit();
    let records = Group(first).values((instances, &bytemuck::Zeroable::zeroed()), &mut spare);
    // Adding 0 turns -0 into 0, which has other bits.
    (eye[0] - fours_of(simd, records.each_ref(), 0).0).dot(eye[1]) + 0.0
}

/// The position and the direction of a camera.
#[inline(always)]
fn eye_of<S: Simd>(simd: S, camera: &Camera) -> [Vectors<S>; 2] {
    [
        Vectors::splat(simd, camera.position),
        Vectors::splat(simd, camera.forward),
    ]
}

impl DepthSort {
    /// Writes just after what is used of the pools. Returns how many there are, and a box that holds
    /// them.
    pub fn write(
        &mut self,
        lanes: &QuadLanes<'_>,
        (camera, culling): (&Camera, Option<Culling<'_>>),
        workers: &Workers,
        pools: &mut QuadPools<'_>,
    ) -> (usize, Aabb) {
        let len = lanes.placer.view.store.len();
        let kinds = [lanes.has_shapes, lanes.has_states];
        let slices = Slices::new(lanes, camera);
        let waiting = (pools.spare(len, kinds), at_least(&mut self.births, len));
        let share = workers.share_of(len, 2 * BLOCK);
        let groupers = &*workers.each_block(
            (waiting, len),
            share,
            &mut self.groupers,
            |first, out, grouper| {
                grouper.group(lanes, (camera, culling), slices, first, out);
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
        let births = &self.births[..];
        let share = workers.share_of(slices.count, 2 * BLOCK / SLICE);
        workers.each_block(
            (out, slices.count),
            share,
            &mut self.collectors,
            |first, mut out, collector| {
                for slice in first..first + out.starts.len() - 1 {
                    let own;
                    (own, out) = out.cut(1);
                    with_simd!(simd => collector.collect(simd, (groupers, slice), camera, (waiting, births), own.quads));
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
    /// The quads of a block, in the order of their rows.
    instances: Vec<SpriteInstance>,
    shapes: Vec<SpriteShape>,
    states: Vec<MaterialState>,
    births: Vec<f32>,
    /// For each of them, first its slice and then its place in the block.
    slots: Vec<u32>,
    /// For each block, where its slices are among all the waiting quads.
    blocks: Vec<SliceStarts>,
    bounds: Aabb,
}

impl Grouper {
    fn group(
        &mut self,
        lanes: &QuadLanes<'_>,
        (camera, culling): (&Camera, Option<Culling<'_>>),
        slices: Slices,
        first: usize,
        mut waiting: (Quads<'_>, &mut [f32]),
    ) {
        self.blocks.clear();
        self.bounds = Aabb::EMPTY;
        let end = first + waiting.1.len();
        let born = &lanes.placer.view.store.born;
        let mut base = first as u32;
        for start in (first..end).step_by(BLOCK) {
            let rows = start..end.min(start + BLOCK);
            let mut block = Quads {
                instances: at_least(&mut self.instances, rows.len()),
                shapes: at_least(&mut self.shapes, rows.len() * usize::from(lanes.has_shapes)),
                states: at_least(&mut self.states, rows.len() * usize::from(lanes.has_states)),
            };
            let (chosen, bounds) =
                self.selection
                    .write(lanes, culling, rows, (block.reborrow(), false));
            self.bounds = self.bounds.union(bounds);
            let births = match chosen {
                Chosen::All(rows) => &born[rows],
                Chosen::Listed(rows) => {
                    self.births.clear();
                    self.births
                        .extend(rows.iter().map(|&row| born[row as usize]));
                    &self.births
                }
            };
            let out;
            (out, waiting) = waiting.cut(births.len());
            let slots = at_least(&mut self.slots, births.len().next_multiple_of(LANES));
            let starts = with_simd!(simd => group_block(simd, (block, births), (camera, slices), slots, out));
            self.blocks.push(starts.map(|start| base + start));
            base += births.len() as u32;
        }
    }
}

/// Copies the quads of a block to `out`, grouped by slice.
#[inline(always)]
fn group_block<S: Simd>(
    simd: S,
    (block, births): (Quads<'_>, &[f32]),
    (camera, slices): (&Camera, Slices),
    slots: &mut [u32],
    (out, out_births): (Quads<'_>, &mut [f32]),
) -> SliceStarts {
    let eye = eye_of(simd, camera);
    for (first, slots) in (0..).step_by(LANES).zip(slots.as_chunks_mut().0) {
        *slots = slices
            .of(nearness_of(simd, block.instances, first, eye))
            .to_array();
        prefetch_part::<_, _, LANES>(simd, out.instances, first);
        prefetch_part::<_, _, LANES>(simd, out_births, first);
    }
    let count = births.len();
    let slots = &mut slots[..count];
    let mut counts = [0_u32; MOST_SLICES];
    for (first, slots) in (0..).step_by(4 * LANES).zip(slots.chunks_mut(4 * LANES)) {
        prefetch_part::<_, _, { 4 * LANES }>(simd, out.shapes, first);
        prefetch_part::<_, _, { 4 * LANES }>(simd, out.states, first);
        for slot in slots {
            // Each has its slice in its low byte, and gets its place in that slice above it.
            let slice = *slot % MOST_SLICES as u32;
            let count = &mut counts[slice as usize];
            *slot = std::mem::replace(count, *count + 1) << 8 | slice;
        }
    }
    let mut starts = [count as u32; MOST_SLICES + 1];
    let mut total = 0;
    for (count, start) in counts[..slices.count].iter().zip(&mut starts) {
        *start = total;
        total += count;
    }
    let out_instances = &mut out.instances[..count];
    let out_births = &mut out_births[..count];
    for ((slot, instance), &born) in slots.iter_mut().zip(&*block.instances).zip(births) {
        let place = starts[*slot as usize % MOST_SLICES] + (*slot >> 8);
        *slot = place;
        out_instances[place as usize] = *instance;
        out_births[place as usize] = born;
    }
    scatter(out.shapes, block.shapes, slots);
    scatter(out.states, block.states, slots);
    starts
}

#[inline(always)]
fn scatter<T: Copy>(out: &mut [T], from: &[T], slots: &[u32]) {
    for (record, &slot) in from.iter().zip(slots) {
        out[slot as usize] = *record;
    }
}

/// One thread's share of the second stage.
#[derive(Debug, Default)]
struct Collector {
    parts: Vec<Range<usize>>,
    entries: Vec<u64>,
    spare: Vec<u64>,
}

impl Collector {
    #[inline(always)]
    fn collect<S: Simd>(
        &mut self,
        simd: S,
        (groupers, slice): (&[Grouper], usize),
        camera: &Camera,
        (waiting, births): (QuadsRef<'_>, &[f32]),
        out: Quads<'_>,
    ) {
        let blocks = groupers.iter().flat_map(|grouper| &grouper.blocks);
        self.parts.clear();
        self.parts
            .extend(blocks.map(|block| block[slice] as usize..block[slice + 1] as usize));
        let count = out.instances.len();
        let entries = at_least(&mut self.entries, count + LANES);
        let eye = eye_of(simd, camera);
        let lane_numbers = Words::from_fn(simd, |lane| lane as u32);
        let mut filled = 0;
        for (index, part) in self.parts.iter().enumerate() {
            // Parts are of about one length, so a later one is asked for in step with this one.
            let later = self.parts.get(index + 2).unwrap_or(part).start;
            for done in (0..part.len()).step_by(LANES) {
                let first = part.start + done;
                prefetch_part::<_, _, LANES>(simd, waiting.instances, later + done);
                prefetch_part::<_, _, LANES>(simd, waiting.shapes, first);
                prefetch_part::<_, _, LANES>(simd, waiting.states, first);
                prefetch_part::<_, _, LANES>(simd, births, first);
                let keys = ordered_lanes(nearness_of(simd, waiting.instances, first, eye));
                // The next part writes over those that are past the end of this one.
                let (low, high) = (lane_numbers + first as u32).interleave(keys);
                let pairs: [u64; LANES] = bytemuck::cast([low.to_array(), high.to_array()]);
                entries[filled + done..][..LANES].copy_from_slice(&pairs);
            }
            filled += part.len();
        }
        let entries = &mut entries[..count];
        sort_entries(entries, &mut self.spare, &|index| {
            ordered_bits(births[index])
        });
        gather(simd, out.instances, waiting.instances, entries);
        gather(simd, out.shapes, waiting.shapes, entries);
        gather(simd, out.states, waiting.states, entries);
    }
}

/// Fills `out` with the records whose indices are the low 32 bits of `order`.
#[inline(always)]
fn gather<S: Simd, T: Copy>(simd: S, out: &mut [T], from: &[T], order: &[u64]) {
    let (whole, rest) = out.as_chunks_mut::<LANES>();
    let (order, last) = order.as_chunks::<LANES>();
    for (out, order) in whole.iter_mut().zip(order) {
        prefetch_ahead(simd, out);
        for (out, &entry) in out.iter_mut().zip(order) {
            *out = from[entry as u32 as usize];
        }
    }
    for (out, &entry) in rest.iter_mut().zip(last) {
        *out = from[entry as u32 as usize];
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
