//! Checks the saved bodies of one system, and puts them in a store and in rapier.

use rapier3d::prelude::PhysicsWorld;

use super::saving::Body;
use super::{Bodies, BodyStore, FlockSight, flag};
use crate::collision::{Hittable, Surfaces, fit_for_contact};
use crate::program::{BodySystem, BodySystemId, CompiledSystem, Name, PerBodySystem, Program};
use crate::save::{self, require};
use crate::sim::budget::{BirthGrid, Demand, Footprint};
use crate::sim::particles::{CommonColumns, ParticleCounts};
use crate::sim::plays::Plays;
use crate::sim::saving::{Loaded, Reader};

/// Bodies that have been checked, and have no gaps between them yet.
#[derive(Default)]
pub(crate) struct LoadedBodies {
    /// In order of slot.
    bodies: Vec<Body>,
    common: CommonColumns,
    counts: ParticleCounts,
    target_names: Option<Vec<Name>>,
    sight: FlockSight,
}

impl LoadedBodies {
    pub fn check(
        saved: save::BodySystem,
        system: &CompiledSystem,
        reader: &mut Reader<'_>,
    ) -> Loaded<Self> {
        let mut own = Self {
            bodies: reader.load(saved.bodies)?,
            common: CommonColumns::default(),
            counts: reader.load(saved.counts)?,
            target_names: reader.load(saved.target_names)?,
            sight: reader.load(saved.sight)?,
        };
        own.counts.set_loaded(own.bodies.len(), system, reader)?;
        let mut serials: Vec<u64> = own.bodies.iter().map(|body| body.record.serial).collect();
        serials.sort_unstable();
        serials.push(own.counts.born);
        require(
            serials.is_sorted_by(|a, b| a < b) && own.bodies.is_sorted_by(|a, b| a.slot < b.slot),
            "two bodies have one id",
        )?;
        // No slot is used before all those below it have been.
        let most = own.counts.born.min(u64::from(u32::MAX / 2));
        let last = own.bodies.last().map(|body| u64::from(body.slot));
        require(last.is_none_or(|slot| slot < most), "a body has no place")?;
        own.common = CommonColumns::load(saved.inherited, own.end(), system, reader)?;

        // A sweep goes back by about a step at most, and never forward.
        let earliest = reader.recent(f64::NEG_INFINITY);
        let dt = reader.clock.dt;
        for body in &mut own.bodies {
            let born = &mut body.record.born;
            *born = match body.states & flag::FRESH {
                0 => born.min(reader.clock.end),
                _ => reader.recent(*born),
            };
            body.motion.ends_at = body.motion.ends_at.max(earliest).max(*born);
            body.halted_at = body.halted_at.map(|offset| offset.clamp(-2.0 * dt, dt));
            body.pierced_tags.sort_unstable();
        }
        Ok(own)
    }

    fn end(&self) -> usize {
        self.bodies.last().map_or(0, |body| body.slot as usize + 1)
    }

    pub fn has_slot(&self, slot: usize) -> bool {
        let found = self
            .bodies
            .binary_search_by_key(&slot, |body| body.slot as usize);
        found.is_ok()
    }

