//! Sweeps all bodies, of either kind, through a step.

use rapier3d::prelude::ColliderHandle;

use super::sweeper::{SweepOutput, Sweeper};
use super::{Bodies, BodyStore, Meetings, Motion, Progress, Proposal, ProposalQueue, flag};
use crate::collision::{ColliderMotions, Grid, Obstacles};
use crate::math::with_simd;
use crate::program::{BodyRef, BodySystemId, PerBodySystem};
use crate::sim::world_view::WorldView;
use crate::workers::Workers;

const BLOCK: usize = 2048;

/// A body's allowance of hits in one step; see [`Progress::spent`]. It stays put once that is used
/// up.
const ALLOWANCE: u32 = 1024;

#[derive(Debug, Default)]
pub(crate) struct SweepScratch {
    pub grids: PerBodySystem<Grid>,
    pub meetings: Meetings,
    blocks: Vec<SweepOutput>,
    resumed: SweepOutput,
}

/// Readies the search for colliders, for bodies that look `ahead` seconds of travel and `margin`
/// metres.
pub(crate) fn prepare_search(
    (system, store): (BodySystemId, &BodyStore),
    view: &WorldView<'_>,
    motions: &mut ColliderMotions,
    grid: &mut Grid,
    ahead: f32,
    margin: f32,
) {
    let body = &view.program.bodies[system];
    let count = store.counts.alive as usize;
    let reach = || {
        let sample = (0..store.end)
            .step_by(store.end / 64 + 1)
            .filter(|&slot| store.flags[slot] != 0);
        let reach = |slot: usize| {
            let Motion {
                velocity, scale, ..
            } = store.motion[slot];
            0.55 * ahead * velocity.abs().max_element()
                + 1.1 * (body.radius * store.size(slot, scale) + margin * scale)
        };
        sample.map(reach).fold(0.0, f32::max) + 0.01
    };
    let own_system = (store.is_rigid && !body.hits_own)
        .then_some((system, count.saturating_sub(store.missing + store.riders)));
    Obstacles::prepare(
        (view.world, view.surfaces),
        motions,
        grid,
        own_system,
        count,
        reach,
    );
}

/// Moves each body to the end of the step, or to the first thing that happens to it, which is
/// proposed.
pub(crate) fn sweep_bodies(
    bodies: &mut Bodies,
    view: &WorldView<'_>,
    motions: &mut ColliderMotions,
    scratch: &mut SweepScratch,
    workers: &Workers,
    queue: &mut ProposalQueue,
) {
    for system in bodies.active.iter() {
        let store = &mut bodies.stores[system];
        let grid = &mut scratch.grids[system];
        if !store.is_rigid {
            store.turn(&view.program.bodies[system], view.clock, workers);
        }
        prepare_search((system, store), view, motions, grid, view.clock.dt, 0.0);
        // This column is taken out, so that threads can write it while they read the rest of the
        // store.
        let mut motion = std::mem::take(&mut store.motion);
        let sweeper = Sweeper::new(store, system, view.obstacles(motions, grid), view.plays);
        let rows = (&mut motion[..], store.lanes_end());
        let outputs =
            workers.each_block(rows, BLOCK, &mut scratch.blocks, |first, motion, output| {
                output.proposals.reserve(motion.len() / 16);
                if sweeper.store.is_rigid {
                    sweeper.sweep_rigid_block(first, motion, output)
                } else {
                    with_simd!(simd => sweeper.sweep_block(simd, first, motion, output))
                }
            });
        store.motion = motion;
        for output in outputs {
            apply_output(store, output, |proposal| queue.push(proposal));
        }
    }
    bodies.have_moved = true;
}

/// Carries on the sweep of a body from `offset` seconds into the step. `met` is what it has just
/// hit.
#[allow(
    clippy::too_many_arguments,
    reason = "it is a phase, and takes each part that it needs"
)]
pub(crate) fn resume_sweep(
    store: &mut BodyStore,
    body: BodyRef,
    (offset, progress): (f32, Progress),
    met: Option<ColliderHandle>,
    view: &WorldView<'_>,
    motions: &ColliderMotions,
    scratch: &mut SweepScratch,
    queue: &mut ProposalQueue,
) {
    let slot = body.slot as usize;
    let follows_rapier = store.is_rigid && !progress.coasts;
    if !follows_rapier {
        store.bend(slot, offset);
    }
    let mut motion = store.motion[slot];
    let output = &mut scratch.resumed;
    let obstacles = view.obstacles(motions, &scratch.grids[body.system]);
    let sweeper = Sweeper {
        progress: Progress {
            spent: progress.spent + 1,
            ..progress
        },
        ..Sweeper::new(store, body.system, obstacles, view.plays)
    };
    let next = if progress.spent >= ALLOWANCE {
        // It goes only where the last thing that it met takes it.
        if let Some(met) = met
            .and_then(|met| obstacles.get(met, &sweeper.filter_data(slot)))
            .filter(|met| met.is_solid && !follows_rapier)
        {
            motion.position += met.carry(motion.position, [offset, sweeper.path_end(&motion)]);
        }
        sweeper.finish(&motion)
    } else if follows_rapier {
        sweeper.sweep_rigid(slot, &motion, Some(offset), output)
    } else {
        sweeper.sweep(slot, &mut motion, offset, output)
    };
    output.proposals.extend(sweeper.proposal(
        slot,
        next.map(|(next, outcome)| (next.max(offset), outcome)),
    ));
    store.motion[slot] = motion;
    store.set(slot, flag::HALTED, false);
    apply_output(store, output, |proposal| queue.push_later(proposal));
}

fn apply_output(store: &mut BodyStore, output: &mut SweepOutput, propose: impl FnMut(Proposal)) {
    for (slot, collider) in output.parted.drain(..) {
        store.let_go(slot as usize, collider);
    }
    for (slot, spin) in output.spins.drain(..) {
        store.spin.set(slot as usize, spin);
    }
    // This loop is kept short, so that its cache misses overlap.
    for proposal in &output.proposals {
        // The body is either resumed or ended in this step, and both clear the flag.
        if !store.is_rigid || proposal.progress.coasts {
            store.halt(proposal.body.slot as usize, proposal.offset);
        }
    }
    output.proposals.drain(..).for_each(propose);
}
