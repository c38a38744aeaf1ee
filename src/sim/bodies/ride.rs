//! Bodies that are stuck to something, and go where it takes them.
//!
//! A rider is not swept, and a `Rigid` one is out of rapier. It is `TOUCHING`, with an empty list,
//! which keeps it out of free flight.

use glam::Vec3;
use rapier3d::prelude::{Collider, PhysicsWorld, Pose};

use super::{Bodies, BodyStore, flag};
use crate::collision::{ColliderMotions, Hittable, Surfaces};
use crate::math::{Clock, Key, is_usable};
use crate::program::{BodyRef, Program};
use crate::sim::plays::Plays;

/// Riders on riders are followed this far down. Those above a taller stack may lag by a step.
const TALLEST_STACK: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ride {
    pub(super) on: Hittable,
    /// In the frame of what it is on.
    pub(super) pose: Pose,
}

impl Ride {
    pub fn mix_into(&self, key: Key) -> Key {
        self.on
            .mix_into(key)
            .with_vectors([self.pose.translation])
            .with_floats(self.pose.rotation.to_array())
    }
}

/// Where a thing is at one moment, and how it moves.
#[derive(Clone, Copy)]
struct Frame {
    pose: Pose,
    velocity: Vec3,
    spin: Vec3,
}

impl Frame {
    /// That of something that is fixed in this one.
    fn carrying(&self, local: Pose) -> Self {
        Self {
            pose: self.pose * local,
            velocity: self.velocity + self.spin.cross(self.pose.rotation * local.translation),
            spin: self.spin,
        }
    }
}

/// How the host's colliders have moved in this step.
#[derive(Clone, Copy)]
pub(crate) struct Carriers<'a> {
    pub world: &'a PhysicsWorld,
    pub motions: &'a ColliderMotions,
    pub clock: &'a Clock,
}

impl BodyStore {
    #[inline]
    pub fn is_stuck(&self, slot: usize) -> bool {
        self.rides.get(slot).is_some()
    }

    #[inline]
    pub fn carrier(&self, slot: usize) -> Option<Hittable> {
        self.rides.get(slot).as_ref().map(|ride| ride.on)
    }
}

impl Bodies {
    /// Fixes a body, which has been halted `offset` seconds into the step, to a thing as that was
    /// then. Returns false if the thing is gone, or itself rides on the body.
    pub fn attach(
        &mut self,
        rider: BodyRef,
        on: Hittable,
        offset: f32,
        carriers: Carriers<'_>,
    ) -> bool {
        let below = |thing: &Hittable| match *thing {
            Hittable::Body(body) => self.stores[body.system].carrier(self.slot_of(body)?),
            Hittable::Collider(_) => None,
        };
        let mut stack = std::iter::successors(Some(on), below).take(TALLEST_STACK);
        let is_loop = stack.any(|thing| thing == Hittable::Body(rider));
        let Some(frame) = self
            .frame(on, offset, carriers, TALLEST_STACK)
            .filter(|_| !is_loop)
        else {
            return false;
        };
        let slot = rider.slot as usize;
        let store = &mut self.stores[rider.system];
        // It has the rotation that it was swept with, so it is just on the surface.
        let own = Pose::from_parts(store.motion[slot].position, store.rotation(slot));
        let ride = Ride {
            on,
            pose: frame.pose.inverse() * own,
        };
        store.riders += usize::from(store.rides.get_mut(slot).replace(ride).is_none());
        store.manoeuvres.take(slot);
        store.touching.take(slot);
        store.set(slot, flag::TOUCHING, true);
        true
    }

