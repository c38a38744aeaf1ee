//! Counts, and warnings of what the host should mend.

use std::fmt;

use rapier3d::prelude::PhysicsWorld;

use super::Simulation;
use crate::program::CompiledSystem;
use crate::sim::plays::ParticleCounts;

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
    /// Actions that were not run, since the beginning, for lack of `max_actions` or `max_emitters`.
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
    /// Particles that were not made, or were replaced, for lack of `capacity`.
    pub dropped: u64,
    /// The most that may be alive.
    pub capacity: u32,
}

/// Something that did not stop the simulation, but makes it do less than was asked. Its text names the fix.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// rapier was stepped without [`Simulation::hooks`] while there were `Rigid` particles.
    HooksMissing,
    /// [`Simulation::before_physics`] and [`Simulation::after_physics`] were not called in turn.
    StepOrder,
    /// The world's `dt` is not one over [`Settings::hz`](crate::Settings::hz).
    StepMismatch,
    /// A `Rigid` particle was faster than the world allows, so rapier slowed it.
    #[non_exhaustive]
    SpeedCap {
        /// Its system.
        system: String,
    },
    /// A system dropped particles because it was full.
    #[non_exhaustive]
    Capacity {
        /// The system.
        system: String,
    },
    /// Actions were dropped at [`Settings::max_actions`](crate::Settings::max_actions).
    MaxActions,
    /// Actions were dropped at [`Settings::max_emitters`](crate::Settings::max_emitters).
    MaxEmitters,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HooksMissing => f.write_str("rapier was stepped without flak's hooks, so Rigid particles hit their owners and bounce wrongly; pass `&sim.hooks(&yours)` to `step_with_events`"),
            Self::StepOrder => f.write_str("call `before_physics`, step rapier and call `after_physics`, once each and in that order"),
            Self::StepMismatch => f.write_str("rapier and flak take steps of different lengths; set `integration_parameters.dt` to 1 / `Settings::hz`"),
            Self::SpeedCap { system } => write!(f, "rapier's speed cap slows {system:?}; raise `integration_parameters.normalized_max_linear_velocity`, or make it `Swept`"),
            Self::Capacity { system } => write!(f, "{system:?} was full and dropped particles; raise its `capacity`"),
            Self::MaxActions => f.write_str("a step had too many actions and dropped some; lower the rates, or raise `Settings::max_actions`"),
            Self::MaxEmitters => f.write_str("too many lasting actions were under way and some were dropped; give them an end, or raise `Settings::max_emitters`"),
        }
    }
}

impl Simulation {
    /// Counts of what there is, and of what has been dropped.
    pub fn stats(&self) -> Stats {
        let state = &self.state;
        let sprites =
            self.program.sprites.iter().zip(&state.sprites).map(|(sprite, store)| (&sprite.system, store.counts));
        let bodies = self.program.bodies.iter().zip(&state.bodies).map(|(body, store)| (&body.system, store.counts));
        let count = |(system, ParticleCounts { born, alive, dropped, .. }): (&CompiledSystem, ParticleCounts)| {
            SystemStats { name: self.name(system.name).to_owned(), born, alive, dropped, capacity: system.capacity }
        };
        let mut systems: Vec<_> = sprites.chain(bodies).filter(|(system, _)| !system.retired).map(count).collect();
        systems.sort_by(|a, b| a.name.cmp(&b.name));
        Stats {
            effects_alive: state.plays.slab.len(),
            rapier_bodies: self.rapier_bodies(),
            emitters: state.timers.iter().map(|list| list.timers.len()).sum::<usize>() + state.loops.len(),
            dropped_actions: state.budget.dropped_actions.saturating_add(state.budget.dropped_emitters),
            systems,
        }
    }

    /// Everything that has gone wrong since the beginning, once each and oldest first. Log the new ones.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn rapier_bodies(&self) -> usize {
        let stores = self.state.busy_bodies.0.iter().map(|&system| &self.state.bodies[system as usize]);
        stores.filter(|store| store.is_rigid).map(|store| store.counts.alive as usize).sum()
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Looks for settings of the host's world that would quietly spoil the step that is about to be taken.
    pub(super) fn check_world(&mut self, world: &PhysicsWorld) {
        let parameters = &world.integration_parameters;
        if (parameters.dt / self.state.clock.dt - 1.0).abs() > 1e-3 {
            self.warn(Warning::StepMismatch);
        }
        let cap = parameters.max_linear_velocity();
        for &system in &self.state.busy_bodies.0 {
            let store = &mut self.state.bodies[system as usize];
            let too_fast = |slot: usize| store.motion[slot].velocity.length_squared() > cap * cap;
            if store.is_rigid && !store.counts.warned_of_speed && store.living().any(too_fast) {
                store.counts.warned_of_speed = true;
                let system = self.names.text(self.program.bodies[system as usize].system.name).to_owned();
                self.warnings.push(Warning::SpeedCap { system });
            }
        }
    }

    /// Call it before idle systems leave the busy lists.
    pub(super) fn check_limits(&mut self) {
        let state = &mut self.state;
        let mut check = |system: &CompiledSystem, counts: &mut ParticleCounts| {
            if counts.dropped > 0 && !system.replaces_oldest && !std::mem::replace(&mut counts.warned_of_capacity, true)
            {
                self.warnings.push(Warning::Capacity { system: self.names.text(system.name).to_owned() });
            }
        };
        for index in state.busy_sprites.0.iter().map(|&system| system as usize) {
            check(&self.program.sprites[index].system, &mut state.sprites[index].counts);
        }
        for index in state.busy_bodies.0.iter().map(|&system| system as usize) {
            check(&self.program.bodies[index].system, &mut state.bodies[index].counts);
        }
        if self.state.budget.dropped_actions > 0 {
            self.warn(Warning::MaxActions);
        }
        if self.state.budget.dropped_emitters > 0 {
            self.warn(Warning::MaxEmitters);
        }
    }
}
