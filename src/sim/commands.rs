//! The host's calls that need the rapier world, and so wait for the next step.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use super::SimState;
use super::bodies::flag;
use super::decoration::DecorationRules;
use super::gameplay::GameplayRules;
use super::plays::ActionContext;
use super::reload::{adapt_bodies, adapt_sprites};
use super::rules::run_all;
use crate::defs::Cause;
use crate::math::{Key, TOP_SPEED};
use crate::program::{BodyRef, ParticleRef, Program};

#[derive(Clone, Debug, Default)]
pub(crate) struct Commands {
    pub pushes: Vec<(BodyRef, Vec3)>,
    pub destroys: Vec<ParticleRef>,
    /// The bodies that the host has left with no health, and who is to have the credit.
    pub kills: Vec<(BodyRef, Option<u64>)>,
    /// Some effect has been killed.
    pub must_clear: bool,
    /// Some effect has been stopped or dimmed.
    pub must_wake_timers: bool,
    /// Set by a reload, to what the random draws of sprites that get their first rules are to
    /// follow from.
    pub reloaded: Option<Key>,
    /// The keys of the actions that a reload added to effects that are playing. Each holds its
    /// play.
    pub added_actions: Vec<(Key, ActionContext)>,
}

impl Commands {
    pub(super) fn apply(
        &mut self,
        state: &mut SimState,
        program: &Program,
        world: &mut PhysicsWorld,
    ) {
        let now = state.clock.start;
        if self.must_clear || self.reloaded.is_some() {
            clear_bodies(&mut state.gameplay_rules(program, world));
            clear_sprites(&mut state.decoration_rules(program, world).0);
        }
        if let Some(seed) = self.reloaded {
            adapt_sprites(&mut state.decoration, &state.gameplay.plays, program, seed);
            adapt_bodies(&mut state.gameplay_rules(program, world));
        }
        let mut rules = state.gameplay_rules(program, world);
        for (key, context) in self.added_actions.drain(..) {
            if let Some(action) = program.find_action(key) {
                let site = context
                    .anchor
                    .map_or(context.site, |anchor| rules.env.plays.anchors[anchor].to.0);
                run_all(&mut rules, &[action], &ActionContext { site, ..context });
            }
            rules.env.plays.release(context.play);
        }
        if self.must_wake_timers {
            state.gameplay.scheduler.wake_timers();
            state.decoration.scheduler.wake_timers();
        }
        let bodies = &mut state.gameplay.bodies;
        for (body, impulse) in self.pushes.drain(..) {
            if let Some(slot) = bodies.slot_of(body) {
                bodies.stores[body.system].push(
                    slot,
                    &program.bodies[body.system],
                    impulse,
                    TOP_SPEED,
                    world,
                );
            }
        }
        for (body, by) in self.kills.drain(..) {
            state
                .gameplay_rules(program, world)
                .kill_if_out_of_health(body, now, by);
        }
        for particle in self.destroys.drain(..) {
            match particle {
                ParticleRef::Body(body) => {
                    state
                        .gameplay_rules(program, world)
                        .end(body, now, Cause::Host, None)
                }
                ParticleRef::Sprite(sprite) => {
                    state
                        .decoration_rules(program, world)
                        .0
                        .end(sprite, now, Cause::Host, None)
                }
            }
        }
        self.must_clear = false;
        self.must_wake_timers = false;
        self.reloaded = None;
    }
}

/// Ends the bodies of killed effects and of retired systems.
fn clear_bodies(rules: &mut GameplayRules<'_>) {
    let mut cursor = None;
    while let Some(system) = rules.bodies.active.advance(&mut cursor) {
        let is_retired = rules.env.program.bodies[system].system.retired;
        for slot in 0..rules.bodies.stores[system].end {
            let store = &rules.bodies.stores[system];
            if store.has(slot, flag::ALIVE)
                && (is_retired || rules.env.plays[store.records[slot].play].is_killed)
            {
                rules.end(
                    store.body_ref(system, slot),
                    rules.env.clock.start,
                    Cause::Host,
                    None,
                );
            }
        }
    }
}

/// Ends the sprites of killed effects and of retired systems.
fn clear_sprites(rules: &mut DecorationRules<'_>) {
    let mut cursor = None;
    while let Some(system) = rules.state.active_sprites.advance(&mut cursor) {
        let is_retired = rules.env.program.sprites[system].system.retired;
        for row in 0..rules.state.sprites[system].len() {
            let store = &rules.state.sprites[system];
            if store.is_alive(row) && (is_retired || rules.env.plays[store.play(row)].is_killed) {
                rules.end_row(system, row, rules.env.clock.start, Cause::Host, None);
            }
        }
    }
}
