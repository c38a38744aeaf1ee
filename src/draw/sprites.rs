//! Writes the quads of a sprite system that are in view.

use std::ops::Range;

use super::camera::Frustum;
use super::depth_sort::DepthSort;
use super::pool::{QuadPools, Quads};
use super::quad_lanes::{Extent, QuadLanes, Slots};
use super::selection::{BLOCK, Selection};
use super::{Camera, SpriteInstance, SpriteView};
use crate::defs::Blend;
use crate::math::{Aabb, Clock, Group, LANES, Stream, can_stream, with_simd};
use crate::sim::sprites::{CarrierMoves, PlayRanges};
use crate::workers::{Rows, Workers};

/// The columns and instances of this many sprites take about 30 MB, which few caches hold.
const FEWEST_STREAMED: usize = 500_000;

/// The parts of the pools that hold the quads of one system.
pub(super) struct WrittenQuads {
    pub instances: Range<usize>,
    /// Empty if all are plain.
    pub shapes: Range<usize>,
    /// Empty if the material needs none.
    pub states: Range<usize>,
    pub bounds: Aabb,
}

/// It holds only scratch memory.
#[derive(Debug, Default)]
pub(super) struct SpriteWriter {
    moves: CarrierMoves,
    /// By the index of each play, whether its range is in view. It is empty unless most are not.
    plays_in_view: Vec<bool>,
    tasks: Vec<Task>,
    sort: DepthSort,
}

/// What one thread's share of a system has come to.
#[derive(Debug, Default)]
struct Task {
    selection: Selection,
    count: usize,
    bounds: Aabb,
}

impl SpriteWriter {
    pub fn begin_frame(&mut self, ranges: &PlayRanges, camera: &Camera, clock: &Clock) {
        self.moves.forget();
        self.plays_in_view.clear();
        let Some(frustum) = &camera.frustum else {
            return;
        };
        // How many more are out of view than in it.
        let mut surplus = 0;
        self.plays_in_view.extend(ranges.all().iter().map(|range| {
            let is_seen = range
                .bounds(clock.start)
                .map(|bounds| frustum.overlaps(&bounds));
            surplus += is_seen.map_or(0, |is_seen| if is_seen { -1 } else { 1 });
            is_seen == Some(true)
        }));
        if surplus < 0 {
            self.plays_in_view.clear();
        }
    }

    /// Writes the quads that are in view, if any are. Those that cover each other go back to front.
    pub fn write(
        &mut self,
        sprites: SpriteView<'_>,
        camera: &Camera,
        workers: &Workers,
        mut pools: QuadPools<'_>,
    ) -> Option<WrittenQuads> {
        let SpriteView {
            store,
            sprite,
            moment,
        } = sprites;
        let mut camera = *camera;
        let mut plays_in_view = &[][..];
        if let Some(frustum) = camera.frustum
            && let Some(range) = store.range(moment.clock)
        {
            if !frustum.overlaps(&range) {
                return None;
            }
            if frustum.contains(&range) {
                camera.frustum = None;
            }
            plays_in_view = &self.plays_in_view;
        }
        let camera = &camera;
        let are_carried = !store.carrier.is_unused() && moment.lag > 0.0;
        if are_carried {
            let time = moment.clock.end - f64::from(moment.lag);
            self.moves.build(moment.anchors, moment.clock, |anchor| {
                [anchor.to.0, anchor.site_at(time)]
            });
        }
        let moves = Some(&self.moves).filter(|moves| are_carried && !moves.are_none());
        let lanes = QuadLanes::new(sprites, moves, plays_in_view);
        let kinds = [lanes.has_shapes, lanes.has_states];
        let (count, bounds) = if sprite.quad.blend == Blend::Alpha {
            self.sort.write(&lanes, camera, workers, &mut pools)
        } else {
            let out = pools.room_for(store.len(), kinds);
            write_unsorted(
                &lanes,
                camera.frustum.as_ref(),
                workers,
                out,
                &mut self.tasks,
            )
        };
        let [instances, shapes, states] = pools.take(count, kinds);
        (count > 0).then_some(WrittenQuads {
            instances,
            shapes,
            states,
            bounds,
        })
    }
}

/// Writes them in the order of their rows. Returns how many there are, and a box that holds them.
fn write_unsorted(
    lanes: &QuadLanes<'_>,
    frustum: Option<&Frustum>,
    workers: &Workers,
    mut out: Quads<'_>,
    tasks: &mut Vec<Task>,
) -> (usize, Aabb) {
    let len = out.instances.len();
    let share = workers.share_of(len, BLOCK);
    let tasks = workers.each_block((out.reborrow(), len), share, tasks, |first, out, task| {
        task.write(lanes, frustum, first, out);
    });
    let mut count = 0;
    let mut bounds = Aabb::EMPTY;
    for (index, task) in tasks.iter().enumerate() {
        out.move_down(index * share..index * share + task.count, count);
        count += task.count;
        bounds = bounds.union(task.bounds);
    }
    (count, bounds)
}

