//! The hashes by which two runs are compared.

use super::SimState;
use super::emit::Timer;
use super::plays::{ActionContext, TargetRef};
use crate::math::Key;
use crate::program::{Names, Program};

impl SimState {
    /// Mixes into a running hash all that can change what bodies do.
    ///
    /// It starts from bodies and timers, and reaches a play or an anchor only through those, since
    /// slots and holds depend on a file's sprites and sounds. So do the numbers of names, which go
    /// in as text. Tints are left out, so that each player may have colours of their own.
    pub fn mix_gameplay_into(&self, key: Key, program: &Program, names: &Names) -> Key {
        let gameplay = &self.gameplay;
        let plays = &gameplay.plays;
        let mut key = plays.mix_defaults_into(key.with(self.clock.step), names);
        for (store, body) in gameplay.bodies.stores.iter().zip(&program.bodies) {
            if store.counts.born > 0 {
                key = store.mix_gameplay_into(key, &body.system, plays, names);
            }
        }
        for order in &gameplay.bodies.orders {
            key = order.mix_into(key);
        }
        key = key.with_unordered(gameplay.targets.iter().map(|(&name, target)| {
            let key = names.mix_into(target.team, names.mix_into(Some(name), Key(0)));
            let point = target.point.map(TargetRef::Point);
            point.map_or(key, |point| point.mix_into(key, names))
        }));
        let timers = gameplay.scheduler.all_timers();
        key.with_unordered(
            timers
                .filter(|timer| !program.action(timer.action).is_cosmetic)
                .map(|timer| self.hash_of_timer(timer, names)),
        )
    }

    fn hash_of_timer(&self, timer: &Timer, names: &Names) -> Key {
        let plays = &self.gameplay.plays;
        let ActionContext {
            site,
            anchor,
            play,
            key,
            ..
        } = timer.context;
        let key = timer.repeats.mix_into(key.with(timer.key.0));
        let key = plays.mix_play_into(play, key, names);
        anchor.map_or_else(|| site.mix_into(key), |id| plays.anchors[id].mix_into(key))
    }

    /// Mixes in all that lasts from step to step and that the hash of gameplay leaves out.
    pub fn mix_rest_into(&self, key: Key, names: &Names) -> Key {
        let Self {
            gameplay,
            decoration,
            ..
        } = self;
        let mut key = gameplay.plays.mix_into(key, names);
        for store in &gameplay.bodies.stores {
            key = store
                .living()
                .fold(key, |key, slot| store.common.mix_into(slot, key));
        }
        for store in &decoration.sprites {
            key = store.mix_into(key);
        }
        key = decoration
            .audience
            .mix_into(key)
            .with_floats(decoration.kept.stored().iter().copied());
        for beams in &decoration.beams {
            key = beams.mix_into(key);
        }
        for trails in &decoration.body_trails {
            key = trails.mix_into(key);
        }
        let timers = gameplay
            .scheduler
            .all_timers()
            .chain(decoration.scheduler.all_timers());
        timers.fold(key, |key, timer| {
            key.with(timer.key.0)
                .with(timer.context.key.0)
                .with(timer.repeats.made)
        })
    }
}
