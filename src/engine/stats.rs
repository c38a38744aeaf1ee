//! Counts, and the checks that raise warnings.

use rapier3d::prelude::PhysicsWorld;

use super::{Simulation, Warning};
use crate::program::CompiledSystem;
use crate::sim::FormulaFault;
use crate::sim::SimState;
use crate::sim::particles::ParticleCounts;

/// Counts of what there is, and of what has been dropped.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Played effects that have not finished.
    pub effects_alive: usize,
    /// The rigid bodies that rapier holds for particles.
    pub rapier_bodies: usize,
    /// Delayed actions, lasting actions and looping sounds under way.
    pub emitters: usize,
    /// Actions that were not run, since the beginning, for lack of `max_actions`, `max_emitters` or
    /// `max_work`.
    pub dropped_actions: u64,
    /// Every system of the library, by name.
    pub systems: Vec<SystemStats>,
}

/// The counts of one system. They survive reloads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SystemStats {
    /// Its name.
    pub name: String,
    /// Particles made since the beginning.
    pub born: u64,
    /// Particles alive now.
    pub alive: u32,
    /// Particles that were not made, or were replaced, for lack of `capacity`, `max_memory` or
    /// `max_work`.
    pub dropped: u64,
    /// The most that may be alive.
    pub capacity: u32,
}

impl Simulation {
    /// Counts of what there is, and of what has been dropped.
    pub fn stats(&self) -> Stats {
        let SimState {
            gameplay,
            decoration,
            ..
        } = &self.state;
        let count = |id| {
            let system = self.program.system(id);
            let &ParticleCounts {
                born,
                alive,
                dropped,
                ..
            } = self.state.counts(id);
            SystemStats {
                name: self.name(system.name).to_owned(),
                born,
                alive,
                dropped,
                capacity: system.capacity,
            }
        };
        let mut systems: Vec<_> = self.program.system_ids().map(count).collect();
        systems.sort_by(|a, b| a.name.cmp(&b.name));
        let schedulers = [&gameplay.scheduler, &decoration.scheduler];
        let dropped = schedulers
            .iter()
            .map(|each| each.budget.refused)
            .flat_map(|refused| [refused.actions, refused.emitters, refused.area_actions]);
        Stats {
            effects_alive: gameplay.plays.len(),
            rapier_bodies: gameplay.bodies.rigid_count(),
            emitters: schedulers
                .iter()
                .map(|each| each.timer_count())
                .sum::<usize>()
                + decoration.sounds.loop_count(),
            dropped_actions: dropped.fold(0, u64::saturating_add),
            systems,
        }
    }

    /// What one particle of a system costs.
    #[cfg(all(feature = "cli", feature = "viewer"))]
    pub(crate) fn footprint(&self, system: &str) -> Option<crate::sim::budget::Footprint> {
        use crate::program::SystemId;
        use crate::sim::budget::Footprint;
        Some(match self.program.find_system(self.names.find(system)?)? {
            SystemId::Sprite(id) => Footprint::of_sprite(&self.program.sprites[id]),
            SystemId::Body(id) => Footprint::of_body(&self.program.bodies[id]),
        })
    }

    /// Everything that has gone wrong since the beginning, once each and oldest first. Log the new
    /// ones.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Looks for settings of the host's world that would quietly spoil the step that is about to be
    /// taken.
    pub(super) fn check_world(&mut self, world: &PhysicsWorld) {
        let parameters = &world.integration_parameters;
        if (parameters.dt / self.state.clock.dt - 1.0).abs() > 1e-3 {
            self.warn(Warning::StepMismatch);
        }
        let cap = parameters.max_linear_velocity();
        let bodies = &mut self.state.gameplay.bodies;
        for system in bodies.active.iter() {
            let store = &mut bodies.stores[system];
            let too_fast = |slot: usize| store.motion[slot].velocity.length_squared() > cap * cap;
            if store.is_rigid && !store.counts.warned_of_speed && store.living().any(too_fast) {
                store.counts.warned_of_speed = true;
                let system = self
                    .names
                    .text(self.program.bodies[system].system.name)
                    .to_owned();
                self.warnings.push(Warning::SpeedCap { system });
            }
        }
    }

    /// Call it before idle systems stop being active.
    pub(super) fn check_limits(&mut self) {
        let SimState {
            gameplay,
            decoration,
            ..
        } = &mut self.state;
        let mut check = |system: &CompiledSystem, counts: &mut ParticleCounts| {
            if counts.dropped > counts.held_back
                && !system.replaces_oldest
                && !std::mem::replace(&mut counts.warned_of_capacity, true)
            {
                self.warnings.push(Warning::Capacity {
                    system: self.names.text(system.name).to_owned(),
                });
            }
        };
        for system in decoration.active_sprites.iter() {
            check(
                &self.program.sprites[system].system,
                &mut decoration.sprites[system].counts,
            );
        }
        for system in gameplay.bodies.active.iter() {
            check(
                &self.program.bodies[system].system,
                &mut gameplay.bodies.stores[system].counts,
            );
        }
        for faults in [
            &mut gameplay.scheduler.faults,
            &mut decoration.scheduler.faults,
        ] {
            while let Some((compiled, fault)) = faults.take() {
                let field = compiled.field.clone();
                let formula = compiled.text.clone();
                let warning = match fault {
                    FormulaFault::OutOfLimits => Warning::FormulaOutOfLimits { field, formula },
                    FormulaFault::NotANumber => Warning::FormulaNotANumber { field, formula },
                };
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            }
        }
        let refusals = [
            gameplay.scheduler.budget.refused,
            decoration.scheduler.budget.refused,
        ];
        for refused in refusals {
            for (is_reached, warning) in [
                (refused.actions > 0, Warning::MaxActions),
                (refused.emitters > 0, Warning::MaxEmitters),
                (refused.for_memory, Warning::MaxMemory),
                (refused.for_work, Warning::MaxWork),
            ] {
                if is_reached {
                    self.warn(warning);
                }
            }
        }
    }
}
