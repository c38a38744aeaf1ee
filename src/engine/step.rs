//! The calls that take a step, and those that may not fall in the middle of one.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rapier3d::prelude::PhysicsWorld;

use super::{Simulation, Warning};
use crate::library::Library;
use crate::math::Key;
use crate::program::compile;

impl Simulation {
    /// The first half of a step: applies your calls, runs what is due, and steers. Step rapier
    /// next, with [`hooks`](Self::hooks).
    pub fn before_physics(&mut self, world: &mut PhysicsWorld) {
        if self.is_in_step {
            self.warn(Warning::StepOrder);
            self.after_physics(world);
        }
        self.begin_output();
        self.begin_step(world, 1.0);
    }

    /// The second half of a step: finds hits, runs rules and moves sprites. Then read
    /// [`events`](Self::events) and [`sounds`](Self::sounds).
    pub fn after_physics(&mut self, world: &mut PhysicsWorld) {
        if !self.is_in_step {
            self.warn(Warning::StepOrder);
            self.before_physics(world);
        }
        self.finish_step(world);
        self.publish_output();
    }

    /// The host's sites get to where they were sent in `steps_left` steps, counting this one.
    pub(super) fn begin_step(&mut self, world: &mut PhysicsWorld, steps_left: f32) {
        self.is_in_step = true;
        self.hooks_were_taken.0.store(false, Ordering::Relaxed);
        self.state.begin_step(
            &self.program,
            &mut self.commands,
            steps_left,
            world,
            &self.workers,
        );
        self.check_world(world);
    }

    pub(super) fn finish_step(&mut self, world: &mut PhysicsWorld) {
        if !self.hooks_were_taken.0.load(Ordering::Relaxed)
            && self.state.gameplay.bodies.rigid_count() > 0
        {
            self.warn(Warning::HooksMissing);
        }
        self.state
            .continue_step(&self.program, world, &self.workers);
        self.check_limits();
        self.state.finish_step(&self.program, &self.workers);
        self.state.rejoin_if_due(&mut self.commands, &self.program);
        self.names.free_unused(self.state.gameplay.host_names());
        self.is_in_step = false;
        if let Some(library) = self.reload_after_step.take() {
            self.reload(library);
        }
    }

    /// Carries on with another library, such as a file that has just been saved.
    ///
    /// Systems, effects and sounds are matched by name, so living particles and all ids survive.
    /// Particles take up their system's new forces, curves, shape and rules, and keep what they
    /// drew at birth. A first `Attract` or `Vortex` centres on the site of their effect. Running
    /// emitters take up their edits, and lasting actions that were added to a playing effect start.
    /// The particles of a system that is gone end in the next step, with
    /// [`Cause::Host`](crate::Cause::Host).
    pub fn reload(&mut self, library: Library) {
        if self.is_in_step || self.is_replaying() {
            self.reload_after_step = Some(library);
            return;
        }
        let host = self.settings.conventions();
        let program = Arc::new(compile(&library, host, &mut self.names, &self.program));
        let before = self.state.lasting_actions(&self.program);
        self.state
            .relink(&before, &program, &mut self.commands.added_actions);
        self.commands.reloaded = Some(Key(self.settings.seed));
        self.program = program;
        self.library = library;
    }
}
