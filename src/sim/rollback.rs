//! Takes gameplay back a few steps while decoration waits in the present.
//!
//! The two share plays and anchors. So a replay begins by dropping what decoration held in the
//! snapshot, and ends by handing what it holds now to the corrected gameplay.

use super::decoration::{Bookmark, Decoration};
use super::gameplay::Gameplay;
use super::plays::{Destination, EffectId, Holds, PlayId};
use super::{Commands, SimState};
use crate::math::Clock;
use crate::program::{BodyRef, PerBodySystem, Program};

/// No body has this serial number, and no empty slot either.
const NEVER_BORN: u64 = u64::MAX - 1;

/// All of a simulation's state but its decoration, between two steps.
#[derive(Debug)]
pub(crate) struct Past {
    pub clock: Clock,
    gameplay: Gameplay,
    commands: Commands,
    bookmark: Bookmark,
}

/// The present, while the steps that lead to it are run again.
#[derive(Clone, Debug)]
pub(crate) struct Replay {
    pub decoration: Decoration,
    /// The gameplay that was abandoned, and what decoration holds of it.
    gameplay: Gameplay,
    holds: Holds,
    /// By index, the plays that decoration needs.
    needed: Vec<bool>,
    /// Those that the replay has too, each with its id there. They are held, so that they last.
    pairs: Vec<(PlayId, PlayId)>,
    /// When the snapshot was made, and how many bodies had been born by then.
    parted: f64,
    born: PerBodySystem<u64>,
    /// The step that ends the replay.
    until: u64,
    /// The sprites of some killed effect had yet to be cleared.
    must_clear: bool,
}

impl Replay {
    /// Takes `play` to be what the abandoned gameplay knew as `before`.
    pub(super) fn pair(&mut self, before: EffectId, play: PlayId, gameplay: &mut Gameplay) {
        let before = self.gameplay.plays.find(before);
        if let Some(before) = before.filter(|before| self.needed[before.index()]) {
            gameplay.plays.hold(play);
            self.pairs.push((before, play));
        }
    }

    pub(super) fn shift(&mut self, by: glam::Vec3) {
        self.decoration.shift(by);
        self.gameplay.plays.shift(by);
    }
}

/// The holds that are not those of gameplay itself.
fn holds_of_decoration(gameplay: &Gameplay, commands: &Commands) -> Holds {
    let mut holds = gameplay.plays.outside_holds();
    for system in gameplay.bodies.active.iter() {
        let store = &gameplay.bodies.stores[system];
        for slot in store.living() {
            holds.discount_play(store.records[slot].play);
        }
    }
    gameplay.scheduler.discount(&mut holds);
    for (_, context) in &commands.added_actions {
        holds.discount_play(context.play);
    }
    holds
}

impl SimState {
    pub fn past(&self, commands: &Commands) -> Past {
        Past {
            clock: self.clock,
            gameplay: self.gameplay.clone(),
            commands: commands.clone(),
            bookmark: self.decoration.cues.bookmark(),
        }
    }

    /// Begins a replay. None may be under way, and `past` must be of the same `program`.
    pub fn roll_back(&mut self, past: &Past, commands: &mut Commands, program: &Program) {
        let shift = self.decoration.cues.shift_to(past.bookmark);
        if shift != glam::Vec3::ZERO {
            self.shift(shift);
        }
        let holds = holds_of_decoration(&self.gameplay, commands);
        let needed = self.gameplay.plays.needed_by(&holds);
        let abandoned = std::mem::replace(&mut self.gameplay, past.gameplay.clone());
        let left_behind = holds_of_decoration(&self.gameplay, &past.commands);
        let plays = &mut self.gameplay.plays;
        let pairs: Vec<_> = (abandoned.plays.iter())
            .filter(|&(id, _)| needed[id.index()] && plays.shares(&abandoned.plays, id))
            .map(|(id, _)| (id, id))
            .collect();
        pairs.iter().for_each(|&(_, id)| plays.hold(id));
        plays.release_all(&left_behind);

        let stand_in = self.decoration.stand_in(past.bookmark, program);
        let stores = self.gameplay.bodies.stores.iter();
        self.replay = Some(Box::new(Replay {
            decoration: std::mem::replace(&mut self.decoration, stand_in),
            gameplay: abandoned,
            holds,
            needed,
            pairs,
            parted: past.clock.end,
            born: stores.map(|store| store.counts.born).collect(),
            until: self.clock.step,
            must_clear: commands.must_clear,
        }));
        self.clock = past.clock;
        *commands = past.commands.clone();
        self.scratch.carried.forget();
        self.rejoin_if_due(commands, program);
    }

    /// Ends the replay, if it has come back to the present.
    pub fn rejoin_if_due(&mut self, commands: &mut Commands, program: &Program) {
        let Some(replay) = self
            .replay
            .take_if(|replay| replay.until == self.clock.step)
        else {
            return;
        };
        let mut stand_in = std::mem::replace(&mut self.decoration, replay.decoration);
        let born_again = stand_in.cues.end_replay(&self.clock);
        let new_ref = |body: BodyRef| match born_again.get(&body) {
            Some(&new) => new,
            None if body.serial < replay.born[body.system] => body,
            None => BodyRef {
                serial: NEVER_BORN,
                ..body
            },
        };
        let Gameplay { plays, bodies, .. } = &mut self.gameplay;
        let destination = Destination {
            pairs: &replay.pairs,
            body: &new_ref,
            is_alive: &|body| bodies.slot_of(body).is_some(),
            parted: replay.parted,
            now: self.clock.end,
        };
        let ids = plays.adopt(&replay.gameplay.plays, &replay.holds, &destination);
        let decoration = &mut self.decoration;
        decoration.renumber(&ids, plays, program, &self.clock);
        commands.must_clear |= replay.must_clear || ids.any_killed;
        decoration.rejoin_body_trails(
            &stand_in,
            [&replay.gameplay.bodies, bodies],
            new_ref,
            program,
            [replay.parted, self.clock.end],
        );
        decoration.absorb(stand_in, plays);
        decoration.remove_finished(plays, &self.clock);
        replay.pairs.iter().for_each(|&(_, id)| plays.release(id));
        self.scratch.carried.forget();
    }
}
