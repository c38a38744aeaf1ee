//! Opens the budgets of a step: charges what is alive, and takes back memory that is idle.

use rapier3d::prelude::PhysicsWorld;

use super::crowding::overlap_work;
use super::{Footprint, price};
use crate::program::Program;
use crate::sim::decoration::Decoration;
use crate::sim::gameplay::{Gameplay, RuleScratch};
use crate::sim::particles::Trails;

pub(crate) fn renew_gameplay(
    gameplay: &mut Gameplay,
    scratch: &mut RuleScratch,
    program: &Program,
    world: &PhysicsWorld,
) {
    let timers = gameplay.scheduler.timer_count() as u64 * price::TIMER;
    let budget = &mut gameplay.scheduler.budget;
    let bodies = &mut gameplay.bodies;
    let upkeep = bodies.active.iter().map(|system| {
        let store = &bodies.stores[system];
        let body = &program.bodies[system];
        u64::from(store.counts.alive) * Footprint::of_body(body).upkeep
            + overlap_work(store, body, world)
    });
    budget.renew(timers + upkeep.sum::<u64>());

    if budget.is_short_of_memory() {
        for (system, store) in bodies.stores.iter_mut_enumerated() {
            if store.end == 0 && budget.take_back(&mut store.counts.reservation) {
                store.free_memory();
                scratch.area.bodies[system] = Default::default();
            }
        }
    }
}

pub(crate) fn renew_decoration(decoration: &mut Decoration, program: &Program) {
    let timers = decoration.scheduler.timer_count() as u64 * price::TIMER;
    let budget = &mut decoration.scheduler.budget;
    let sprites = decoration.active_sprites.iter().map(|system| {
        let store = &decoration.sprites[system];
        let fading = store.trails.len().saturating_sub(store.len());
        store.len() as u64 * Footprint::of_sprite(&program.sprites[system]).upkeep
            + fading as u64 * price::TRAIL
    });
    let trails = decoration
        .active_body_trails
        .iter()
        .map(|system| decoration.body_trails[system].len() as u64 * price::TRAIL);
    budget.renew(timers + sprites.chain(trails).sum::<u64>());

    if budget.is_short_of_memory() {
        for store in &mut decoration.sprites {
            if store.len() == 0
                && store.trails.is_empty()
                && budget.take_back(&mut store.counts.reservation)
            {
                store.free_memory();
            }
        }
        for (trails, reservation) in decoration
            .body_trails
            .iter_mut()
            .zip(&mut decoration.body_trail_memory)
        {
            if trails.is_empty() && budget.take_back(reservation) {
                *trails = Trails::default();
            }
        }
    }
}
