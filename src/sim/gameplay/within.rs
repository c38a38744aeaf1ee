//! `Within`, and the search of `aim: Nearest`.

use std::ops::Range;

use glam::Vec3;

use super::GameplayRules;
use crate::collision::Hittable;
use crate::defs::OncePer;
use crate::math::{Canonical, Key, Untied};
use crate::program::{CompiledAction, CompiledWithin, NearestAim, Needs};
use crate::sim::budget::price;
use crate::sim::plays::{ActionContext, Source};
use crate::sim::rules::{Interpreter, run_all, side_of};

/// The most times in a row that a `Within` with `fresh` may lead to another.
const MAX_JUMPS: u8 = 64;
/// It also stops inside this many actions, which keeps the stack small. A delay starts the count
/// again.
const MAX_DEPTH: u16 = 256;
/// `aim: Nearest` looks within these shares of its range in turn, so that in a crowd it measures
/// only those that are close.
const RANGE_SHARES: [f32; 3] = [1.0 / 16.0, 1.0 / 4.0, 1.0];

impl GameplayRules<'_> {
    /// Gives `None` if it does not search.
    pub(super) fn within(
        &mut self,
        action: &CompiledAction,
        within: &CompiledWithin,
        context: &ActionContext,
        key: Key,
    ) -> Option<()> {
        if within.fresh && (context.jumps >= MAX_JUMPS || context.depth >= MAX_DEPTH) {
            return None;
        }
        let scale = self.env.plays[context.play].scale;
        let mut evaluator = self.evaluator(context, key);
        let radius = evaluator.number(&within.radius)? * scale;
        let most = evaluator
            .optional(within.nearest.as_ref())?
            .map_or(usize::MAX, |count| count as usize);
        let mut candidates = self.area().gather(radius, &within.with, context);
        self.scheduler
            .budget
            .count_search(candidates.len() as u64 * price::VISIT);
        let picks = within.nearest.is_some()
            || within.fresh
            || within.owned
            || within.once_per == OncePer::Tag
            || !within.blocked_by.is_empty();
        if picks {
            candidates = self.pick(within, candidates, (radius, most), context);
        }
        if candidates.is_empty() {
            return Some(());
        }

        let mut inner = self.context_of_search(action, context, key);
        inner.jumps += u8::from(within.fresh);
        if action.needs.has_any(Needs::CHAIN) {
            // All are noted first, so that the forks of a chain do not jump to each other.
            for index in candidates.clone() {
                let thing = self
                    .surfaces
                    .thing(self.scratch.area.found[index], self.env.program);
                self.env.plays.visit(inner.play, thing);
            }
        }
        for index in candidates.clone() {
            let other = self.scratch.area.found[index];
            // It is looked at only now, since the actions for an earlier one may have ended it.
            let Some(seen) = self
                .area()
                .examine(other, context)
                .filter(|seen| seen.distance <= radius)
            else {
                continue;
            };
            let site = seen.site.rotated(context.site.rotation);
            let about = ActionContext {
                site: site.facing_with_up(
                    seen.site.position - context.site.position,
                    self.env.program.host.up,
                ),
                key: key.with(seen.key),
                ..self.context_about(other, seen.distance, action, &inner)
            };
            run_all(self, &within.then, &about);
        }
        self.scratch.area.found.truncate(candidates.start);
        Some(())
    }

    /// What the actions inside a `Within` or a `Ray` share, whatever thing they are about.
    pub(super) fn context_of_search(
        &mut self,
        action: &CompiledAction,
        context: &ActionContext,
        key: Key,
    ) -> ActionContext {
        let mut inner = context.inner(key);

        if action.needs.has_any(Needs::CHAIN) {
            inner.play = self.env.plays.in_chain(context.play);
        }
        ActionContext {
            source: Some(Source {
                position: context.site.position,
                anchor: context.anchor,
                thing: context.other,
            }),
            anchor: None,
            surface: None,
            ..inner
        }
    }

    pub(super) fn context_about(
        &mut self,
        other: Hittable,
        distance: f32,
        action: &CompiledAction,
        search: &ActionContext,
    ) -> ActionContext {
        let thing = self.surfaces.thing(other, self.env.program);
        ActionContext {
            subject: match other {
                Hittable::Body(body) => Some(body.into()),
                Hittable::Collider(_) => None,
            },
            other: Some(thing),
            other_side: action
                .needs
                .has_any(Needs::OTHER_SIDE)
                .then(|| side_of(self, thing))
                .flatten(),
            other_placement: self
                .env
                .program
                .has_riders
                .then(|| {
                    self.view()
                        .placement_when_found(other, search.time, self.env.clock)
                })
                .flatten(),
            distance: Some(distance),
            ..*search
        }
    }

    /// Cuts the `candidates` at the top of the stack down to those that count, nearest first.
    fn pick(
        &mut self,
        within: &CompiledWithin,
        candidates: Range<usize>,
        (radius, most): (f32, usize),
        context: &ActionContext,
    ) -> Range<usize> {
        let by_tag = within.once_per == OncePer::Tag;
        let mut area = self.area();
        let owner = area.plays[context.play].owner;
        area.scratch.ranked.clear();
        for index in candidates.clone() {
            let other = area.scratch.found[index];
            let is_owned = || match other {
                Hittable::Body(body) => {
                    let record = &area.bodies.stores[body.system].records[body.slot as usize];
                    area.plays[record.play].owner == owner
                }
                Hittable::Collider(_) => false,
            };
            let is_fresh = || {
                let thing = area.surfaces.thing(other, area.program);
                area.plays.is_fresh(context.play, thing, by_tag)
            };
            if (!within.owned || is_owned())
                && (!within.fresh || is_fresh())
                && let Some(seen) = area
                    .examine(other, context)
                    .filter(|seen| seen.distance <= radius)
            {
                area.scratch.ranked.push((seen.distance, index, other));
            }
        }
        area.scratch
            .ranked
            .sort_untied_by(|a, b| a.0.compare(&b.0).then(a.1.cmp(&b.1)));

        area.scratch.found.truncate(candidates.start);
        area.scratch.tags.clear();
        for index in 0..area.scratch.ranked.len() {
            if area.scratch.found.len() - candidates.start >= most {
                break;
            }
            let other = area.scratch.ranked[index].2;
            let tag = area
                .surfaces
                .thing(other, area.program)
                .tag()
                .filter(|_| by_tag);
            // A character whose nearest hitbox is behind cover is still found by one that is not.
            if tag.is_none_or(|tag| !area.scratch.tags.contains(&tag))
                && !area.is_hidden(other, &within.blocked_by, context)
            {
                area.scratch.tags.extend(tag);
                area.scratch.found.push(other);
            }
        }
        candidates.start..area.scratch.found.len()
    }

    /// The position and velocity of the nearest match that is not the owner.
    pub(super) fn nearest_match(
        &mut self,
        aim: &NearestAim,
        context: &ActionContext,
        key: Key,
    ) -> Option<(Vec3, Vec3)> {
        let scale = self.env.plays[context.play].scale;
        let range = self.evaluator(context, key).number(&aim.range)? * scale;
        let mut context = *context;
        context.site.position += context.site.rotation * aim.offset * scale;
        let mut area = self.area();
        let owner = area.plays[context.play].owner;
        RANGE_SHARES.into_iter().find_map(|share| {
            let candidates = area.gather(range * share, &aim.with, &context);
            let is_owner =
                |other| owner.is_some() && area.surfaces.thing(other, area.program).tag() == owner;
            let nearest = area.scratch.found[candidates.clone()]
                .iter()
                .filter(|&&other| !is_owner(other))
                .filter_map(|&other| Some((other, area.examine(other, &context)?)))
                .filter(|(_, seen)| seen.distance <= range * share)
                .min_by(|a, b| a.1.distance.compare(&b.1.distance));
            area.scratch.found.truncate(candidates.start);
            let (other, seen) = nearest?;
            // Only a body that has been moved is placed at the very moment.
            let seen_at = match (area.bodies.have_moved, other) {
                (true, Hittable::Body(_)) => context.time,
                (true, Hittable::Collider(_)) => area.clock.end,
                (false, _) => area.clock.start,
            };
            let velocity = seen.site.velocity;
            Some((
                seen.site.position + velocity * (context.time - seen_at) as f32,
                velocity,
            ))
        })
    }
}
