//! What is wrong, and where: the library's problems, and why a system shows nothing.

use super::outline::{Kind, Row, lineage};
use super::preview::Preview;
use crate::syntax::{Location, Problem};
use crate::tools::document::{Address, Document, Files};
use crate::tools::viewer::orbit::Projector;

/// A problem, with the value that it is about if there is one.
pub(super) struct Finding {
    pub problem: Problem,
    pub address: Option<Address>,
}

pub(super) fn locate(document: &Document, problems: &[Problem]) -> Vec<Finding> {
    let files = document.files();
    let place = |problem: &Problem| {
        let location = problem.location()?;
        let is_named =
            |path: &str| document.disk.resolve(path).display().to_string() == location.file;
        let file = files.iter().find(|file| is_named(&file.path))?;
        Some((&file.path, offset(&file.tree.as_ref()?.file.text, location)))
    };
    let places: Vec<_> = problems.iter().map(place).collect();
    let mut addresses = vec![None; problems.len()];
    if !problems.is_empty() {
        // Parts come after what holds them, so the last match is the closest.
        files.walk(&mut |slot| {
            let Some(value) = slot.value else { return };
            let range = value.node.span.range();
            for (place, address) in places.iter().zip(&mut addresses) {
                let Some((_, at)) = place.filter(|(path, _)| **path == slot.file.path) else {
                    continue;
                };
                let is_key = |gap: &str| {
                    gap.trim_end().ends_with(':') && !gap.contains([',', '(', '{', '\n'])
                };
                if range.contains(&at)
                    || value
                        .tree
                        .file
                        .text
                        .get(at..range.start)
                        .is_some_and(is_key)
                {
                    *address = Some(slot.address.clone());
                }
            }
        });
    }
    let findings = problems.iter().cloned().zip(addresses);
    findings
        .map(|(problem, address)| Finding { problem, address })
        .collect()
}

fn offset(text: &str, location: &Location) -> usize {
    let is_line_end =
        |&(at, letter): &(usize, &str)| letter == "\n" || !text[at + 1..].starts_with('\n');
    let mut ends = text.match_indices(['\n', '\r']).filter(is_line_end);
    let start = match location.line.checked_sub(2) {
        Some(earlier) => ends.nth(earlier).map_or(0, |(at, _)| at + 1),
        None => text.len() - text.trim_start_matches('\u{feff}').len(),
    };
    let letter = text[start..].char_indices().nth(location.column - 1);
    letter.map_or(text.len(), |(at, _)| start + at)
}

/// The row of the tree that a value belongs to.
pub(super) fn owner(files: &Files, address: &Address) -> Option<Address> {
    let mut holders = (1..=address.steps().len())
        .rev()
        .map(|count| address.first(count));
    holders.find(|holder| {
        files
            .slot(holder)
            .is_some_and(|slot| Kind::of(&slot).is_some())
    })
}

/// Why nothing of a system is seen while the effect plays, if that is so.
pub(super) fn why_unseen(
    files: &Files,
    preview: &Preview,
    projector: Option<&Projector>,
    system: &Address,
) -> Option<String> {
    let name = system.last();
    let sightings = &preview.sightings;
    let Some(index) = preview.branch.iter().position(|row| row.address == *system) else {
        return Some("What is playing does not spawn it.".to_owned());
    };
    let holder = lineage(&preview.branch, index).nth(1)?;
    let is_muted = lineage(&preview.branch, index).any(|row| preview.muted.contains(&row.address));
    // A sprite that a body is drawn as has no particles of its own.
    if holder.kind == Kind::Body
        || is_muted
        || preview.soloed.is_some()
        || preview.is_surveying()
        || sightings.seconds == 0.0
    {
        return None;
    }
    let field = |address: &Address, name: &str| files.slot(&address.join(name));
    let has = |address: &Address, name: &str| {
        field(address, name).is_some_and(|slot| slot.some().is_some())
    };
    let Some(&peak) = sightings.peaks.get(name) else {
        let rows: Vec<_> = lineage(&preview.branch, index).collect();
        let mut rules = rows
            .windows(2)
            .rev()
            .filter(|pair| pair[0].kind == Kind::Rule);
        let waiting = rules.find_map(|pair| {
            let trigger = field(&pair[0].address, "on")?.variant()?.name;
            let key = (pair[1].address.last().to_owned(), trigger);
            (!sightings.triggers.contains_key(&key)).then_some(key)
        });
        let is_in_rule = rows.iter().any(|row| row.kind == Kind::Rule);
        let is_search =
            |row: &&&Row| row.kind == Kind::Action && ["Within", "Ray"].contains(&&*row.title);
        let search = rows.iter().find(is_search);
        return Some(match waiting {
            Some((system, trigger)) => {
                format!(
                    "It waits for {trigger} of \"{system}\", which does not happen in the first {:.0} s.",
                    sightings.seconds.ceil()
                )
            }
            None if has(&holder.address, "per_meter") && !is_in_rule => {
                if preview.timeline.swings() {
                    return None;
                }
                "It is spawned by the metre, and the emitter stands still. Swing it, or drag it."
                    .to_owned()
            }
            None if let Some(search) = search => format!(
                "None is born. Its {} may find nothing: turn on With scene, or look at the filters \
                 and the Spawn's count.",
                search.title
            ),
            None if is_in_rule => {
                "None is born. Look at its rule's filters, and at its Spawn's count and when."
                    .to_owned()
            }
            None => "None is born. Look at its Spawn's count, delay and when.".to_owned(),
        });
    };
    if peak == 0 {
        return Some(
            "Each one ends in the step in which it is born. Give it a longer lifetime.".to_owned(),
        );
    }
    if has(system, "light")
        || field(system, "visible").and_then(|visible| visible.read()) == Some(false)
    {
        return None;
    }
    let glimpses = sightings.glimpses.get(name).map_or(&[][..], Vec::as_slice);
    if glimpses.is_empty() {
        return Some("Whenever it is alive, it is clear or has no size.".to_owned());
    }
    let has_floor = preview
        .timeline
        .stage
        .props()
        .any(|prop| prop.collider.is_some() && prop.position.y < 0.0);
    if has_floor
        && glimpses
            .iter()
            .all(|(position, size)| position.y + size / 2.0 < 0.0)
    {
        return Some("It is under the floor.".to_owned());
    }
    let cull = field(system, "cull").and_then(|cull| cull.read::<f32>());
    let is_culled = |&cull: &f32| {
        glimpses
            .iter()
            .all(|(at, _)| at.distance(preview.camera.at) > cull)
    };
    if let Some(cull) = cull.filter(is_culled) {
        return Some(format!(
            "The camera is further away than its cull, {cull} m."
        ));
    }
    let projector = projector?;
    let sizes = glimpses.iter().filter_map(|&(position, size)| {
        let points = size / projector.metres_per_point(position);
        let place = projector.point(position)?;
        projector
            .rect
            .expand(points)
            .contains(place)
            .then_some(points)
    });
    match sizes.reduce(f32::max) {
        None => Some("It is out of the camera's view. Press F to fit the effect.".to_owned()),
        Some(..0.3) => Some("From here it is smaller than a pixel.".to_owned()),
        Some(_) => None,
    }
}
