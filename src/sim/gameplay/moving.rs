//! The phases that move bodies. None of them runs a rule.

use rapier3d::prelude::PhysicsWorld;

use super::Gameplay;
use crate::collision::CrowdGrid;
use crate::math::Clock;
use crate::program::Program;
use crate::sim::bodies::{Carriers, SweepScratch, sweep_bodies};
use crate::sim::steering::{SteeringScratch, steer_bodies};
use crate::sim::world_view::WorldView;
use crate::workers::Workers;

impl Gameplay {
    /// Takes up what rapier or the host has done to `Rigid` bodies.
    pub fn read_rigid_bodies(&mut self, world: &PhysicsWorld) {
        for system in self.bodies.active.iter() {
            if self.bodies.stores[system].is_rigid {
                self.bodies.stores[system].read_world(system, world, &mut self.missing);
            }
        }
    }

    /// Applies forces and guidance, and hands rapier the `Rigid` bodies.
    pub fn steer(
        &mut self,
        program: &Program,
        clock: &Clock,
        world: &mut PhysicsWorld,
        (steering, sweeps, crowd): (&mut SteeringScratch, &mut SweepScratch, &mut CrowdGrid),
        workers: &Workers,
    ) {
        self.motions.meshes.refresh(world);
        self.bodies
            .drop_riders(program, &self.plays, &mut self.surfaces, world);
        for system in self.bodies.active.iter() {
            let store = &mut self.bodies.stores[system];
            store.plan_manoeuvres(&program.bodies[system], clock, world);
            let view = WorldView {
                world,
                program,
                surfaces: &self.surfaces,
                plays: &self.plays,
                clock,
            };
            let search = (&mut self.motions, &mut sweeps.grids[system]);
            steer_bodies(
                (system, store),
                &view,
                search,
                steering,
                workers,
                &mut self.proposals,
            );
            store.keep_to_plane(&program.bodies[system], world);
            if store.is_rigid {
                store.thin_crowd(&program.bodies[system], crowd, world);
                store.write_world(&program.bodies[system], clock, world);
            }
        }
    }

    /// Notes where the host's bodies are before rapier's step.
    pub fn note_starts(&mut self, clock: &Clock, world: &mut PhysicsWorld) {
        self.motions.note_starts(world, &self.surfaces, clock.step);
        if self.motions.has_filtered_movers {
            for system in self.bodies.active.iter() {
                self.bodies.stores[system].ask_filter_about_movers(world);
            }
        }
    }

    /// Works out how far each collider went in rapier's step.
    pub fn note_what_moved(&mut self, clock: &Clock, world: &PhysicsWorld) {
        self.surfaces.verdicts.collect();
        self.motions.meshes.refresh(world);
        self.motions.note_ends(world, &self.surfaces, clock.dt);
        for store in self
            .bodies
            .active
            .iter()
            .map(|system| &self.bodies.stores[system])
            .filter(|store| store.is_rigid)
        {
            store.note_movement(&mut self.motions, clock);
        }
    }

    pub fn sweep(
        &mut self,
        program: &Program,
        clock: &Clock,
        world: &mut PhysicsWorld,
        scratch: &mut SweepScratch,
        workers: &Workers,
    ) {
        let view = WorldView {
            world,
            program,
            surfaces: &self.surfaces,
            plays: &self.plays,
            clock,
        };
        sweep_bodies(
            &mut self.bodies,
            &view,
            &mut self.motions,
            scratch,
            workers,
            &mut self.proposals,
        );
        for system in self.bodies.active.iter() {
            self.bodies.stores[system].finish_manoeuvres(world);
        }
        self.bodies.carry_all(Carriers {
            world,
            motions: &self.motions,
            clock,
        });
        scratch.meetings.search_all(
            &mut self.bodies,
            (program, &self.plays, clock),
            &mut self.scheduler.budget,
            workers,
            &mut self.proposals,
        );
    }
}
