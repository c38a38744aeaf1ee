//! A step, as the list of its phases.

use std::sync::atomic::Ordering;

use rapier3d::prelude::PhysicsWorld;

use super::{Simulation, Warning};
use crate::program::Program;
use crate::sim::EventKind;
use crate::sim::rules::{SimState, Step};

impl Simulation {
    /// The first half of a step: applies your calls, runs what is due, and steers. Step rapier next, with
    /// [`hooks`](Self::hooks).
    pub fn before_physics(&mut self, world: &mut PhysicsWorld) {
        if self.is_in_step {
            self.warn(Warning::StepOrder);
            self.after_physics(world);
        }
        self.begin_output();
        self.begin_step(world, 1);
    }

    /// The second half of a step: finds hits, runs rules and moves sprites. Then read [`events`](Self::events) and
    /// [`sounds`](Self::sounds).
    pub fn after_physics(&mut self, world: &mut PhysicsWorld) {
        if !self.is_in_step {
            self.warn(Warning::StepOrder);
            self.before_physics(world);
        }
        self.finish_step(world);
        self.publish_output();
    }

    /// The host's sites get to where they were sent in `steps_left` steps, counting this one.
    pub(super) fn begin_step(&mut self, world: &mut PhysicsWorld, steps_left: u32) {
        self.is_in_step = true;
        self.hooks_were_taken.0.store(false, Ordering::Relaxed);
        let mut step = Step { program: &self.program, state: &mut self.state, world, workers: &self.workers };
        step.start_clock();
        step.read_rigid_bodies();
        step.end_missing_bodies();
        step.apply(&mut self.commands, self.settings.seed);
        step.move_host_sites(steps_left);
        step.run_gameplay();
        step.choose_targets();
        step.steer_bodies();
        step.state.motions.note_starts(step.world, &step.state.surfaces, step.state.clock.step);
        self.check_world(world);
    }

    pub(super) fn finish_step(&mut self, world: &mut PhysicsWorld) {
        if !self.hooks_were_taken.0.load(Ordering::Relaxed) && self.rapier_bodies() > 0 {
            self.warn(Warning::HooksMissing);
        }
        let mut step = Step { program: &self.program, state: &mut self.state, world, workers: &self.workers };
        step.read_rigid_bodies();
        step.note_what_moved();
        step.sweep_bodies();
        step.end_missing_bodies();
        step.run_agenda();
        step.run_gameplay();
        step.run_decoration();
        step.follow_particles();
        self.check_limits();
        self.state.remove_ended(&self.program);
        self.state.finish_effects();
        self.is_in_step = false;
        if let Some(library) = self.commands.reload_after_step.take() {
            self.reload(library);
        }
    }
}

impl Step<'_> {
    fn start_clock(&mut self) {
        let state = &mut *self.state;
        state.clock.tick();
        state.has_swept = false;
        state.budget.renew();
        state.motions.clear();
        state.searches.colliders.forget();
        state.busy_bodies.0.iter().for_each(|&system| state.bodies[system as usize].nearby.forget());
    }

    /// Catches up the anchors that no timer has, for loops and `Local` sprites.
    fn follow_particles(&mut self) {
        for index in 0..self.state.anchors.on_bodies.len() {
            self.follow(self.state.anchors.on_bodies[index]);
        }
        for index in 0..self.state.anchors.on_sprites.len() {
            self.follow(self.state.anchors.on_sprites[index]);
        }
    }
}

impl SimState {
    fn remove_ended(&mut self, program: &Program) {
        self.busy_sprites.0.retain(|&system| {
            let store = &mut self.sprites[system as usize];
            store.remove_ended(&mut self.plays, &mut self.anchors);
            store.carry_local(&self.anchors, &self.clock);
            store.update_trails(&program.sprites[system as usize].system, self.clock.end, &mut self.plays);
            store.counts.born_this_step = 0;
            store.len() + store.common.trails.len() > 0
        });
        self.busy_bodies.0.retain(|&system| {
            let store = &mut self.bodies[system as usize];
            store.finish_step(&program.bodies[system as usize], &self.clock, &mut self.plays);
            store.end + store.common.trails.len() > 0
        });
        self.finish_timers();
        self.drop_ended_loops();
        self.anchors.tidy();
    }

    fn finish_effects(&mut self) {
        for index in 0..self.plays.idle.len() {
            let slot = self.plays.idle[index];
            let play = &self.plays[slot];
            if play.holds == 0 && self.plays.slab.holds(slot) {
                let (name, anchor) = (play.effect, play.anchor);
                let site = self.anchors[anchor].to.0;
                self.report(EventKind::Finished { name }, self.clock.end, site.position, site.velocity, slot);
                self.anchors.release(Some(anchor));
                self.plays.slab.remove(slot);
            }
        }
        self.plays.idle.clear();
    }
}
