//! When each action runs, and how long the effect lasts: what the timeline shows.

use eframe::egui::Color32;

use super::outline::{Kind, Row, lineage};
use super::preview::Preview;
use crate::defs::{Range, Trigger};
use crate::math::Site;
use crate::tools::document::{Address, Files, Slot};
use crate::tools::viewer::theme::TEXT;
use crate::tools::viewer::timeline::UserAction;

/// Seconds that an effect's loop goes on after it has finished.
const PAUSE: f64 = 0.25;
/// The least and the most seconds that an endless effect loops over.
const ENDLESS: [f64; 2] = [4.0, 60.0];
/// A drag moves in steps of this many seconds.
pub(super) const SNAP: f64 = 0.01;

/// When an action runs.
pub(super) struct Bar {
    pub action: Address,
    pub name: String,
    pub color: Color32,
    /// When what holds it first runs.
    pub origin: f64,
    pub delay: f64,
    /// How long it goes on. It is 0 if it runs once, and infinite if nothing ends it.
    pub duration: f64,
    /// How long its particles outlive it.
    pub tail: f64,
    /// Whether they are sprites that live until they are stopped.
    pub lives_on: bool,
    pub is_lasting: bool,
    /// Whether its delay and its duration are formulas, which a drag must not overwrite.
    pub has_formula: [bool; 2],
}

pub(super) fn bars(files: &Files, preview: &Preview) -> Vec<Bar> {
    let rows = &preview.branch;
    let number = |slot: &Slot<'_>, field| slot.child(field)?.read::<f64>();
    let mut starts: Vec<f64> = Vec::new();
    let mut bars = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let origin = row.parent.map_or(0.0, |parent| starts[parent]);
        let slot = files
            .slot(&row.address)
            .filter(|_| matches!(row.kind, Kind::Action | Kind::Rule | Kind::Staging));
        let wait = slot
            .as_ref()
            .and_then(|slot| number(slot, "delay").or(number(slot, "time")))
            .unwrap_or(0.0);
        starts.push(first_run(files, preview, row).map_or(origin + wait, |(time, _)| time));
        let Some(slot) = slot.filter(|slot| slot.child("delay").is_some()) else {
            continue;
        };
        let target = rows
            .get(index + 1)
            .filter(|next| next.parent == Some(index));
        let lifetime = (slot.child("lifetime").and_then(|own| own.read::<Range>()))
            .or_else(|| files.slot(&target?.address.join("lifetime"))?.read());
        let is_lasting = ["rate", "per_meter"]
            .iter()
            .any(|field| slot.child(field).is_some_and(|slot| slot.some().is_some()));
        let counted = number(&slot, "times")
            .zip(number(&slot, "rate"))
            .map(|(times, rate)| (times - 1.0) / rate);
        // What a particle's birth starts ends with that particle.
        let carrier = lineage(rows, index)
            .find(|row| row.kind.is_system())
            .filter(|_| is_lasting);
        let carried = carrier.and_then(|carrier| {
            preview
                .sightings
                .triggers
                .get(&(carrier.title.clone(), Trigger::Destroy.name()))
        });
        let carried = carried
            .map(|(time, _)| time - origin - wait)
            .filter(|&seconds| seconds > SNAP);
        let ends = [
            number(&slot, "duration"),
            number(&slot, "over"),
            counted,
            carried,
        ]
        .into_iter()
        .flatten();
        bars.push(Bar {
            action: row.address.clone(),
            name: target.unwrap_or(row).title.clone(),
            color: target.map_or(TEXT, |target| target.color),
            origin,
            delay: wait,
            duration: ends
                .reduce(f64::min)
                .unwrap_or(if is_lasting { f64::INFINITY } else { 0.0 })
                .max(0.0),
            tail: lifetime.map_or(0.0, |lifetime| lifetime.max.into()),
            lives_on: lifetime.is_none() && target.is_some_and(|it| it.kind == Kind::Sprite),
            is_lasting,
            has_formula: ["delay", "duration"]
                .map(|field| slot.child(field).is_some_and(|slot| slot.text().is_some())),
        });
    }
    bars
}

/// When and where a rule's trigger first happens.
pub(super) fn first_run(files: &Files, preview: &Preview, rule: &Row) -> Option<(f64, Site)> {
    let system = preview
        .branch
        .get(rule.parent?)
        .filter(|_| rule.kind == Kind::Rule)?;
    let trigger = files.slot(&rule.address.join("on"))?.variant()?.name;
    preview
        .sightings
        .triggers
        .get(&(system.address.last().to_owned(), trigger))
        .copied()
}

/// The seconds that show all of the effect, and of what the user has done to it.
pub(super) fn fitted_length(preview: &Preview, bars: &[Bar]) -> f64 {
    let sightings = &preview.sightings;
    let end = |bar: &Bar| {
        bar.origin
            + bar.delay
            + bar.tail
            + if bar.duration.is_finite() {
                bar.duration
            } else {
                0.0
            }
    };
    let own = match sightings.has_ended {
        true => sightings.seconds + PAUSE,
        false => bars
            .iter()
            .map(end)
            .fold(ENDLESS[0], f64::max)
            .min(ENDLESS[1]),
    };
    let is_fire = |(_, action): &&(u64, UserAction)| matches!(action, UserAction::Fire(..));
    let fired = preview
        .timeline
        .script()
        .iter()
        .rfind(is_fire)
        .filter(|_| sightings.has_ended);
    let stopped = preview
        .timeline
        .script()
        .iter()
        .find(|(_, action)| matches!(action, UserAction::StopEmitter));
    let longest_tail = bars
        .iter()
        .map(|bar| bar.tail)
        .fold(0.0, f64::max)
        .min(ENDLESS[1]);
    let ends = [
        fired.map(|(step, _)| (step, own)),
        stopped.map(|(step, _)| (step, longest_tail + PAUSE)),
    ];
    ends.into_iter()
        .flatten()
        .map(|(&step, after)| step as f64 / preview.hz() + after)
        .fold(own, f64::max)
        .max(0.5)
}
