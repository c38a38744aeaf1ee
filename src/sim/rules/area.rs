//! `Blast` and `Within`: actions on all that is near.

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderHandle, Pose};

use super::Step;
use crate::collision::{FilterData, Thing};
use crate::math::{Aabb, Key, Site};
use crate::program::{ActionId, Filter, ParticleRef};
use crate::sim::bodies::LazyTree;
use crate::sim::plays::ActionContext;

#[derive(Clone, Copy, Debug)]
enum Found {
    Collider(ColliderHandle),
    Body(ParticleRef),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Searches {
    /// The host's colliders before rapier's step, when its tree does not know of new or moved ones.
    pub colliders: LazyTree<(u32, u32)>,
    handles: Vec<(u32, u32)>,
    /// A stack, since the actions of one `Within` may search again.
    found: Vec<Found>,
}

impl Step<'_> {
    /// Adds what matches `with` and may reach into a sphere to the stack, but not the particle that the rule is
    /// about. Returns the range that it fills.
    fn gather(&mut self, radius: f32, with: &Filter, context: &ActionContext) -> std::ops::Range<usize> {
        let (state, world) = (&mut *self.state, &*self.world);
        let (bounds, own) = (
            Aabb::around(context.site.position, radius),
            FilterData { team: state.plays[context.play].team, ..FilterData::NOBODY },
        );
        let wanted = |other: FilterData<'_>| if with.is_empty() { !other.is_sensor } else { own.sees(with, &other) };
        let Searches { colliders, handles, found } = &mut state.searches;
        let first = found.len();

        let is_hosts = |handle: ColliderHandle, collider: &Collider| {
            collider.is_enabled() && state.surfaces.particle(handle).is_none()
        };
        if state.has_swept {
            handles.clear();
            let queries = world.query_pipeline();
            let near = queries.intersect_aabb_conservative(bounds.into());
            handles.extend(
                near.filter(|(handle, collider)| is_hosts(*handle, collider))
                    .map(|(handle, _)| handle.into_raw_parts()),
            );
            handles.sort_unstable();
        } else {
            let all = world.colliders.iter().filter(|(handle, collider)| is_hosts(*handle, collider));
            let box_of = |(index, generation)| {
                let collider = world.colliders.get(ColliderHandle::from_raw_parts(index, generation))?;
                Some(collider.shape().compute_aabb(&pose_of(collider, world)).into())
            };
            colliders.find(&bounds, all.map(|(handle, _)| handle.into_raw_parts()), box_of, handles);
        }
        let mut looked_at = handles.len();
        for handle in handles.iter().map(|&(index, generation)| ColliderHandle::from_raw_parts(index, generation)) {
            let is_sensor = world.colliders.get(handle).is_some_and(Collider::is_sensor);
            found.extend(
                wanted(state.surfaces.filter_data(handle, is_sensor, self.program)).then_some(Found::Collider(handle)),
            );
        }

        for &system in &state.busy_bodies.0 {
            let (store, body) = (&mut state.bodies[system as usize], &self.program.bodies[system as usize]);
            let could_match = |team| wanted(FilterData { team, ..FilterData::body(system, body) });
            if !could_match(None) && !with.has_teams() {
                continue;
            }
            store.find_within(&bounds, body, &mut state.scratch);
            looked_at += state.scratch.len();
            let matching =
                state.scratch.iter().filter(|&&slot| could_match(state.plays[store.records[slot as usize].play].team));
            let others = matching
                .map(|&slot| store.particle(system, slot as usize))
                .filter(|&other| Some(other) != context.subject);
            found.extend(others.map(Found::Body));
        }
        // Looking at a thing costs far less than an action does.
        state.budget.spend(false, looked_at as u64 / 8);
        first..found.len()
    }

    fn position_of(&self, body: ParticleRef, time: f64) -> Vec3 {
        let (store, slot) = (&self.state.bodies[body.system as usize], body.slot as usize);
        if self.state.has_swept {
            store.position_at(slot, time, &self.state.clock)
        } else {
            store.motion[slot].position
        }
    }

