//! `Collide` rules that wait for a system which theirs can never hit.

use std::collections::HashMap;

use super::checker::Checker;
use crate::defs::{Body, Defs, Physics, Trigger};
use crate::library::place::Place;
use crate::syntax::{Fault, quoted};

/// Lists longer than this are not looked through, so the check stays linear.
const LONGEST_LIST: usize = 16;

impl Checker<'_, '_, '_> {
    pub fn check_meetings(&mut self) {
        let defs = self.defs;
        let members = bodies_by_label(defs);
        for (index, rule) in defs.rules.iter().enumerate() {
            if rule.on != Trigger::Collide || rule.systems.len() > LONGEST_LIST {
                continue;
            }
            for (item, label) in rule.with.iter().enumerate() {
                let Some(others) = members
                    .get(label.as_str())
                    .filter(|all| all.len() <= LONGEST_LIST)
                else {
                    continue;
                };
                let pairs = rule
                    .systems
                    .iter()
                    .flat_map(|own| others.iter().map(move |other| (own, other)));
                let obstacles: Option<Vec<_>> = pairs
                    .map(|(own, &other)| obstacle(defs, own, other))
                    .collect();
                if let Some((why, help)) = obstacles.and_then(|all| all.into_iter().next()) {
                    let own = quoted(&rule.systems[0]);
                    let fault =
                        Fault::warning(format!("{own} never hits {}, as {why}", quoted(label)));
                    self.report(
                        &Place::rule(index).field("with").item(item),
                        fault.help(help),
                    );
                }
            }
        }
    }
}

/// The body systems that each name in a filter matches, unless it may match anything else too.
fn bodies_by_label(defs: &Defs) -> HashMap<&str, Vec<(&str, &Body)>> {
    let mut members = HashMap::<_, Vec<_>>::new();
    for (name, body) in &defs.bodies {
        for label in body.layer.iter().chain([name]) {
            members
                .entry(label.as_str())
                .or_default()
                .push((name.as_str(), body));
        }
    }
    let props = defs.scene.iter().flat_map(|scene| &scene.props);
    let of_props = props.flat_map(|prop| prop.name.iter().chain(&prop.layer));
    for label in defs
        .host
        .iter()
        .chain(of_props)
        .map(String::as_str)
        .chain(["ally", "enemy"])
    {
        members.remove(label);
    }
    members
}

/// Why the system `own` and a body system can never meet, and the fix, if that is so.
fn obstacle(
    defs: &Defs,
    own: &str,
    (name, other): (&str, &Body),
) -> Option<(&'static str, &'static str)> {
    let is_rigid = |body: &Body| body.physics == Physics::Rigid;
    let ignores = |ignore: &[String], name: &str, layers: &[String]| {
        let mut words = ignore.iter().take(LONGEST_LIST);
        words
            .any(|word| word == name || layers.iter().take(LONGEST_LIST).any(|layer| layer == word))
    };
    let body = defs.bodies.get(own);
    let layers = body.map_or(&[][..], |body| &body.layer);
    if ignores(&defs.system(own)?.ignore, name, &other.layer)
        || (body.is_some() && ignores(&other.system.ignore, own, layers))
    {
        return Some((
            "one of them has the other in its `ignore`",
            "take it out, or use `pierce`",
        ));
    }
    match body {
        None => (!is_rigid(other)).then_some((
            "sprites pass through `Swept` bodies",
            "make that body `Rigid`",
        )),
        Some(body) if own == name && is_rigid(body) => (!body.hits_own).then_some((
            "the bodies of one system pass through each other",
            "give it `hits_own: true`",
        )),
        Some(_) if own == name => Some((
            "`Swept` bodies of one system pass through each other",
            "make two systems, one `like` the other, and give them `hittable: true`",
        )),
        Some(body) => [body, other]
            .iter()
            .all(|body| !is_rigid(body) && !body.hittable)
            .then_some(("both are `Swept`", "give one of them `hittable: true`")),
    }
}
