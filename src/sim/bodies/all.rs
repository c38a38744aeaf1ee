//! The bodies of every system.

use glam::Vec3;
use rapier3d::prelude::ColliderHandle;

use super::{BodyStore, TimedOrder, flag};
use crate::collections::IdSet;
use crate::math::Clock;
use crate::program::{BodyRef, BodySystemId, PerBodySystem, Program};
use crate::sim::plays::{Anchor, Follows, Plays};

#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    pub stores: PerBodySystem<BodyStore>,
    /// The systems that have any.
    pub active: IdSet<BodySystemId>,
    /// They have been moved in this step.
    pub have_moved: bool,
    /// Those that have yet to be carried out, or to take their turn among the hits.
    pub orders: Vec<TimedOrder>,
    /// Those for bodies that were born too late to fly in this step.
    pub next_orders: Vec<TimedOrder>,
    /// The bodies that wait to be resumed, each with its count of redirects then.
    pub redirected: Vec<(BodyRef, u32)>,
}

impl Bodies {
    /// The slot of a body that is alive.
    #[inline]
    pub fn slot_of(&self, body: BodyRef) -> Option<usize> {
        self.stores
            .get(body.system)?
            .is_alive(body.slot, body.serial)
            .then_some(body.slot as usize)
    }

    /// Where a body is at a time in this step, as far as that is known yet.
    pub fn position_at(&self, body: BodyRef, time: f64, clock: &Clock) -> Vec3 {
        let store = &self.stores[body.system];
        let slot = body.slot as usize;
        if self.have_moved {
            store.position_at(slot, time, clock)
        } else {
            store.motion[slot].position
        }
    }

    /// Whether a body has been redirected just so many times in this step, so that what was
    /// proposed for it then still holds.
    #[inline]
    pub fn is_on_path(&self, body: BodyRef, redirects: u32) -> bool {
        *self.stores[body.system].redirects.get(body.slot as usize) == redirects
    }

    /// Whether a body has been swept in this step.
    pub fn has_flown(&self, body: BodyRef) -> bool {
        self.have_moved && !self.stores[body.system].has(body.slot as usize, flag::LATE)
    }

    /// Whether rules have asked for something that the phase that takes hits has yet to see.
    pub fn have_orders(&self) -> bool {
        !(self.redirected.is_empty() && self.orders.is_empty())
    }

    /// How many are in rapier.
    pub fn rigid_count(&self) -> usize {
        let stores = self.active.iter().map(|system| &self.stores[system]);
        stores
            .filter(|store| store.is_rigid)
            .map(|store| (store.counts.alive as usize).saturating_sub(store.riders))
            .sum()
    }

    /// Brings an anchor up to date, if it follows a body. The bodies must have moved in this step.
    #[inline]
    pub fn update_anchor(&self, anchor: &mut Anchor, program: &Program, clock: &Clock) {
        let (Follows::Body(body) | Follows::AlignedBody(body)) = anchor.follows else {
            return;
        };
        let store = &self.stores[body.system];
        let slot = body.slot as usize;
        let has_yet_to_fly = store.is_alive(body.slot, body.serial) && store.has(slot, flag::LATE);
        if anchor.has_ended() || has_yet_to_fly {
            return;
        }
        let found = store.holds(body.slot, body.serial).then(|| {
            let ended = if store.has(slot, flag::ALIVE) {
                f64::INFINITY
            } else {
                store.motion[slot].ends_at
            };
            let steering = store.steering.get(slot);
            if matches!(anchor.follows, Follows::AlignedBody(_)) {
                anchor.ends_at = steering.unaligned_at(clock).unwrap_or(f64::INFINITY);
            }
            anchor.target = steering.target_at(clock.end, clock);
            (
                store.site(
                    slot,
                    &program.bodies[body.system],
                    store.motion[slot].position,
                    0.0,
                ),
                ended,
            )
        });
        anchor.catch_up(found, clock);
    }

    /// Notes a contact on each side that is a living body. `other` is the body that `collider`
    /// belongs to, if any.
    pub fn mark_touching(
        &mut self,
        body: BodyRef,
        collider: ColliderHandle,
        other: Option<BodyRef>,
    ) {
        let Some(slot) = self.slot_of(body) else {
            return;
        };
        let store = &mut self.stores[body.system];
        store.touch(slot, collider);
        if let Some((own, other)) = store.handles.get(slot).zip(other)
            && let Some(slot) = self.slot_of(other)
        {
            self.stores[other.system].touch(slot, own.collider);
        }
    }

    /// Frees the slots of those that ended in this step.
    pub fn remove_ended(&mut self, plays: &mut Plays) {
        self.orders.append(&mut self.next_orders);
        self.active.retain(|system| {
            self.stores[system].finish_step(plays);
            self.stores[system].end > 0
        });
    }
}