    pub(super) fn blast(&mut self, lengths: [f32; 3], with: &Filter, context: &ActionContext) {
        let [radius, impulse, max_speed] = lengths.map(|length| length * self.state.plays[context.play].scale);
        let impulse_at = |centre: Vec3| {
            let offset = centre - context.site.position;
            let strength = 1.0 - offset.length() / radius;
            (strength > 0.0).then(|| offset.normalize_or(context.site.direction()) * (impulse * strength))
        };
        let range = self.gather(radius, with, context);
        // A body with several colliders is pushed once.
        let mut pushed = std::mem::take(&mut self.state.searches.handles);
        pushed.clear();
        for index in range.clone() {
            match self.state.searches.found[index] {
                Found::Collider(handle) => pushed.extend(
                    self.world.colliders.get(handle).and_then(Collider::parent).map(|parent| parent.into_raw_parts()),
                ),
                Found::Body(other) => {
                    if let Some(impulse) = impulse_at(self.position_of(other, context.time)) {
                        let body = &self.program.bodies[other.system as usize];
                        self.state.bodies[other.system as usize].push(
                            other.slot as usize,
                            body,
                            impulse,
                            max_speed,
                            self.world,
                        );
                    }
                }
            }
        }
        pushed.sort_unstable();
        pushed.dedup();
        for &(index, generation) in &pushed {
            let handle = rapier3d::dynamics::RigidBodyHandle::from_raw_parts(index, generation);
            let dynamic = self.world.bodies.get(handle).filter(|body| body.is_dynamic());
            if let Some(impulse) = dynamic.and_then(|body| impulse_at(body.center_of_mass()))
                && let Some(body) = self.world.bodies.get_mut(handle)
            {
                let gain =
                    (impulse * body.mass_properties().effective_inv_mass).as_dvec3().clamp_length_max(max_speed.into());
                body.set_linvel(body.linvel() + gain.as_vec3(), true);
            }
        }
        self.state.searches.handles = pushed;
        self.state.searches.found.truncate(range.start);
    }

    pub(super) fn within(&mut self, radius: f32, with: &Filter, then: &[ActionId], context: &ActionContext, key: Key) {
        let (centre, radius) = (context.site.position, radius * self.state.plays[context.play].scale);
        let range = self.gather(radius, with, context);
        for index in range.clone() {
            let found = self.state.searches.found[index];
            let Some((site, distance, thing, own_key)) = self.examine(found, context).filter(|seen| seen.1 <= radius)
            else {
                continue;
            };
            let about = ActionContext {
                site: site.rotated(context.site.rotation).facing(site.position - centre),
                key: key.with(own_key),
                anchor: None,
                subject: if let Found::Body(body) = found { Some(body) } else { None },
                other: Some(thing),
                distance: Some(distance),
                surface: None,
                ..*context
            };
            self.run_all(then, &about);
        }
        self.state.searches.found.truncate(range.start);
    }

    /// Where a thing is, how far its nearest point is from the site, what it is, and a key for it.
    fn examine(&self, found: Found, context: &ActionContext) -> Option<(Site, f32, Thing, u64)> {
        let centre = context.site.position;
        match found {
            Found::Collider(handle) => {
                let collider = self.world.colliders.get(handle)?;
                let (pose, body) =
                    (pose_of(collider, self.world), collider.parent().and_then(|parent| self.world.bodies.get(parent)));
                let site =
                    Site::at(pose.translation).moving(body.map_or(Vec3::ZERO, |body| body.linvel())).checked().ok()?;
                let distance = collider.shape().distance_to_point(&pose, centre, true);
                Some((
                    site,
                    distance,
                    self.state.surfaces.thing(handle, self.program),
                    handle.into_raw_parts().0.into(),
                ))
            }
            Found::Body(other) => {
                let (slot, store) = (self.state.row_of(other)?, &self.state.bodies[other.system as usize]);
                let (position, motion) = (self.position_of(other, context.time), &store.motion[slot]);
                let probe = store.probe(slot, &self.program.bodies[other.system as usize], motion.scale);
                let distance =
                    probe.shape.map_or((position.distance(centre) - probe.radius).max(0.0), |(shape, rotation)| {
                        shape.distance_to_point(&Pose::from_parts(position, rotation), centre, true)
                    });
                Some((
                    Site::at(position).moving(motion.velocity),
                    distance,
                    Thing::Particle(self.program.id_of(other)),
                    store.records[slot].key.0,
                ))
            }
        }
    }
}

/// Where a collider is, even if the host has moved its body since rapier's last step.
fn pose_of(collider: &Collider, world: &rapier3d::prelude::PhysicsWorld) -> Pose {
    let parent = collider.parent().and_then(|parent| world.bodies.get(parent)).zip(collider.position_wrt_parent());
    parent.map_or(*collider.position(), |(body, offset)| *body.position() * *offset)
}
