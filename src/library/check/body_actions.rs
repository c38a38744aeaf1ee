//! The actions that change the rule's body: `Steer` and `Stick`.

use std::collections::{HashMap, HashSet};

use super::actions::{Successor, for_each_action, nested, successor};
use super::checker::Checker;
use crate::defs::{Action, Steer, Trigger};
use crate::library::place::Place;
use crate::syntax::{Fault, quoted};

impl<'d> Checker<'d, '_, '_> {
    pub fn check_steer(&mut self, at: &Place<'_>, steer: &Steer) {
        let has_formula = ["speed", "turn", "pitch"]
            .iter()
            .any(|field| steer.formulas.has(field));
        if steer.aim.is_none()
            && steer.speed.or(steer.turn).or(steer.pitch).is_none()
            && !has_formula
        {
            let fault = Fault::warning("this `Steer` changes nothing");
            self.report(
                at,
                fault.help("give it a `speed`, an `aim`, a `turn` or a `pitch`"),
            );
        }
    }

    /// Refuses a `Stick` that could run where the rule's body has hit nothing.
    pub fn check_sticking(&mut self) {
        let sticky = self.effects_that_stick();
        for (index, rule) in self.defs.rules.iter().enumerate() {
            let at = Place::rule(index).field("then");
            if rule.on == Trigger::Collide {
                self.refuse_sticking_to_found(&at, &rule.then, &sticky);
            } else {
                self.refuse_sticking(&at, &rule.then, &sticky);
            }
        }
        for (name, actions) in &self.defs.effects {
            self.refuse_sticking_to_found(&Place::entry("effects", name), actions, &sticky);
        }
    }

    /// Those that have a `Stick`, or run an effect that leads to one.
    fn effects_that_stick(&self) -> HashSet<&'d str> {
        let mut pending = Vec::new();
        let mut callers = HashMap::<&str, Vec<&str>>::new();
        for (name, actions) in &self.defs.effects {
            for_each_action(&Place::entry("effects", name), actions, |_, action| {
                if let Some(Successor::Effect(run)) = successor(action) {
                    callers.entry(&run.name).or_default().push(name);
                } else if matches!(action, Action::Stick) {
                    pending.push(name.as_str());
                }
            });
        }
        let mut sticky = HashSet::new();
        while let Some(name) = pending.pop() {
            sticky.insert(name);
            pending.extend(callers.remove(name).unwrap_or_default());
        }
        sticky
    }

    /// The actions inside a search are about what it finds, which has hit nothing.
    fn refuse_sticking_to_found(
        &mut self,
        list: &Place<'d>,
        actions: &'d [Action],
        sticky: &HashSet<&str>,
    ) {
        for_each_action(list, actions, |at, action| {
            if let Some((at, inner)) = nested(at, action)
                && !matches!(action, Action::OneOf(_))
            {
                self.refuse_sticking(&at, inner, sticky);
            }
        });
    }

    fn refuse_sticking(&mut self, list: &Place<'d>, actions: &'d [Action], sticky: &HashSet<&str>) {
        for_each_action(list, actions, |at, action| {
            let what = match action {
                Action::Stick => "`Stick`".to_owned(),
                Action::Effect(run) if sticky.contains(run.name.as_str()) => {
                    format!("`Stick` (in the effect {})", quoted(&run.name))
                }
                _ => return,
            };
            let fault = Fault::new(format!("{what} has nothing to stick to here"));
            self.report(at, fault.help("put it in the `then` of a `Collide` rule"));
        });
    }
}
