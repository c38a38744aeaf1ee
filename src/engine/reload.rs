//! Swaps in an edited library under living particles.

use std::sync::Arc;

use super::Simulation;
use crate::defs::Cause;
use crate::library::Library;
use crate::math::Key;
use crate::program::{ActionId, Op, Program};
use crate::sim::bodies::flag;
use crate::sim::plays::ActionContext;
use crate::sim::rules::Step;

impl Simulation {
    /// Carries on with another library, such as a file that has just been saved.
    ///
    /// Systems, effects and sounds are matched by name, so living particles and all ids survive. Particles take up
    /// their system's new forces, curves, shape and rules, and keep what they drew at birth. A first
    /// `Attract` or `Vortex` centres on the site of their effect. Running emitters take
    /// up their edits, and lasting actions that were added to a playing effect start. The particles of a system
    /// that is gone end in the next step, with [`Cause::Host`].
    pub fn reload(&mut self, library: Library) {
        if self.is_in_step {
            self.commands.reload_after_step = Some(library);
            return;
        }
        let program = Arc::new(Program::compile(&library, &mut self.names, &self.program));
        let previous = std::mem::replace(&mut self.program, program);
        let (state, program) = (&mut self.state, &*self.program);
        state.sprites.resize_with(program.sprites.len(), Default::default);
        state.bodies.resize_with(program.bodies.len(), Default::default);
        state.relink_timers(program);
        state.relink_loops(program);
        for slot in (0..state.plays.slab.end()).filter(|&slot| state.plays.slab.holds(slot)).collect::<Vec<_>>() {
            let play = &state.plays[slot];
            let anchor = &state.anchors[play.anchor];
            // One that has yet to start will run all of its actions anyway.
            if anchor.ends_at < f64::INFINITY || play.began >= state.clock.end - 1e-9 {
                continue;
            }
            let context = ActionContext {
                tint: play.tint,
                anchor: Some(play.anchor),
                ..ActionContext::new(anchor.to.0, state.clock.end, slot, play.key)
            };
            let before = lasting_actions(&previous, previous.effects.get(&play.effect).copied(), true);
            for added in lasting_actions(program, program.effects.get(&play.effect).copied(), false) {
                if !before.contains(&added) {
                    state.plays.hold(slot);
                    self.commands.added_actions.push((added, context));
                }
            }
        }
        self.library = library;
        (self.commands.was_reloaded, self.commands.must_clear) = (true, true);
    }
}

/// The keys of the lasting actions and loops that running `action` starts at once, or `ever`.
fn lasting_actions(program: &Program, action: Option<ActionId>, ever: bool) -> Vec<Key> {
    let Some(action) = action.map(|id| program.action(id)) else { return Vec::new() };
    match &action.op {
        _ if action.timing.is_lasting() => vec![action.key],
        Op::Sound(sound) if sound.def.looping => vec![action.key],
        Op::All(parts) if ever || !action.is_timed => {
            parts.iter().flat_map(|&part| lasting_actions(program, Some(part), ever)).collect()
        }
        _ => Vec::new(),
    }
}

impl Step<'_> {
    /// Brings living particles in line with their reloaded systems.
    pub(super) fn adapt_particles(&mut self, seed: u64) {
        let state = &mut *self.state;
        for (store, sprite) in state.sprites.iter_mut().zip(&self.program.sprites) {
            if sprite.system.has_rules {
                store.identify_all(Key(seed).with(sprite.system.name.0.into()));
            }
            for row in (0..store.len()).filter(|_| sprite.system.forces.needs_origin) {
                store.common.adopt_origin(row, &state.anchors[state.plays[store.play(row)].anchor].to.0);
            }
        }
        for (body, system) in self.program.bodies.iter().zip(0..) {
            let state = &mut *self.state;
            let store = &mut state.bodies[system as usize];
            store.adapt(body);
            store.is_rigid = body.rigid;
            for slot in 0..store.end {
                if store.has(slot, flag::ALIVE) {
                    if body.system.forces.needs_origin {
                        let site = &state.anchors[state.plays[store.records[slot].play].anchor].to.0;
                        store.common.adopt_origin(slot, site);
                    }
                    store.refit_world(
                        store.particle(system, slot),
                        body,
                        &state.plays,
                        &mut state.surfaces,
                        self.world,
                    );
                }
            }
            // A capacity that was lowered holds at once.
            let excess = store.counts.alive.saturating_sub(body.system.capacity) as usize;
            let mut oldest: Vec<usize> = if excess > 0 { store.living().collect() } else { Vec::new() };
            oldest.sort_unstable_by_key(|&slot| store.records[slot].serial);
            store.counts.dropped += excess as u64;
            for &slot in &oldest[..excess] {
                self.end_body(system, slot, self.state.clock.start, Cause::Replaced, None);
            }
        }
    }
}
