//! A step, as the list of its phases.

use rapier3d::prelude::PhysicsWorld;

use super::budget::{renew_decoration, renew_gameplay};
use super::decoration::run_decoration;
use super::events::{Event, EventKind};
use super::gameplay::{run_due, run_hits};
use super::{Commands, SimState};
use crate::program::Program;
use crate::workers::Workers;

impl SimState {
    /// All that comes before rapier's step. The host's sites get to where they were sent in
    /// `steps_left` steps, counting this one.
    pub fn begin_step(
        &mut self,
        program: &Program,
        commands: &mut Commands,
        steps_left: f32,
        world: &mut PhysicsWorld,
        workers: &Workers,
    ) {
        self.gameplay.plays.update_branches();
        self.start_clock(program);
        renew_gameplay(&mut self.gameplay, &mut self.scratch.rules, program, world);
        renew_decoration(&mut self.decoration, program);
        self.gameplay.read_rigid_bodies(world);
        self.end_missing_bodies(program, world);
        commands.apply(self, program, world);
        self.decoration.wake_sleepers(&self.clock);
        self.gameplay.plays.anchors.travel(steps_left, &self.clock);

        let mut rules = self.gameplay_rules(program, world);
        run_due(&mut rules);
        rules.choose_targets();
        run_due(&mut rules);

        let Self {
            gameplay,
            clock,
            scratch,
            ..
        } = self;
        gameplay.steer(
            program,
            clock,
            world,
            (
                &mut scratch.steering,
                &mut scratch.sweeps,
                &mut scratch.crowd,
            ),
            workers,
        );
        gameplay.note_starts(clock, world);
    }

    /// All that comes after rapier's step, except the removal of what has ended.
    pub fn continue_step(
        &mut self,
        program: &Program,
        world: &mut PhysicsWorld,
        workers: &Workers,
    ) {
        let Self {
            gameplay,
            clock,
            scratch,
            impulses,
            ..
        } = self;
        gameplay.plays.update_branches();
        scratch.fit(program);
        scratch.carried.forget();
        scratch.rules.forget(&gameplay.bodies);
        gameplay.read_rigid_bodies(world);
        gameplay.surfaces.report_solved_impulses(world, impulses);
        gameplay.bodies.keep_rigid_to_planes(program, world);
        gameplay.note_what_moved(clock, world);
        gameplay.sweep(program, clock, world, &mut scratch.sweeps, workers);
        self.end_missing_bodies(program, world);

        let (mut rules, hits) = self.gameplay_rules_and_hits(program, world);
        run_hits(&mut rules, hits);

        let (mut rules, motions, scratch) = self.decoration_rules(program, world);
        run_decoration(&mut rules, motions, scratch, workers);
    }

    /// Removes what has ended, extends trails, and reports the effects that have nothing left.
    pub fn finish_step(&mut self, program: &Program, workers: &Workers) {
        let Self {
            gameplay,
            decoration,
            clock,
            events,
            scratch,
            ..
        } = self;
        let plays = &mut gameplay.plays;
        decoration.finish_sprites(program, clock, plays, (&mut scratch.carrier_moves, workers));
        gameplay.bodies.remove_ended(plays);
        decoration.update_body_trails(&gameplay.bodies, program, clock, plays);
        gameplay.scheduler.remove_finished_timers(plays);
        decoration.remove_finished(plays, clock);
        plays.anchors.drop_idle();
        plays.remove_finished(|plays, id| {
            let play = &plays[id];
            let site = plays.anchors[play.anchor].to.0;
            events.push(Event {
                kind: EventKind::Finished { name: play.effect },
                step: clock.step,
                time: clock.end,
                position: site.position,
                velocity: site.velocity,
                effect: plays.id(id),
                owner: play.owner,
            });
        });
    }

    fn start_clock(&mut self, program: &Program) {
        self.clock.tick();
        self.gameplay.bodies.have_moved = false;
        self.gameplay.motions.clear();

        self.scratch.fit(program);
        self.scratch.carried.forget();
        self.scratch.rules.forget(&self.gameplay.bodies);
    }

    fn end_missing_bodies(&mut self, program: &Program, world: &mut PhysicsWorld) {
        let now = self.clock.start;
        while let Some((body, cause)) = self.gameplay.missing.pop() {
            self.gameplay_rules(program, world)
                .end(body, now, cause, None);
        }
    }
}
