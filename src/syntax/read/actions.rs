//! Actions and rules.

use super::fields::{Fields, read_choice, set_fields};
use super::values::OneOrMany;
use super::{Read, Reader};
use crate::defs::{
    Action, Aim, Blast, Cause, Pattern, Region, Rule, RunEffect, Signal, Spawn, Timing, Trigger, Within,
};
use crate::syntax::Node;

read_choice!(Aim, "a way to aim": Forward, Back, Reflect, Outward, Target, Local { direction }, World { direction });
read_choice!(Cause, "a cause": Rule, Timeout, Host, Lost, Replaced, Bounds);
read_choice!(Pattern, "a pattern": Fan { angle }, Cone { half_angle }, Sphere);
read_choice!(Region, "a region": Point, Ball { radius }, Shell { radius }, Box { size }, Disc { radius }, Ring { radius });

impl OneOrMany for Cause {}

impl Read for Vec<Action> {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let items = reader.list(node, "a list of actions, `[Spawn(...), ...]`")?;
        // A harmless stand-in keeps the later ones at the index where they were written.
        let stand_in = || Action::Signal(Signal::new("?"));
        Some(items.iter().map(|item| Action::read(reader, item).unwrap_or_else(stand_in)).collect())
    }
}

impl Read for Action {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.choice(
            node,
            "an action",
            &[
                ("Spawn", spawn),
                ("Effect", effect),
                ("Sound", |fields| fields.need("name").map(Self::Sound)),
                ("Signal", signal),
                ("Blast", blast),
                ("Within", within),
                ("OneOf", |fields| fields.need("actions").map(Self::OneOf)),
                ("Destroy", |_| Some(Self::Destroy)),
            ],
        )
    }
}

fn timing(fields: &mut Fields<'_, '_, '_>) -> Timing {
    let mut timing = Timing::default();
    set_fields!(fields, timing => delay, rate, per_meter, times, duration);
    timing
}

fn spawn(fields: &mut Fields<'_, '_, '_>) -> Option<Action> {
    let (system, mut spawn) = (fields.need("system"), Spawn::new(""));
    set_fields!(fields, spawn => count, from, offset, aim, pattern, twist, spread, speed, inherit, tint);
    Some(Action::Spawn(Spawn { timing: timing(fields), system: system?, ..spawn }))
}

fn effect(fields: &mut Fields<'_, '_, '_>) -> Option<Action> {
    let name = fields.need("name");
    Some(Action::Effect(RunEffect { timing: timing(fields), name: name? }))
}

fn signal(fields: &mut Fields<'_, '_, '_>) -> Option<Action> {
    let (name, mut signal) = (fields.need("name"), Signal::new(""));
    set_fields!(fields, signal => value);
    Some(Action::Signal(Signal { name: name?, ..signal }))
}

fn blast(fields: &mut Fields<'_, '_, '_>) -> Option<Action> {
    let mut blast = Blast::new(fields.need("radius").unwrap_or(1.0), fields.need("impulse").unwrap_or(1.0));
    set_fields!(fields, blast => with, max_speed);
    Some(Action::Blast(blast))
}

fn within(fields: &mut Fields<'_, '_, '_>) -> Option<Action> {
    let mut within = Within::new(fields.need("radius").unwrap_or(1.0), fields.need("then").unwrap_or_default());
    set_fields!(fields, within => with);
    Some(Action::Within(within))
}

/// A trigger with its systems.
struct On(Trigger, Vec<String>);

impl Read for On {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        fn on(trigger: Trigger, fields: &mut Fields<'_, '_, '_>) -> Option<On> {
            Some(On(trigger, fields.need("system")?))
        }
        reader.choice(
            node,
            "a trigger",
            &[
                ("Birth", |fields| on(Trigger::Birth, fields)),
                ("Collide", |fields| on(Trigger::Collide, fields)),
                ("Timeout", |fields| on(Trigger::Timeout, fields)),
                ("Destroy", |fields| on(Trigger::Destroy, fields)),
                ("Reach", |fields| on(Trigger::Reach, fields)),
                ("Aligned", |fields| on(Trigger::Aligned, fields)),
            ],
        )
    }
}

impl Read for Rule {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.record(node, "a rule", |fields| {
            let on = fields.need("on");
            let mut rule = Self::new(Trigger::Birth, "", fields.need("then").unwrap_or_default());
            set_fields!(fields, rule => with, without, min_speed, cause, chance, skip, max_generation);
            on.map(|On(on, systems)| Self { on, systems, ..rule })
        })?
    }
}
