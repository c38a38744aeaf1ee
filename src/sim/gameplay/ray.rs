//! `Ray`.

use super::GameplayRules;
use crate::collision::{FilterData, Hittable, Response};
use crate::defs::OncePer;
use crate::math::{Key, Site, look_along};
use crate::program::{CompiledAction, CompiledRay};
use crate::sim::budget::price;
use crate::sim::plays::{ActionContext, Struck};
use crate::sim::rules::{Interpreter, run_all};

impl GameplayRules<'_> {
    /// Gives `None` if it is not cast.
    pub(super) fn ray(
        &mut self,
        action: &CompiledAction,
        ray: &CompiledRay,
        context: &ActionContext,
        key: Key,
    ) -> Option<()> {
        let play = &self.env.plays[context.play];
        let own = FilterData {
            owner: play.owner,
            team: play.team,
            ignore: &ray.ignore,
            pierce: &ray.pierce,
            ..FilterData::NOBODY
        };
        let range = play.scale * self.evaluator(context, key).number(&ray.range)?;
        self.scheduler.budget.admit_area_action().then_some(())?;
        let direction = context.site.direction();
        let mut area = self.area();
        let is_wanted = |other: &FilterData<'_>| {
            if ray.with.is_empty() {
                !other.is_sensor
            } else {
                own.matches(&ray.with, other)
            }
        };
        let mut hits = area.cast_ray(context, direction * range, |_, other| {
            match own.response(other) {
                Response::Overlap if !is_wanted(other) => Response::Ignore,
                response => response,
            }
        });
        // Only the last, which may be solid, can be one that is not wanted.
        if let Some(last) = area.scratch.ray_hits[hits.clone()].last()
            && !is_wanted(&area.filter_data_at(last))
        {
            hits.end -= 1;
        }
        if ray.once_per == OncePer::Tag {
            area.scratch.tags.clear();
            let all = std::mem::replace(&mut hits.end, hits.start);
            for index in hits.start..all {
                let hit = area.scratch.ray_hits[index];
                let tag = area.surfaces.thing(hit.thing, area.program).tag();
                if tag.is_none_or(|tag| area.scratch.tags.insert(tag)) {
                    area.scratch.ray_hits[hits.end] = hit;
                    hits.end += 1;
                }
            }
        }
        area.budget.count_search(hits.len() as u64 * price::VISIT);

        let inner = self.context_of_search(action, context, key);
        for (index, place) in hits.clone().zip(0..) {
            let hit = self.scratch.area.ray_hits[index];
            // The actions for an earlier one may have ended it.
            let is_gone =
                matches!(hit.thing, Hittable::Body(body) if self.bodies.slot_of(body).is_none());
            if is_gone {
                continue;
            }
            let about = ActionContext {
                site: Site::at(hit.point).rotated(look_along(hit.normal, self.env.program.host.up)),
                key: key.with(place),
                surface: Some(Struck {
                    point: hit.point,
                    normal: hit.normal,
                    incoming: direction,
                }),
                ..self.context_about(hit.thing, hit.distance, action, &inner)
            };
            about
                .other
                .into_iter()
                .for_each(|thing| self.env.plays.visit(inner.play, thing));
            run_all(self, &ray.then, &about);
        }
        self.scratch.area.ray_hits.truncate(hits.start);
        Some(())
    }
}
