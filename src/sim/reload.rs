//! Swaps in an edited library under living particles.

use std::collections::{BTreeMap, BTreeSet};

use super::SimState;
use super::bodies::flag;
use super::decoration::Decoration;
use super::emit::Timer;
use super::gameplay::GameplayRules;
use super::plays::{ActionContext, Plays};
use crate::defs::Cause;
use crate::math::{Key, Untied};
use crate::program::{ActionId, DecorationOp, Name, Op, Program};

impl SimState {
    /// A name that moves between `sprites` and `bodies` gets another store, which must count on
    /// from the first or it would give out the same ids again.
    fn carry_counts_between_kinds(&mut self, program: &Program) {
        let bodies: BTreeMap<_, _> = program
            .bodies
            .iter_enumerated()
            .map(|(id, body)| (body.system.name, id))
            .collect();
        for (sprites, sprite) in self.decoration.sprites.iter_mut().zip(&program.sprites) {
            if let Some(&body) = bodies.get(&sprite.system.name) {
                let bodies = &mut self.gameplay.bodies.stores[body];
                sprites.counts.count_on_from(&bodies.counts);
                bodies.counts.count_on_from(&sprites.counts);
            }
        }
    }

    /// Gives each system its stores.
    pub(super) fn fit(&mut self, program: &Program) {
        self.gameplay
            .bodies
            .stores
            .resize_with(program.bodies.len(), Default::default);
        self.decoration.fit(program);
    }

    /// For each effect that is playing, the keys of all the lasting actions that it has.
    pub fn lasting_actions(&self, program: &Program) -> BTreeMap<Name, BTreeSet<Key>> {
        let mut all = BTreeMap::new();
        for (_, play) in self.gameplay.plays.iter() {
            all.entry(play.effect).or_insert_with(|| {
                let action = program.effects.get(&play.effect).copied();
                BTreeSet::from_iter(lasting_actions(program, action, true))
            });
        }
        all
    }

    /// Points all that refers to an action at its place in `program`. Adds the lasting actions of
    /// playing effects that were not there [`before`](Self::lasting_actions) to `added`, each with a
    /// hold on its play.
    pub fn relink(
        &mut self,
        before: &BTreeMap<Name, BTreeSet<Key>>,
        program: &Program,
        added: &mut Vec<(Key, ActionContext)>,
    ) {
        self.fit(program);
        self.carry_counts_between_kinds(program);
        for store in &mut self.decoration.sprites {
            store.forget_range(&self.clock);
        }

        for timer in self
            .gameplay
            .scheduler
            .take_timers()
            .chain(self.decoration.scheduler.take_timers())
        {
            let action = program.find_action(timer.key);
            if let Some(action) =
                action.filter(|&id| timer.context.scope.includes(program.action(id)))
            {
                self.add_timer(program, Timer { action, ..timer });
            }
            timer.release(&mut self.gameplay.plays);
        }
        self.decoration.sounds.relink_loops(program, &self.clock);

        let first_new = added.len();
        for (id, play) in self.gameplay.plays.iter() {
            // One that has yet to start will run all of its actions anyway.
            if play.branch.is_some()
                || self.gameplay.plays.anchors[play.anchor].has_ended()
                || play.began >= self.clock.end - 1e-9
            {
                continue;
            }
            let before = before.get(&play.effect);
            let now = lasting_actions(program, program.effects.get(&play.effect).copied(), false);
            let context = self.context_of(id, self.clock.end);
            added.extend(
                now.into_iter()
                    .filter(|key| !before.is_some_and(|keys| keys.contains(key)))
                    .map(|key| (key, context)),
            );
        }
        added[first_new..]
            .iter()
            .for_each(|(_, context)| self.gameplay.plays.hold(context.play));
    }
}

/// The keys of the lasting actions and loops that running `action` starts at once, or `ever`.
fn lasting_actions(program: &Program, action: Option<ActionId>, ever: bool) -> Vec<Key> {
    let Some(action) = action.map(|id| program.action(id)) else {
        return Vec::new();
    };
    let of_parts = || -> Vec<Key> {
        let parts = action.op.parts().iter();
        parts
            .flat_map(|&part| lasting_actions(program, Some(part), ever))
            .collect()
    };
    match &action.op {
        _ if action.timing.is_lasting() => vec![action.key],
        Op::Decoration(DecorationOp::Sound(sound)) if sound.def.looping => vec![action.key],
        Op::All(_) | Op::Effect(_) if ever || !action.is_timed => {
            let mut keys = of_parts();
            // Its parts would not run as it has them if they were started alone.
            let is_one = action.has_preamble || matches!(action.op, Op::Effect(_));
            if !keys.is_empty() && (ever || is_one) {
                keys.retain(|_| ever);
                keys.push(action.key);
            }
            keys
        }
        _ => Vec::new(),
    }
}

/// Gives living sprites what their reloaded systems need and they were born without.
pub(super) fn adapt_sprites(
    decoration: &mut Decoration,
    plays: &Plays,
    program: &Program,
    seed: Key,
) {
    for (store, sprite) in decoration.sprites.iter_mut().zip(&program.sprites) {
        if sprite.system.has_rules {
            store.identify_all(seed.with(sprite.system.key.0));
        }
        if sprite.system.forces.needs_centre {
            for row in 0..store.len() {
                store
                    .common
                    .adopt_force_centre(row, &plays.anchors[plays[store.play(row)].anchor].to.0);
                if sprite.system.forces.swirls() {
                    let position = store.motion(row, 0.0).0;
                    store.common.adopt_swirl_arm(row, position);
                }
            }
        }
    }
}

/// Brings living bodies in line with their reloaded systems.
pub(super) fn adapt_bodies(rules: &mut GameplayRules<'_>) {
    for (system, body) in rules.env.program.bodies.iter_enumerated() {
        let plays = &*rules.env.plays;
        let store = &mut rules.bodies.stores[system];
        store.adapt(body);
        store.is_rigid = body.rigid;
        for slot in 0..store.end {
            if store.has(slot, flag::ALIVE) {
                if body.system.forces.needs_centre {
                    store.common.adopt_force_centre(
                        slot,
                        &plays.anchors[plays[store.records[slot].play].anchor].to.0,
                    );
                }
                if body.system.forces.swirls() {
                    store
                        .common
                        .adopt_swirl_arm(slot, store.motion[slot].position);
                }
                store.refit_world(
                    store.body_ref(system, slot),
                    body,
                    plays,
                    rules.surfaces,
                    rules.world,
                );
            }
        }
        // A capacity that was lowered holds at once.
        let excess = store.counts.alive.saturating_sub(body.system.capacity) as usize;
        if excess > 0 {
            let mut living: Vec<_> = store
                .living()
                .map(|slot| store.body_ref(system, slot))
                .collect();
            living.sort_untied_by(|a, b| a.serial.cmp(&b.serial));
            store.counts.dropped += excess as u64;
            for &oldest in &living[..excess] {
                rules.end(oldest, rules.env.clock.start, Cause::Replaced, None);
            }
        }
    }
}
