//! Each rule by itself.

use std::collections::HashSet;

use super::limits::{AMOUNT, Limit, SHARE, limits};
use super::{Checker, Place};
use crate::defs::{Rule, Trigger};
use crate::syntax::{Fault, quoted};

impl<'d> Checker<'d, '_, '_> {
    pub fn rules(&mut self) {
        let usual_causes = Rule::new(Trigger::Destroy, "", Vec::new()).cause;
        for (index, rule) in self.defs.rules.iter().enumerate() {
            let at = &Place::rule(index);
            self.trigger(&at.field("on"), rule);
            self.actions(&at.field("then"), &rule.then);
            limits!(self, at, rule => min_speed: AMOUNT, chance: SHARE, skip: AMOUNT, max_generation: Limit(0.0, 1e4));
            self.filter(at, "with", &rule.with);
            self.filter(at, "without", &rule.without);
            // Left to be ignored, a filter would let the rule fire far more often than its writer meant.
            let filters = [
                ("with", !rule.with.is_empty(), Trigger::Collide),
                ("without", !rule.without.is_empty(), Trigger::Collide),
                ("min_speed", rule.min_speed != 0.0, Trigger::Collide),
                ("cause", rule.cause != usual_causes, Trigger::Destroy),
            ];
            for (field, _, trigger) in filters.into_iter().filter(|&(_, is_set, trigger)| is_set && trigger != rule.on)
            {
                let fault = Fault::new(format!("`{field}` is only for `{trigger:?}` rules"));
                self.report(&at.field(field), fault.help("remove it, or change the trigger"));
            }
            if rule.cause.is_empty() {
                self.report(&at.field("cause"), Fault::new("`cause` is empty, so the rule could never fire"));
            }
            if rule.skip > 0 && !matches!(rule.on, Trigger::Collide | Trigger::Aligned) {
                let message =
                    format!("this rule never fires: `{:?}` comes once to a particle, and is skipped", rule.on);
                self.report(&at.field("skip"), Fault::warning(message).help("`skip` is for `Collide` and `Aligned`"));
            }
        }
    }

    fn trigger(&mut self, at: &Place<'_>, rule: &Rule) {
        if rule.systems.is_empty() {
            self.report(at, Fault::new("this trigger names no sprite or body"));
        }
        let mut seen = HashSet::new();
        for (index, name) in rule.systems.iter().enumerate() {
            let at = &at.field("system").item(index);
            self.system_name(at, name);
            if !seen.insert(name) {
                self.report(at, Fault::new(format!("this trigger names {} twice", quoted(name))).help("remove one"));
            }
            let (sprite, body) = (self.defs.sprites.get(name), self.defs.bodies.get(name));
            let Some(system) = sprite.map(|sprite| &sprite.system).or(body.map(|body| &body.system)) else { continue };
            let (why, help) = match rule.on {
                Trigger::Timeout if system.lifetime.is_none() => ("lives for ever", "give it a `lifetime`"),
                Trigger::Collide if sprite.is_some_and(|sprite| !sprite.collide) => {
                    ("passes through everything", "give it `collide: true`")
                }
                Trigger::Reach | Trigger::Aligned if body.is_none_or(|body| body.guidance.is_none()) => {
                    ("is not guided", "it takes a body with `guidance`")
                }
                _ => continue,
            };
            self.report(
                at,
                Fault::warning(format!("`{:?}` never fires for {}, which {why}", rule.on, quoted(name))).help(help),
            );
        }
    }
}
