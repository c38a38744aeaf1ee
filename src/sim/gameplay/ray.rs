//! `Ray`.

use glam::Vec3;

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
        let hits = area.cast_ray(context, direction * range, |_, other| {
            let is_wanted = if ray.with.is_empty() {
                !other.is_sensor
            } else {
                own.matches(&ray.with, other)
            };
            match own.response(other) {
                Response::Overlap if !is_wanted => (Response::Ignore, false),
                response => (response, is_wanted),
            }
        });
        if ray.once_per == OncePer::Tag {
            area.scratch.tags.clear();
            for hit in &mut area.scratch.ray_hits[hits.clone()] {
                let tag = area.surfaces.thing(hit.other, area.program).tag();
                hit.is_wanted =
                    hit.is_wanted && tag.is_none_or(|tag| area.scratch.tags.insert(tag));
            }
        }
        area.budget.count_search(hits.len() as u64 * price::VISIT);

        let inner = self.context_of_search(action, context, key);
        for (index, place) in hits.clone().zip(0..) {
            let hit = self.scratch.area.ray_hits[index];
            // The actions for an earlier one may have ended it.
            let is_gone =
                matches!(hit.other, Hittable::Body(body) if self.bodies.slot_of(body).is_none());
            if !hit.is_wanted || is_gone {
                continue;
            }
            let about = ActionContext {
                site: Site::at(hit.point).rotated(look_along(hit.normal, Vec3::Y)),
                key: key.with(place),
                surface: Some(Struck {
                    point: hit.point,
                    normal: hit.normal,
                    incoming: direction,
                }),
                ..self.context_about(hit.other, hit.share * range, action, &inner)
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
