//! Writes the quads of a sprite system that are in view.

use std::ops::Range;

use super::depth_sort::DepthSort;
use super::placing::Placer;
use super::pool::{QuadPools, Quads};
use super::quad_lanes::QuadLanes;
use super::selection::{BLOCK, Culling, Selection};
use super::{Camera, SpriteView};
use crate::defs::Blend;
use crate::math::{Aabb, Clock};
use crate::sim::sprites::{CarrierMoves, PlayRanges};
use crate::workers::{Rows, Workers};

/// The columns and instances of this many sprites take about 30 MB, which few caches hold.
const FEWEST_STREAMED: usize = 500_000;

/// Fewer unsorted sprites than this are written before another thread would have woken.
const LEAST_SHARE: usize = 8 * BLOCK;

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
        let mut culling = camera.frustum.as_ref().map(|frustum| Culling {
            frustum,
            plays_in_view: &[],
        });
        if let Some(frustum) = &camera.frustum
            && let Some(range) = store.range(moment.clock)
        {
            if !frustum.overlaps(&range) {
                return None;
            }
            culling = Some(Culling {
                frustum,
                plays_in_view: &self.plays_in_view,
            })
            .filter(|_| !frustum.contains(&range));
        }
        let are_carried = !store.carrier.is_unused() && moment.lag > 0.0;
        if are_carried {
            let time = moment.clock.end - f64::from(moment.lag);
            self.moves.build(moment.anchors, moment.clock, |anchor| {
                [anchor.to.0, anchor.site_at(time)]
            });
        }
        let moves = Some(&self.moves).filter(|moves| are_carried && !moves.are_none());
        let lanes = QuadLanes::new(Placer {
            view: sprites,
            moves,
        });
        let kinds = [lanes.has_shapes, lanes.has_states];
        let (count, bounds) = if sprite.quad.blend == Blend::Alpha {
            self.sort
                .write(&lanes, (camera, culling), workers, &mut pools)
        } else {
            if store.len() >= FEWEST_STREAMED {
                pools.instances.start_on_cache_line(store.len());
            }
            let out = pools.room_for(store.len(), kinds);
            write_unsorted(&lanes, culling, workers, out, &mut self.tasks)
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
    culling: Option<Culling<'_>>,
    workers: &Workers,
    mut out: Quads<'_>,
    tasks: &mut Vec<Task>,
) -> (usize, Aabb) {
    let len = out.instances.len();
    let share = workers.share_of(len, LEAST_SHARE);
    let block = if culling.is_some() { BLOCK } else { share };
    let tasks = workers.each_block(
        (out.reborrow(), len),
        share,
        tasks,
        |first, mut out, task| {
            task.count = 0;
            task.bounds = Aabb::EMPTY;
            let end = first + out.instances.len();
            for start in (first..end).step_by(block) {
                let out = (out.reborrow().cut(task.count).1, len >= FEWEST_STREAMED);
                let rows = start..end.min(start + block);
                let (chosen, bounds) = task.selection.write(lanes, culling, rows, out);
                task.count += chosen.len();
                task.bounds = task.bounds.union(bounds);
            }
        },
    );
    let mut count = 0;
    let mut bounds = Aabb::EMPTY;
    for (index, task) in tasks.iter().enumerate() {
        out.move_down(index * share..index * share + task.count, count);
        count += task.count;
        bounds = bounds.union(task.bounds);
    }
    (count, bounds)
}
