//! `space: Hit`: sprites that ride on what was hit or found.
//!
//! Such a sprite is carried as a `Local` one is, by an anchor that has the pose of that thing.

use super::{DecorationRules, GameplayView};
use crate::collision::{ColliderMotions, Hittable, Thing, pose_of};
use crate::defs::Cause;
use crate::math::{Clock, Site, is_usable};
use crate::sim::plays::{ActionContext, AnchorId, Follows, Placement, Struck};
use crate::sim::rules::Interpreter;

impl GameplayView<'_> {
    /// A thing's pose and velocity as it stands, unless it is gone.
    pub(super) fn site_of(&self, thing: Hittable) -> Option<Site> {
        let site = match thing {
            Hittable::Collider(handle) => {
                let collider = self.world.colliders.get(handle)?;
                let parent = collider.parent().and_then(|id| self.world.bodies.get(id));
                let pose = pose_of(collider, self.world);
                let velocity = parent.map_or(glam::Vec3::ZERO, |body| {
                    body.velocity_at_point(pose.translation)
                });
                let site = Site::at(pose.translation).rotated(pose.rotation);
                collider.is_enabled().then_some(site.moving(velocity))?
            }
            Hittable::Body(body) => {
                let slot = self.bodies.slot_of(body)?;
                let store = &self.bodies.stores[body.system];
                Site::at(store.motion[slot].position)
                    .rotated(store.rotation(slot))
                    .moving(store.motion[slot].velocity)
            }
        };
        (is_usable(site.position) && is_usable(site.velocity) && site.rotation.is_finite())
            .then_some(site)
    }

    /// Where a thing was when it was hit, `offset` seconds into a step whose sweeps are done.
    pub fn placement_at_hit(
        &self,
        thing: Hittable,
        offset: f32,
        motions: &ColliderMotions,
        clock: &Clock,
    ) -> Option<Placement> {
        match thing {
            Hittable::Collider(handle) => {
                let end = self.world.colliders.get(handle)?.position();
                let pose = motions.get(handle).pose_at(end, offset / clock.dt);
                Some(Placement::new(pose.translation, pose.rotation))
            }
            Hittable::Body(_) => self.placement_when_found(thing, clock.time_at(offset), clock),
        }
    }

    /// Where a search at `time` sees a thing.
    pub fn placement_when_found(
        &self,
        thing: Hittable,
        time: f64,
        clock: &Clock,
    ) -> Option<Placement> {
        let site = self.site_of(thing)?;
        let position = match thing {
            Hittable::Collider(_) => site.position,
            Hittable::Body(body) => self.bodies.position_at(body, time, clock),
        };
        Some(Placement::new(position, site.rotation))
    }
}

impl DecorationRules<'_> {
    /// A new anchor on `thing`, which the caller must release, and where that thing was when it was
    /// found. `None` if it has gone.
    pub(super) fn anchor_on(
        &mut self,
        thing: Thing,
        found: Option<Placement>,
        context: &ActionContext,
    ) -> Option<(AnchorId, Site)> {
        let clock = self.env.clock;
        let thing = thing.hittable(self.env.program)?;
        let mut now = self.gameplay.site_of(thing)?;
        let found = found
            .or_else(|| {
                self.gameplay
                    .placement_when_found(thing, context.time, clock)
            })?
            .site();
        // The sprite is carried from this pose to the true one at the end of the step. So an error
        // here shows only in the frames before that.
        if context.time == context.began && context.time >= clock.start {
            now = found.moving(now.velocity);
        } else {
            let stands_at = if self.gameplay.bodies.have_moved {
                clock.end
            } else {
                clock.start
            };
            now.position += now.velocity * (context.time - stands_at) as f32;
        }
        let anchors = &mut self.env.plays.anchors;
        Some((anchors.add(Follows::Thing(thing), now, context.time), found))
    }

    /// The context for a volley of riders, whose anchor the caller must release. Its site has moved
    /// with what they ride on, in case the action was delayed. `None` if that has gone.
    pub(super) fn riding_context(&mut self, context: &ActionContext) -> Option<ActionContext> {
        let Some(other) = context.other else {
            return Some(ActionContext {
                anchor: None,
                ..*context
            });
        };
        let (anchor, found) = self.anchor_on(other, context.other_placement, context)?;
        let now = self.env.plays.anchors[anchor].to.0;
        let turn = now.rotation * found.rotation.inverse();
        let moved = |point| now.to_world(found.to_local(point));
        Some(ActionContext {
            site: Site::at(moved(context.site.position))
                .rotated((turn * context.site.rotation).normalize())
                .moving(turn * context.site.velocity),
            surface: context.surface.map(|plane| Struck {
                point: moved(plane.point),
                normal: turn * plane.normal,
                incoming: turn * plane.incoming,
            }),
            anchor: Some(anchor),
            ..*context
        })
    }

    /// Ends the sprites whose rides have gone, and returns whether there were any.
    pub(super) fn end_stranded_riders(&mut self) -> bool {
        let mut any = false;
        let mut cursor = None;
        while let Some(system) = self.state.active_sprites.advance(&mut cursor) {
            let sprite = &self.env.program.sprites[system];
            // One that has a `fade_on_stop` fades instead, as it does when any carrier ends.
            if !sprite.rides || sprite.fade_on_stop.is_some() {
                continue;
            }
            for row in 0..self.state.sprites[system].len() {
                let store = &self.state.sprites[system];
                let Some(anchor) = store.carrier(row).filter(|_| store.is_alive(row)) else {
                    continue;
                };
                self.update_anchor(anchor);
                if self.env.plays.anchors[anchor].has_ended() {
                    self.end_row(system, row, self.env.clock.end, Cause::Lost, None);
                    any = true;
                }
            }
        }
        any
    }
}
