//! Each rule by itself.

use std::collections::HashSet;

use super::checker::Checker;
use crate::defs::{Cause, Rule, Trigger};
use crate::library::place::Place;
use crate::syntax::{Fault, quoted};

impl Checker<'_, '_, '_> {
    pub fn check_rules(&mut self) {
        let default = Rule::new(Trigger::Destroy, "", Vec::new());
        for (index, rule) in self.defs.rules.iter().enumerate() {
            let at = &Place::rule(index);
            self.check_trigger(&at.field("on"), rule);
            self.check_actions(&at.field("then"), &rule.then);
            self.check_filters(at, rule, &default);
        }
    }

    /// `default` is a rule with no filters.
    fn check_filters(&mut self, at: &Place<'_>, rule: &Rule, default: &Rule) {
        // A file that a program wrote before there was a `Killed` spells out the rest.
        let names_causes = rule.cause != default.cause
            && rule.cause != [Cause::Rule, Cause::Timeout, Cause::Host, Cause::Lost];
        // These are errors, because a filter that was ignored would let the rule fire far more
        // often than was meant.
        let filters = [
            ("with", rule.with != default.with, Trigger::Collide),
            ("without", rule.without != default.without, Trigger::Collide),
            (
                "min_speed",
                rule.min_speed != default.min_speed,
                Trigger::Collide,
            ),
            ("cause", names_causes, Trigger::Destroy),
        ];
        for (field, is_set, trigger) in filters {
            if is_set && trigger != rule.on {
                let fault = Fault::new(format!("`{field}` is only for `{}` rules", trigger.name()));
                self.report(
                    &at.field(field),
                    fault.help("remove it, or change the trigger"),
                );
            }
        }
        if rule.cause.is_empty() {
            self.report(
                &at.field("cause"),
                Fault::new("`cause` is empty, so the rule could never fire"),
            );
        }
        if rule.skip > 0 && !rule.on.repeats() {
            let trigger = rule.on.name();
            let message = format!(
                "this rule never fires: `{trigger}` comes once to a particle, and is skipped"
            );
            self.report(
                &at.field("skip"),
                Fault::warning(message).help("`skip` is for `Collide` and `Aligned`"),
            );
        }
    }

    fn check_trigger(&mut self, at: &Place<'_>, rule: &Rule) {
        if rule.systems.is_empty() {
            self.report_empty(at, "this trigger names no sprite or body");
        }
        let mut seen = HashSet::new();
        for (index, name) in rule.systems.iter().enumerate() {
            let at = || at.field("system").item(index);
            if !seen.insert(name) {
                self.report(
                    &at(),
                    Fault::new(format!("this trigger names {} twice", quoted(name)))
                        .help("remove one"),
                );
            }
            if let Some((why, help)) = self.why_never(rule.on, name) {
                let message = format!(
                    "`{}` never fires for {}, which {why}",
                    rule.on.name(),
                    quoted(name)
                );
                self.report(&at(), Fault::warning(message).help(help));
            }
        }
    }

    /// Why `trigger` can never happen to the system `name`, and the fix, if that is so.
    fn why_never(&self, trigger: Trigger, name: &str) -> Option<(&'static str, &'static str)> {
        let system = self.defs.system(name)?;
        match trigger {
            Trigger::Birth | Trigger::Destroy => None,
            Trigger::Timeout => {
                let sinks = system
                    .forces
                    .iter()
                    .any(|force| matches!(force, crate::defs::Force::Sink { .. }));
                let fades = self
                    .defs
                    .sprites
                    .get(name)
                    .is_some_and(|sprite| sprite.fade_on_stop.is_some());
                (system.lifetime.is_none()
                    && !sinks
                    && !fades
                    && !self.given_lifetimes.contains(name))
                .then_some(("lives for ever", "give it a `lifetime`"))
            }
            Trigger::Collide => {
                let passes = self
                    .defs
                    .sprites
                    .get(name)
                    .is_some_and(|sprite| !sprite.collide);
                passes.then_some(("passes through everything", "give it `collide: true`"))
            }
            Trigger::Reach | Trigger::Aligned => {
                let is_unguided = self
                    .defs
                    .bodies
                    .get(name)
                    .is_none_or(|body| body.guidance.is_none());
                is_unguided.then_some(("is not guided", "it takes a body with `guidance`"))
            }
        }
    }
}