impl Task {
    fn write(
        &mut self,
        lanes: &QuadLanes<'_>,
        frustum: Option<&Frustum>,
        first: usize,
        mut out: Quads<'_>,
    ) {
        let end = first + out.instances.len();
        let Some(frustum) = frustum else {
            self.count = end - first;
            self.bounds = write_rows(lanes, Chosen::All(first..end), None, out);
            return;
        };
        self.count = 0;
        self.bounds = Aabb::EMPTY;
        let mut was_inside = false;
        for start in (first..end).step_by(BLOCK) {
            let rows = start..end.min(start + BLOCK);
            let mut out = out.reborrow().cut(self.count).1;
            // A block is much like the last, so after one that was all in view it pays to write
            // first and ask afterwards.
            if was_inside {
                let bounds = write_rows(lanes, Chosen::All(rows.clone()), None, out.reborrow());
                if frustum.contains(&bounds) {
                    self.count += rows.len();
                    self.bounds = self.bounds.union(bounds);
                    continue;
                }
            }
            self.selection
                .fill(lanes, rows.clone(), Some(frustum), None);
            let chosen = self.selection.rows();
            let bounds = write_rows(lanes, Chosen::Listed(chosen), None, out);
            was_inside = chosen.len() == rows.len() && frustum.contains(&bounds);
            self.count += chosen.len();
            self.bounds = self.bounds.union(bounds);
        }
    }
}

/// Some rows of a store, in ascending order.
pub(super) enum Chosen<'a> {
    All(Range<usize>),
    Listed(&'a [u32]),
}

/// Writes the quad of each row to its place in `slots` or, with none, one after another. Returns a
/// box that holds them.
pub(super) fn write_rows(
    lanes: &QuadLanes<'_>,
    rows: Chosen<'_>,
    slots: Option<&[u32]>,
    mut out: Quads<'_>,
) -> Aabb {
    let count = match &rows {
        Chosen::All(rows) => rows.len(),
        Chosen::Listed(rows) => rows.len(),
    };
    let whole = count - count % LANES;
    let mut bounds = Aabb::EMPTY;
    if whole > 0 {
        let Quads {
            instances,
            shapes,
            states,
        } = out.reborrow();
        let is_streamed =
            slots.is_none() && lanes.view.store.len() >= FEWEST_STREAMED && can_stream(instances);
        let (streamed, instances) = instances.split_at_mut(if is_streamed { whole } else { 0 });
        let stream = is_streamed.then(|| Stream::new(streamed));
        bounds = write_groups(
            lanes,
            (&rows, whole),
            slots,
            Quads {
                instances,
                shapes,
                states,
            },
            stream,
        );
    }
    if whole < count {
        let (rows, slots) = last_group(&rows, slots, whole..count);
        bounds = bounds.union(write_groups(
            lanes,
            (&Chosen::Listed(&rows), LANES),
            Some(&slots),
            out,
            None,
        ));
    }
    bounds
}

/// `count` is a whole number of groups.
#[inline(never)]
fn write_groups(
    lanes: &QuadLanes<'_>,
    (rows, count): (&Chosen<'_>, usize),
    slots: Option<&[u32]>,
    mut out: Quads<'_>,
    mut stream: Option<Stream<'_, SpriteInstance>>,
) -> Aabb {
    with_simd!(simd => {
        let mut extent = Extent::empty(simd);
        for index in 0..count / LANES {
            let group = match *rows {
                Chosen::All(ref rows) => Group::From(rows.start + index * LANES),
                Chosen::Listed(rows) => Group::of(&rows.as_chunks().0[index]),
            };
            let slots = match slots {
                Some(slots) => Slots::Listed(&slots.as_chunks().0[index]),
                None => Slots::From(index * LANES),
            };
            lanes.write(simd, group, (&mut out, slots), stream.as_mut(), &mut extent);
        }
        extent.bounds()
    })
}

/// The rows and the slots of a short group, which is made whole by repeating its last sprite.
fn last_group(
    rows: &Chosen<'_>,
    slots: Option<&[u32]>,
    indices: Range<usize>,
) -> ([u32; LANES], [u32; LANES]) {
    let indices: [usize; LANES] =
        std::array::from_fn(|lane| (indices.start + lane).min(indices.end - 1));
    let row = |index: usize| match rows {
        Chosen::All(rows) => (rows.start + index) as u32,
        Chosen::Listed(rows) => rows[index],
    };
    let slot = |index: usize| slots.map_or(index as u32, |slots| slots[index]);
    (indices.map(row), indices.map(slot))
}
