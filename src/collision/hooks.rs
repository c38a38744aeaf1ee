//! What flak does inside rapier's step, wrapped round the host's own hooks.

use rapier3d::prelude::{
    ActiveHooks, ColliderHandle, ColliderSet, ContactModificationContext, PairFilterContext,
    PhysicsHooks, SolverFlags,
};

use super::rigid_body::would_upset_rapier;
use super::seams::{drop_contacts_with_gaps, drop_stale_contacts, smooth_seams};
use super::{Response, RigidParticle, Surfaces, TOUCH_GAP};
use crate::program::{BodyRef, Program};

pub(crate) struct Hooks<'a, F> {
    pub host: &'a dyn PhysicsHooks,
    pub program: &'a Program,
    pub surfaces: &'a Surfaces,
    /// The colliders that a body is in contact with.
    pub touching: F,
    pub dt: f32,
}

impl<'a, F: Fn(BodyRef) -> &'a [ColliderHandle]> Hooks<'a, F> {
    /// Whether rapier should solve a pair that has a particle in it. Shown two that are apart, it
    /// would stop them short, deflect near misses and get oncoming bounces wrong. So it sees only
    /// those that touch, and particles that are slow beside each other, as in a pile.
    fn shows(&self, pair: &PairFilterContext<'_>) -> bool {
        let touches = |rigid: &RigidParticle, other: ColliderHandle| {
            (self.touching)(rigid.particle).contains(&other)
        };
        let velocity = |rigid: &RigidParticle| {
            pair.bodies
                .get(rigid.body)
                .map(|body| body.linvel())
                .unwrap_or_default()
        };
        let holds = |rigid: &RigidParticle, other: ColliderHandle| {
            let colliders = pair
                .colliders
                .get(rigid.handle)
                .zip(pair.colliders.get(other));
            touches(rigid, other)
                && colliders.is_some_and(|(own, other)| !would_upset_rapier(own, other))
        };
        match [
            self.surfaces.particle(pair.collider1),
            self.surfaces.particle(pair.collider2),
        ] {
            [Some(one), Some(other)] => {
                velocity(one).distance(velocity(other)) * self.dt < TOUCH_GAP
                    || (touches(one, other.handle) && touches(other, one.handle))
            }
            [Some(rigid), None] => holds(rigid, pair.collider2),
            [None, Some(rigid)] => holds(rigid, pair.collider1),
            [None, None] => true,
        }
    }

    /// The host's hook is asked only about pairs that it would have been asked about without flak.
    fn host_wants(
        &self,
        hook: ActiveHooks,
        handles: [ColliderHandle; 2],
        colliders: &ColliderSet,
    ) -> bool {
        handles.into_iter().any(|handle| {
            self.surfaces.particle(handle).is_none()
                && colliders
                    .get(handle)
                    .is_some_and(|collider| collider.active_hooks().contains(hook))
        })
    }
}

impl<'a, F: Fn(BodyRef) -> &'a [ColliderHandle] + Send + Sync> PhysicsHooks for Hooks<'a, F> {
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let handles = [pair.collider1, pair.collider2];
        let Some(particle) = handles
            .into_iter()
            .find_map(|handle| self.surfaces.particle(handle))
        else {
            return self.host.filter_contact_pair(pair);
        };
        let first = self
            .surfaces
            .filter_data(pair.collider1, false, self.program);
        if first.response(
            &self
                .surfaces
                .filter_data(pair.collider2, false, self.program),
        ) != Response::Block
        {
            return None;
        }
        let mut verdict = Some(SolverFlags::default());
        if self.host_wants(ActiveHooks::FILTER_CONTACT_PAIRS, handles, pair.colliders) {
            verdict = self.host.filter_contact_pair(pair);
            let hosts = if particle.handle == pair.collider1 {
                pair.collider2
            } else {
                pair.collider1
            };
            self.surfaces
                .verdicts
                .note(particle.fingerprint, hosts, verdict);
        }
        verdict.filter(|_| self.shows(pair))
    }

    fn filter_intersection_pair(&self, pair: &PairFilterContext<'_>) -> bool {
        self.host.filter_intersection_pair(pair)
    }

    fn modify_solver_contacts(&self, contacts: &mut ContactModificationContext<'_>) {
        let handles = [contacts.collider1, contacts.collider2];
        if let [Some(rigid), None] | [None, Some(rigid)] =
            handles.map(|handle| self.surfaces.particle(handle))
        {
            let touching = (self.touching)(rigid.particle).iter().copied();
            drop_stale_contacts(contacts, rigid.handle);
            let hosts = handles[usize::from(handles[0] == rigid.handle)];
            if self.surfaces.triangle_layers(hosts).is_some() {
                let own = self.surfaces.filter_data(rigid.handle, false, self.program);
                if let Some(solid) = self.surfaces.triangle_filter(&own, hosts, false) {
                    drop_contacts_with_gaps(contacts, hosts, solid);
                }
            }
            smooth_seams(
                contacts,
                rigid.handle,
                touching.filter(|&other| self.surfaces.particle(other).is_none()),
            );
        }
        if self.host_wants(
            ActiveHooks::MODIFY_SOLVER_CONTACTS,
            handles,
            contacts.colliders,
        ) {
            self.host.modify_solver_contacts(contacts);
        }
    }
}
