//! Each action by itself.

use super::limits::{AMOUNT, FACTOR, HALF_TURN, Limit, MAX_PARTICLES, Numbers, POSITIVE, SECONDS, SIGNED, limits};
use super::{Checker, Place};
use crate::defs::{Action, Aim, Pattern, Region, Spawn, Timing};
use crate::syntax::Fault;

/// How deep actions may nest, through `Effect`, `Within` and `OneOf`.
pub(super) const MAX_DEPTH: usize = 64;

/// The actions written inside `Within` or `OneOf`, and their place.
pub(super) fn nested<'d>(at: &Place<'d>, action: &'d Action) -> Option<(Place<'d>, &'d [Action])> {
    match action {
        Action::Within(within) => Some((at.field("then"), &within.then)),
        Action::OneOf(actions) => Some((at.clone(), actions)),
        _ => None,
    }
}

/// Visits the actions of the list at `at`, and those written inside them, as far as [`MAX_DEPTH`].
pub(super) fn walk<'d>(at: &Place<'d>, actions: &'d [Action], mut visit: impl FnMut(&Place<'d>, &'d Action)) {
    let mut pending = vec![(at.clone(), actions, 1)];
    while let Some((list, actions, depth)) = pending.pop() {
        for (index, action) in actions.iter().enumerate() {
            let at = list.item(index);
            visit(&at, action);
            pending.extend(nested(&at, action).filter(|_| depth < MAX_DEPTH).map(|(at, inner)| (at, inner, depth + 1)));
        }
    }
}

impl<'d> Checker<'d, '_, '_> {
    pub fn effects(&mut self) {
        for (name, actions) in &self.defs.effects {
            let at = Place::entry("effects", name);
            self.name(&at, name);
            self.actions(&at, actions);
        }
    }

    pub fn actions(&mut self, list: &Place<'d>, actions: &'d [Action]) {
        walk(list, actions, |at, action| match action {
            Action::Spawn(spawn) => self.spawn(at, spawn),
            Action::Effect(effect) => {
                self.effect_name(&at.field("name"), &effect.name);
                self.timing(at, effect.timing);
            }
            Action::Sound(name) if !self.defs.sounds.contains_key(name) => {
                self.unknown(&at.field("name"), "sound", name, self.defs.sounds.keys());
            }
            Action::Signal(signal) => {
                self.name(&at.field("name"), &signal.name);
                limits!(self, at, signal => value: Limit(-1e12, 1e12));
            }
            Action::Blast(blast) => {
                limits!(self, at, blast => radius: POSITIVE, impulse: Limit(-1e9, 1e9), max_speed: POSITIVE);
                self.filter(at, "with", &blast.with);
            }
            Action::Within(within) => {
                limits!(self, at, within => radius: POSITIVE);
                self.filter(at, "with", &within.with);
            }
            Action::OneOf(choices) if choices.is_empty() => {
                self.report(at, Fault::new("`OneOf` is empty: it needs at least one action to choose from"));
            }
            Action::Sound(_) | Action::OneOf(_) | Action::Destroy => {}
        });
    }

    fn timing(&mut self, at: &Place<'_>, timing: Timing) {
        limits!(self, at, timing => delay: AMOUNT, rate: SECONDS, per_meter: SECONDS, duration: SECONDS);
        limits!(self, at, timing => times: Limit(1.0, 1e9));
        if timing.rate.is_some() && timing.per_meter.is_some() {
            let fault = Fault::new("`rate` and `per_meter` cannot both be given");
            self.report(&at.field("per_meter"), fault.help("for both, write the action twice, with one in each"));
        }
        for (field, is_set) in [("times", timing.times.is_some()), ("duration", timing.duration.is_some())] {
            self.idle(is_set && !timing.is_lasting(), at, field, "without `rate` or `per_meter`");
        }
    }

    fn spawn(&mut self, at: &Place<'_>, spawn: &Spawn) {
        self.system_name(&at.field("system"), &spawn.system);
        self.timing(at, spawn.timing);
        limits!(self, at, spawn => count: Limit(0.0, MAX_PARTICLES), offset: SIGNED, twist: SIGNED);
        limits!(self, at, spawn => spread: HALF_TURN, speed: SIGNED, inherit: FACTOR);
        if [spawn.count.min, spawn.count.max].iter().any(|end| end.fract().abs() > 0.0) {
            let fault = Fault::new("`count` must be a whole number");
            self.report(&at.field("count"), fault.help("for a count that varies, write a range: `(0, 1)`"));
        }
        for (index, flaw) in spawn.tint.iter().enumerate().filter_map(|(i, tint)| Some((i, tint.flaw(AMOUNT)?))) {
            self.report(&at.field("tint").item(index), Fault::new(format!("`tint` {flaw}")));
        }
        match spawn.from {
            Region::Point => {}
            Region::Box { size } => self.limit(&at.field("from"), "size", size, AMOUNT),
            Region::Ball { radius } | Region::Shell { radius } | Region::Disc { radius } | Region::Ring { radius } => {
                self.limit(&at.field("from"), "radius", radius, AMOUNT);
            }
        }
        if let Aim::Local { direction } | Aim::World { direction } = spawn.aim {
            self.direction(&at.field("aim"), direction);
        }
        match spawn.pattern {
            Some(Pattern::Fan { angle }) => self.limit(&at.field("pattern"), "angle", angle, Limit(0.0, 360.0)),
            Some(Pattern::Cone { half_angle }) => self.limit(&at.field("pattern"), "half_angle", half_angle, HALF_TURN),
            Some(Pattern::Sphere) | None => {}
        }
    }
}
