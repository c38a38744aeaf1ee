//! Applies forces and guidance to all bodies, before rapier's step.

use super::avoid::FIRST_LOOK;
use super::controller::Controller;
use super::forces::apply_forces;
use super::neighbours::{Members, Neighbours};
use crate::collision::{ColliderMotions, Grid};
use crate::defs::Goal;
use crate::math::with_simd;
use crate::program::BodySystemId;
use crate::sim::bodies::{BodyStore, Outcome, Progress, Proposal, ProposalQueue, prepare_search};
use crate::sim::world_view::WorldView;
use crate::workers::Workers;

/// The bodies that one thread takes at a time.
const BLOCK: usize = 512;

#[derive(Debug, Default)]
pub(crate) struct SteeringScratch {
    neighbours: Neighbours,
    /// For each block, the slots of the bodies that have become aligned.
    aligned: Vec<Vec<u32>>,
}

/// Sets the velocities and spins of one system's bodies for this step, and proposes `Aligned`.
pub(crate) fn steer_bodies(
    (system, store): (BodySystemId, &mut BodyStore),
    view: &WorldView<'_>,
    (motions, grid): (&mut ColliderMotions, &mut Grid),
    scratch: &mut SteeringScratch,
    workers: &Workers,
    queue: &mut ProposalQueue,
) {
    let body = &view.program.bodies[system];
    apply_forces(store, body, view.world.gravity, view.clock);
    let Some(guidance) = body.guidance.as_ref().filter(|_| store.end > 0) else {
        return;
    };
    let end = store.lanes_end();
    if guidance.def.avoid > 0.0 {
        store.lookouts.get_mut(end - 1);
        prepare_search(
            (system, store),
            view,
            motions,
            grid,
            0.0,
            guidance.def.avoid.min(FIRST_LOOK) / 2.0 + body.radius,
        );
    }

    store.steering.get_mut(end - 1);
    store.spin.get_mut(end - 1);
    if let Some(flock) = &guidance.def.flock {
        // A body that only faces its target is not bound for it.
        let has_strangers = store.sight.targets_differ && guidance.def.goal != Goal::Face;
        let members = Members {
            motions: &store.motion[..end],
            flags: &store.flags,
            steering: if has_strangers {
                store.steering.stored()
            } else {
                &[]
            },
            radius: flock.radius,
            max_accel: guidance.def.max_accel,
        };
        scratch
            .neighbours
            .sense(members, &mut store.sight, view.clock.step, workers);
    }

    let obstacles = view.obstacles(motions, grid);
    let controller = Controller::new(
        system,
        &guidance.def,
        &store.records,
        &scratch.neighbours,
        obstacles,
        view.plays,
    );
    let columns = (
        (&mut store.motion[..], &mut store.flags[..]),
        (
            (store.steering.stored_mut(), store.spin.stored_mut()),
            store.lookouts.stored_mut(),
        ),
    );
    let outputs = workers.each_block(
        (columns, end),
        BLOCK,
        &mut scratch.aligned,
        |first, columns, aligned| {
            with_simd!(simd => controller.steer_block(simd, first, columns, aligned));
        },
    );
    for slot in outputs
        .iter_mut()
        .flat_map(|aligned| aligned.drain(..))
        .map(|slot| slot as usize)
    {
        let changed = store.steering.get(slot).alignment_changed.unwrap_or(0.0);
        let offset = changed.max(store.path_start(slot, view.clock));
        queue.push(Proposal {
            offset,
            body: store.body_ref(system, slot),
            outcome: Outcome::Aligned,
            progress: Progress::default(),
        });
    }
}
