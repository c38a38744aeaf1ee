//! The host's calls that need the rapier world, and so wait for the next step.

use glam::Vec3;

use crate::defs::Cause;
use crate::library::Library;
use crate::math::TOP_SPEED;
use crate::program::ParticleRef;
use crate::sim::bodies::flag;
use crate::sim::plays::{ActionContext, Follows, PlayId};
use crate::sim::rules::Step;

#[derive(Clone, Debug, Default)]
pub(super) struct Commands {
    pub pushes: Vec<(ParticleRef, Vec3)>,
    pub destroys: Vec<ParticleRef>,
    /// Some effect has been killed, or some system removed.
    pub must_clear: bool,
    /// Some effect has been stopped or dimmed.
    pub must_wake_timers: bool,
    pub was_reloaded: bool,
    /// A library that came in the middle of a step.
    pub reload_after_step: Option<Library>,
    /// Actions that a reload added to effects that are playing.
    pub added_actions: Vec<(crate::math::Key, ActionContext)>,
}

impl Step<'_> {
    pub(super) fn apply(&mut self, commands: &mut Commands, seed: u64) {
        let now = self.state.clock.start;
        if std::mem::take(&mut commands.must_clear) {
            self.clear(now);
        }
        if std::mem::take(&mut commands.was_reloaded) {
            self.adapt_particles(seed);
        }
        for (key, context) in commands.added_actions.drain(..) {
            if let Some(action) = self.program.find_action(key) {
                let site = context.anchor.map_or(context.site, |anchor| self.state.anchors[anchor].to.0);
                self.run_all(&[action], &ActionContext { site, ..context });
            }
            self.state.plays.release(context.play);
        }
        if std::mem::take(&mut commands.must_wake_timers) {
            self.state.timers.iter_mut().for_each(|list| list.wake_all());
        }
        for (particle, impulse) in commands.pushes.drain(..) {
            if let Some(slot) = self.state.row_of(particle) {
                let body = &self.program.bodies[particle.system as usize];
                self.state.bodies[particle.system as usize].push(slot, body, impulse, TOP_SPEED, self.world);
            }
        }
        commands.destroys.drain(..).for_each(|particle| self.end(particle, now, Cause::Host, None));
    }

    /// Ends the particles of killed effects and of retired systems.
    fn clear(&mut self, now: f64) {
        let is_killed = |step: &Self, play: PlayId| step.state.plays[play].is_killed;
        self.each_body_system(|step, system| {
            let is_retired = step.program.bodies[system as usize].system.retired;
            for slot in 0..step.state.bodies[system as usize].end {
                let store = &step.state.bodies[system as usize];
                if store.has(slot, flag::ALIVE) && (is_retired || is_killed(step, store.records[slot].play)) {
                    step.end_body(system, slot, now, Cause::Host, None);
                }
            }
        });
        self.each_sprite_system(|step, system| {
            let is_retired = step.program.sprites[system as usize].system.retired;
            for row in 0..step.state.sprites[system as usize].len() {
                let store = &step.state.sprites[system as usize];
                if store.is_alive(row) && (is_retired || is_killed(step, store.play(row))) {
                    step.end_sprite(system, row, now, Cause::Host, None);
                }
            }
        });
    }

    /// Gives each site that the host has sent somewhere its share of the way for this step.
    pub(super) fn move_host_sites(&mut self, steps_left: u32) {
        let (anchors, clock) = (&mut self.state.anchors, &self.state.clock);
        for index in 0..anchors.travelling.len() {
            let id = anchors.travelling[index];
            let anchor = &mut anchors[id];
            let Follows::Host(Some(goal)) = anchor.follows else { continue };
            let is_last = steps_left <= 1;
            let reached = if is_last { goal } else { anchor.to.0.lerp(&goal, 1.0 / steps_left as f32) };
            // Its time is that of its play's start until that has passed.
            anchor.to.1 = anchor.to.1.max(clock.start);
            anchor.extend(reached, anchor.to.1.max(clock.end), clock.step);
            if is_last {
                anchor.follows = Follows::Host(None);
            }
        }
    }
}