    /// `None` if it is gone. `depth` is how many carriers below it may be asked.
    fn frame(
        &self,
        thing: Hittable,
        offset: f32,
        carriers: Carriers<'_>,
        depth: usize,
    ) -> Option<Frame> {
        let Carriers {
            world,
            motions,
            clock,
        } = carriers;
        let body = match thing {
            Hittable::Body(body) => body,
            Hittable::Collider(handle) => {
                let motion = motions.get(handle);
                let share = (offset / clock.dt).clamp(-1.0, 1.0);
                let pose = motion.pose_at(world.colliders.get(handle)?.position(), share);
                return is_usable(pose.translation).then(|| Frame {
                    pose,
                    velocity: motion.pace(pose.translation, share) / clock.dt,
                    spin: motion.turn / clock.dt,
                });
            }
        };
        let slot = self.slot_of(body)?;
        let store = &self.stores[body.system];
        if let Some(ride) = store.rides.get(slot).filter(|_| depth > 0)
            && let Some(below) = self.frame(ride.on, offset, carriers, depth - 1)
        {
            return Some(below.carrying(ride.pose));
        }
        // A `Rigid` body is hit as it is turned at the end of the step.
        let ago = if store.is_rigid {
            0.0
        } else {
            clock.dt - offset
        };
        let position = store.position_after(slot, offset, clock);
        Some(Frame {
            pose: Pose::from_parts(position, store.rotation_before(slot, ago)),
            velocity: store.motion[slot].velocity,
            spin: *store.spin.get(slot),
        })
    }

    /// Takes a body to where its carrier puts it, if it is stuck.
    pub fn carry(&mut self, rider: BodyRef, carriers: Carriers<'_>) {
        let slot = rider.slot as usize;
        let store = &self.stores[rider.system];
        let Some(ride) = *store.rides.get(slot) else {
            return;
        };
        let frame_at = |offset| {
            Some(
                self.frame(ride.on, offset, carriers, TALLEST_STACK)?
                    .carrying(ride.pose),
            )
        };
        let Some(end) = frame_at(carriers.clock.dt) else {
            return;
        };
        // Its rotation is always that of the step's end, but it may stand at a timeout.
        let halted = store
            .has(slot, flag::HALTED)
            .then(|| frame_at(*store.halted_at.get(slot)));
        let now = halted.flatten().unwrap_or(end);
        let store = &mut self.stores[rider.system];
        store.motion[slot].position = now.pose.translation;
        store.motion[slot].velocity = now.velocity;
        store.records[slot].rotation = end.pose.rotation.normalize().to_array();
        store.spin.set(slot, end.spin);
    }

    pub fn carry_all(&mut self, carriers: Carriers<'_>) {
        self.each_rider(|bodies, rider| bodies.carry(rider, carriers));
    }

    /// Before a step, lets go of the bodies whose carriers have gone.
    pub fn drop_riders(
        &mut self,
        program: &Program,
        plays: &Plays,
        surfaces: &mut Surfaces,
        world: &mut PhysicsWorld,
    ) {
        self.each_rider(|bodies, rider| {
            let slot = rider.slot as usize;
            let is_held = bodies.stores[rider.system]
                .carrier(slot)
                .is_some_and(|on| match on {
                    Hittable::Collider(handle) => world
                        .colliders
                        .get(handle)
                        .is_some_and(Collider::is_enabled),
                    Hittable::Body(body) => bodies.slot_of(body).is_some(),
                });
            let store = &mut bodies.stores[rider.system];
            store.motion[slot].previous = store.motion[slot].position;
            if !is_held {
                store.rides.take(slot);
                store.riders -= 1;
                store.set(slot, flag::TOUCHING, false);
                store.refit_world(rider, &program.bodies[rider.system], plays, surfaces, world);
            }
        });
    }

    fn each_rider(&mut self, mut visit: impl FnMut(&mut Self, BodyRef)) {
        let mut cursor = None;
        while let Some(system) = self.active.advance(&mut cursor) {
            if self.stores[system].riders == 0 {
                continue;
            }
            for slot in 0..self.stores[system].end {
                let store = &self.stores[system];
                if store.is_stuck(slot) && store.has(slot, flag::ALIVE) {
                    visit(self, store.body_ref(system, slot));
                }
            }
        }
    }
}
