//! The pair filter that applies owners and layers to `Rigid` bodies, wrapped round the host's own
//! hooks.

use rapier3d::prelude::{
    ActiveHooks, ColliderHandle, ContactModificationContext, PairFilterContext, PhysicsHooks,
    RigidBodyHandle, SolverFlags,
};

use super::{Response, Surfaces, TOUCH_GAP};
use crate::program::{BodyRef, Program};

pub(crate) struct Hooks<'a, F> {
    pub host: &'a dyn PhysicsHooks,
    pub program: &'a Program,
    pub surfaces: &'a Surfaces,
    /// Whether a body is in contact with a collider.
    pub is_touching: F,
    pub dt: f32,
}

impl<F: Fn(BodyRef, ColliderHandle) -> bool> Hooks<'_, F> {
    /// Whether rapier should solve a pair that has a particle in it. It sees only those that touch
    /// or are slow: shown a fast pair, it would deflect near misses and get oncoming bounces wrong.
    fn shows(&self, pair: &PairFilterContext<'_>) -> bool {
        let filter_data = |handle| self.surfaces.filter_data(handle, false, self.program);
        if filter_data(pair.collider1).response(&filter_data(pair.collider2)) != Response::Block {
            return false;
        }
        let velocity = |handle: Option<RigidBodyHandle>| {
            handle
                .and_then(|handle| pair.bodies.get(handle))
                .map(|body| body.linvel())
                .unwrap_or_default()
        };
        let holds = |own: ColliderHandle, other: ColliderHandle| {
            self.surfaces
                .particle(own)
                .is_none_or(|rigid| (self.is_touching)(rigid.particle, other))
        };
        velocity(pair.rigid_body1).distance(velocity(pair.rigid_body2)) * self.dt < TOUCH_GAP
            || (holds(pair.collider1, pair.collider2) && holds(pair.collider2, pair.collider1))
    }
}

impl<F: Fn(BodyRef, ColliderHandle) -> bool + Send + Sync> PhysicsHooks for Hooks<'_, F> {
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let handles = [pair.collider1, pair.collider2];
        if handles
            .iter()
            .any(|&handle| self.surfaces.particle(handle).is_some())
            && !self.shows(pair)
        {
            return None;
        }
        // The host's hook is asked only about pairs that it would have been asked about without
        // flak.
        let asks = |handle: ColliderHandle| {
            self.surfaces.particle(handle).is_none()
                && pair.colliders.get(handle).is_some_and(|collider| {
                    collider
                        .active_hooks()
                        .contains(ActiveHooks::FILTER_CONTACT_PAIRS)
                })
        };
        if handles.into_iter().any(asks) {
            self.host.filter_contact_pair(pair)
        } else {
            Some(SolverFlags::default())
        }
    }

    fn filter_intersection_pair(&self, pair: &PairFilterContext<'_>) -> bool {
        self.host.filter_intersection_pair(pair)
    }

    fn modify_solver_contacts(&self, contacts: &mut ContactModificationContext<'_>) {
        self.host.modify_solver_contacts(contacts);
    }
}