    pub fn demand(&mut self, system: &BodySystem) -> Demand<'_> {
        let each = Footprint::of_body(system);
        Demand::new(
            each,
            self.end(),
            self.bodies.len(),
            &mut self.counts.reservation,
        )
    }

    /// The work of the pairs that all the `Rigid` bodies will make in rapier.
    pub fn crowding(all: &PerBodySystem<Self>, program: &Program) -> u64 {
        let systems = all
            .iter_enumerated()
            .filter(|(id, _)| program.bodies[*id].rigid);
        let bodies = systems.flat_map(|(id, own)| {
            let in_rapier = own.bodies.iter().filter(|body| body.ride.is_none());
            in_rapier.map(move |Body { motion, size, .. }| {
                let size = motion.scale * size.unwrap_or(1.0);
                (id, own.counts.alive, motion.position, size)
            })
        });
        BirthGrid::work_of(bodies, program)
    }

    /// A store with each body in its slot. What they touch is left to
    /// [`restore_contacts`](Self::restore_contacts).
    pub fn unpack(&mut self, system: &BodySystem) -> BodyStore {
        let mut store = BodyStore {
            common: std::mem::take(&mut self.common),
            counts: self.counts,
            target_names: self.target_names.take(),
            sight: self.sight,
            is_rigid: system.rigid,
            ..BodyStore::default()
        };
        for _ in 0..self.end() {
            store.take_slot();
        }
        for body in &mut self.bodies {
            store.put(body);
        }
        for slot in 0..store.end {
            if !store.has(slot, flag::ALIVE) {
                store.free_slots.free(slot);
                store.common.clear(slot);
            }
        }
        let records = &store.records;
        store
            .fresh
            .sort_by_key(|&slot| records[slot as usize].serial);
        // This also clears flags that the next step sets again, but that are in the hashes.
        store.adapt(system);
        if system.guidance.is_some() {
            for body in &self.bodies {
                store.flags[body.slot as usize] |= body.states & (flag::STEERED | flag::SEEKING);
            }
        }
        store
    }

    /// Call it once every system's bodies are in rapier, since they may touch each other.
    pub fn restore_contacts(
        self,
        system: BodySystemId,
        all: &mut Bodies,
        program: &Program,
        world: &mut PhysicsWorld,
    ) {
        for body in self
            .bodies
            .into_iter()
            .filter(|body| !body.touching.is_empty())
        {
            let slot = body.slot as usize;
            if all.stores[system].is_stuck(slot) {
                continue;
            }
            let own = *all.stores[system].handles.get(slot);
            let colliders = body.touching.into_iter().filter_map(|other| match other {
                Hittable::Collider(handle) => Some(handle),
                Hittable::Body(other) => {
                    let handles = all.stores[other.system].handles.get(all.slot_of(other)?);
                    handles.filter(|&it| Some(it) != own).map(|it| it.collider)
                }
            });
            let mut colliders: Vec<_> = colliders.collect();
            colliders.sort_by_key(|handle| handle.into_raw_parts());
            let store = &mut all.stores[system];
            for collider in colliders {
                store.touch(slot, collider);
                if let Some(own) = own {
                    fit_for_contact(own, collider, world);
                }
            }
            store.allow_sleep(slot, &program.bodies[system], world);
        }
    }
}

impl BodyStore {
    fn put(&mut self, body: &mut Body) {
        let slot = body.slot as usize;
        self.motion[slot] = body.motion;
        self.records[slot] = body.record;
        self.flags[slot] = flag::ALIVE | body.states & (flag::FRESH | flag::TOUCHING);
        self.set(
            slot,
            flag::CROWDED,
            body.states & flag::CROWDED != 0 && self.is_rigid,
        );
        self.fresh
            .extend(self.has(slot, flag::FRESH).then_some(body.slot));
        self.spin.set(slot, body.spin);
        self.sizes.set(slot, body.size);
        self.health_left.set(slot, body.health);
        self.plane_origins.set(slot, body.plane_origin);
        self.touching_bodies
            .set(slot, body.touching_bodies[..].into());
        self.pierced_tags.set(slot, body.pierced_tags[..].into());
        if let Some(offset) = body.halted_at {
            self.halt(slot, offset);
        }
        if let Some(steering) = body.steering.take() {
            *self.steering.get_mut(slot) = *steering;
        }
        if let Some(lookout) = body.lookout.take() {
            *self.lookouts.get_mut(slot) = *lookout;
        }
        if let Some(manoeuvre) = body.manoeuvre.take() {
            *self.manoeuvres.get_mut(slot) = Some(*manoeuvre);
        }
        if let Some(ride) = body.ride.take() {
            *self.rides.get_mut(slot) = Some(*ride);
            self.riders += 1;
            self.set(slot, flag::TOUCHING, true);
            self.set(slot, flag::CROWDED, false);
        }
    }

    /// Gives each `Rigid` body that has been loaded its rapier body.
    pub fn enter_all(
        &mut self,
        system: BodySystemId,
        body: &BodySystem,
        plays: &Plays,
        surfaces: &mut Surfaces,
        world: &mut PhysicsWorld,
    ) {
        for slot in 0..self.end {
            if self.is_rigid && self.has(slot, flag::ALIVE) && !self.is_stuck(slot) {
                self.enter_world(self.body_ref(system, slot), body, plays, 0, surfaces, world);
                if self.has(slot, flag::CROWDED) {
                    self.is_crowded = true;
                    self.hold_back(slot, true, body, world);
                }
            }
        }
    }
}
