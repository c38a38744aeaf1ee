//! The bodies of one system. Each keeps its slot for life, so ids, targets and colliders can point
//! at it.

use std::collections::VecDeque;

use glam::{Quat, Vec3};
use rapier3d::prelude::{ColliderHandle, SharedShape};
use smallvec::SmallVec;

use super::manoeuvre::Manoeuvre;
use super::path::Bend;
use super::ride::Ride;
use super::{FlockSight, Lookout, Motion, Record, Steering, flag};
use crate::collections::{Column, FreeSlots, grow_gently};
use crate::collision::{CastShape, RigidHandles};
use crate::math::{Aabb, Clock, LANES, Site, Untied, look_along, prefetch, prefetch_whole, turned};
use crate::program::{BodyRef, BodySystem, BodySystemId, Name};
use crate::sim::emit::Newborn;
use crate::sim::particles::{CommonColumns, Lineage, ParticleCounts};
use crate::sim::plays::{ActionContext, Plays};

/// The serial number in a free slot.
const NOBODY: u64 = u64::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct BodyStore {
    /// These three hold a whole number of [`LANES`].
    pub motion: Vec<Motion>,
    pub flags: Vec<u8>,
    pub records: Vec<Record>,
    /// Radians a second.
    pub spin: Column<Vec3>,
    /// In order of index and generation.
    pub touching: Column<SmallVec<[ColliderHandle; 2]>>,
    pub handles: Column<Option<RigidHandles>>,
    /// A `Rigid` body's velocity as rapier's step began, which its hits report.
    pub launch: Column<Vec3>,
    /// Its rotation then, if its centre is not at its position.
    pub launch_rotation: Column<Option<Quat>>,
    /// What its `Spawn` multiplied its size by, beside its scale. `None` stands for 1.
    pub sizes: Column<Option<f32>>,
    /// For a body that is not a ball and not at scale 1.
    pub(super) shape: Column<Option<SharedShape>>,
    pub steering: Column<Steering>,
    pub lookouts: Column<Lookout>,
    /// `None` until its health first changes.
    pub(super) health_left: Column<Option<f32>>,
    /// For one that has had a `Steer`.
    pub(super) manoeuvres: Column<Option<Manoeuvre>>,
    /// For one that is stuck, and how many are.
    pub(super) rides: Column<Option<Ride>>,
    pub(super) riders: usize,
    /// The point that the `plane` of each passes through.
    pub(super) plane_origins: Column<Option<Vec3>>,
    /// The bodies of other systems that it is in contact with, where one of the two is `hittable`.
    pub(super) touching_bodies: Column<SmallVec<[BodyRef; 1]>>,
    /// The tags that it has passed through, with `once_per: Tag`, in order.
    pub(super) pierced_tags: Column<SmallVec<[u64; 2]>>,
    /// What the targets in `steering` were chosen from.
    pub(super) target_names: Option<Vec<Name>>,
    pub common: CommonColumns,

    /// Whether rapier holds these bodies. It follows the system's `physics` at the start of a step.
    pub is_rigid: bool,
    /// How many were gone from rapier when it was last read. They may not have been ended yet.
    pub missing: usize,
    /// No slot from here on is in use.
    pub end: usize,
    pub(super) free_slots: FreeSlots,
    /// The slots of those that are `FRESH`, have ended in this step, and have been redirected or
    /// bent in it.
    pub fresh: Vec<u32>,
    pub(super) ended: Vec<u32>,
    pub(super) redirected: Vec<u32>,
    pub(super) bends: Column<Option<Bend>>,
    /// See [`Progress::redirects`](super::Progress::redirects).
    pub redirects: Column<u32>,
    /// For a body that is `HALTED`, the seconds into the step at which it stands.
    pub halted_at: Column<f32>,
    /// Slots and serial numbers in order of birth, for `ReplaceOldest`. Some may have ended.
    pub(super) by_age: VecDeque<(u32, u64)>,
    pub(super) last_scaled: Option<(f32, SharedShape)>,
    pub counts: ParticleCounts,
    pub sight: FlockSight,
    /// Some are held back from rapier, for lack of room.
    pub is_crowded: bool,
}

impl BodyStore {
    #[inline]
    pub fn has(&self, slot: usize, flag: u8) -> bool {
        self.flags[slot] & flag != 0
    }

    #[inline]
    pub fn set(&mut self, slot: usize, flag: u8, on: bool) {
        self.flags[slot] = if on {
            self.flags[slot] | flag
        } else {
            self.flags[slot] & !flag
        };
    }

    pub fn living(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.end).filter(|&slot| self.has(slot, flag::ALIVE))
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        prefetch_whole(self.motion.get(slot));
        prefetch_whole(self.records.get(slot));
        prefetch(self.halted_at.stored().get(slot));
    }

    /// `end`, rounded up to whole [`LANES`].
    pub fn lanes_end(&self) -> usize {
        self.end.next_multiple_of(LANES)
    }

    /// Whether the slot holds this body. It does until the end of the step in which the body ends.
    #[inline]
    pub fn holds(&self, slot: u32, serial: u64) -> bool {
        self.records
            .get(slot as usize)
            .is_some_and(|record| record.serial == serial)
    }

    #[inline]
    pub fn is_alive(&self, slot: u32, serial: u64) -> bool {
        self.holds(slot, serial) && self.has(slot as usize, flag::ALIVE)
    }

    #[inline]
    pub fn body_ref(&self, system: BodySystemId, slot: usize) -> BodyRef {
        BodyRef {
            system,
            slot: slot as u32,
            serial: self.records[slot].serial,
        }
    }

    #[inline]
    pub fn rotation(&self, slot: usize) -> Quat {
        Quat::from_array(self.records[slot].rotation)
    }

    /// Its rotation `ago` seconds before the end of the step.
    pub fn rotation_before(&self, slot: usize, ago: f32) -> Quat {
        let spin = *self.spin.get(slot);
        if spin == Vec3::ZERO || ago <= 0.0 {
            self.rotation(slot)
        } else {
            turned(self.rotation(slot), spin * -ago)
        }
    }

    /// The site of its rules: along its heading, or its nose if it is guided, stuck or at rest.
    pub fn site(&self, slot: usize, body: &BodySystem, position: Vec3, ago: f32) -> Site {
        let velocity = self.motion[slot].velocity;
        let (heading, velocity) = match self.manoeuvres.get(slot) {
            Some(manoeuvre) => {
                let course = manoeuvre.course_before(velocity, ago);
                (Some(course.heading), course.velocity())
            }
            None if velocity.length_squared() < 1e-6 => (None, velocity),
            None => (Some(velocity.normalize_or(Vec3::NEG_Z)), velocity),
        };
        let rotation = match heading.filter(|_| body.guidance.is_none() && !self.is_stuck(slot)) {
            Some(heading) => look_along(heading, body.system.host.up),
            None => self.rotation_before(slot, ago),
        };
        Site::at(position).rotated(rotation).moving(velocity)
    }

    /// What its shape and its look are multiplied by, given its `scale`.
    #[inline(always)]
    pub fn size(&self, slot: usize, scale: f32) -> f32 {
        self.sizes.get(slot).map_or(scale, |size| scale * size)
    }

    /// The same, where `motion` has not been taken out.
    #[inline(always)]
    pub fn size_of(&self, slot: usize) -> f32 {
        self.size(slot, self.motion[slot].scale)
    }

    pub fn shape<'a>(&'a self, slot: usize, body: &'a BodySystem) -> &'a SharedShape {
        self.shape.get(slot).as_ref().unwrap_or(&body.shape)
    }

    #[inline]
    pub fn cast_shape<'a>(
        &'a self,
        slot: usize,
        body: &'a BodySystem,
        scale: f32,
    ) -> CastShape<'a> {
        CastShape {
            radius: body.radius * self.size(slot, scale),
            shape: (!body.is_ball).then(|| (&*self.shape(slot, body).0, self.rotation(slot))),
        }
    }

    #[inline]
    pub fn lineage(&self, slot: usize, time: f64, clock: &Clock) -> Lineage {
        let Record { play, key, .. } = self.records[slot];
        Lineage {
            target: self.steering.get(slot).target_at(time, clock),
            ..self.common.lineage(slot, play, key)
        }
    }

    pub fn mark_reached(&mut self, slot: usize) {
        self.steering.get_mut(slot).has_reached = true;
        self.set(slot, flag::SEEKING, false);
    }

    /// Returns its slot. A `Rigid` one has still to be put in the world.
    #[inline]
    pub fn add(
        &mut self,
        newborn: &Newborn,
        context: &ActionContext,
        body: &BodySystem,
        is_late: bool,
        plays: &mut Plays,
    ) -> usize {
        let slot = self.take_slot();
        let system = &body.system;
        let mut random = newborn.key.second_random();
        // It is made very slightly shorter, so that a lifetime of whole steps is not rounded into
        // the next.
        let lifetime = newborn
            .lifetime
            .or(system.lifetime)
            .map_or(f64::INFINITY, |range| {
                f64::from(range.sample(&mut random)) * (1.0 - 1e-7)
            });
        let &Newborn {
            position,
            velocity,
            scale,
            key,
            ..
        } = newborn;
        let velocity = body.flatten(velocity);
        self.plane_origins.set(slot, body.plane.map(|_| position));
        self.motion[slot] = Motion {
            position,
            velocity,
            previous: position,
            scale,
            ends_at: context.time + lifetime,
        };
        let rotation = look_along(
            velocity.normalize_or(newborn.aim),
            context.site.rotation * Vec3::Y,
        )
        .to_array();
        let serial = self.counts.count_birth();
        self.records[slot] = Record {
            rotation,
            born: context.time,
            serial,
            key,
            parent: context.parent,
            play: context.play,
        };
        self.flags[slot] = flag::ALIVE | flag::FRESH | if is_late { flag::LATE } else { 0 };
        plays.hold(context.play);

        let spin = system.spin.sample(&mut random).to_radians();
        self.spin.set(
            slot,
            if spin == 0.0 {
                Vec3::ZERO
            } else {
                random.on_sphere() * spin
            },
        );
        self.sizes
            .set(slot, Some(newborn.size).filter(|&size| size != 1.0));
        self.fit_shape(slot, body);
        self.common.add(slot, newborn, context, system);
        self.fresh.push(slot as u32);

        if system.replaces_oldest {
            self.by_age.push_back((slot as u32, serial));
        }
        slot
    }

    pub(super) fn take_slot(&mut self) -> usize {
        let slot = self.free_slots.take();
        let next = self.free_slots.lowest();
        self.prefetch(next);
        if slot == self.flags.len() {
            grow_gently(&mut self.motion, slot + LANES);
            grow_gently(&mut self.records, slot + LANES);
            self.motion.resize(slot + LANES, Motion::default());
            self.records.resize(
                slot + LANES,
                Record {
                    serial: NOBODY,
                    ..Record::default()
                },
            );
            self.flags.resize(slot + LANES, 0);
        }
        self.end = self.end.max(slot + 1);
        slot
    }

    fn fit_shape(&mut self, slot: usize, body: &BodySystem) {
        let scale = self.size_of(slot);
        if scale == 1.0 || (body.is_ball && !body.rigid) {
            self.shape.take(slot);
            return;
        }
        if self.last_scaled.as_ref().is_none_or(|last| last.0 != scale) {
            self.last_scaled = body
                .shape
                .scale_dyn(Vec3::splat(scale), 8)
                .map(|shape| (scale, SharedShape(shape.into())));
        }
        *self.shape.get_mut(slot) = self.last_scaled.as_ref().map(|last| last.1.clone());
    }

    /// Brings what was worked out at birth up to date with a reloaded system.
    pub fn adapt(&mut self, body: &BodySystem) {
        self.last_scaled = None;
        self.by_age.clear();
        if body.plane.is_none() {
            self.plane_origins = Column::default();
        }
        for slot in 0..self.end {
            self.set(slot, flag::STEERED | flag::SEEKING, false);
            if self.has(slot, flag::ALIVE) {
                self.fit_shape(slot, body);
                self.by_age.extend(
                    body.system
                        .replaces_oldest
                        .then_some((slot as u32, self.records[slot].serial)),
                );
            }
        }
        self.by_age
            .make_contiguous()
            .sort_untied_by(|a, b| a.1.cmp(&b.1));
        let targets = body
            .guidance
            .as_ref()
            .map(|guidance| guidance.targets.clone());
        if std::mem::replace(&mut self.target_names, targets) != self.target_names {
            self.steering
                .stored_mut()
                .iter_mut()
                .for_each(Steering::start_over);
        }
    }

    /// The slots of the living, and of those that have ended in this step.
    pub fn slots_in_use(&self) -> usize {
        self.counts.alive as usize + self.ended.len()
    }

    /// Frees the columns of a store that is empty.
    pub fn free_memory(&mut self) {
        debug_assert_eq!(self.end, 0);
        *self = Self {
            counts: self.counts,
            is_rigid: self.is_rigid,
            target_names: self.target_names.take(),
            ..Self::default()
        };
    }

    pub fn oldest(&mut self) -> Option<usize> {
        loop {
            let (slot, serial) = self.by_age.pop_front()?;
            if self.is_alive(slot, serial) {
                return Some(slot as usize);
            }
        }
    }

    /// Its slot stays readable until [`finish_step`](Self::finish_step).
    pub fn end(&mut self, slot: usize, position: Vec3, time: f64) {
        debug_assert!(self.has(slot, flag::ALIVE), "a body ends only once");
        self.motion[slot].position = position;
        self.motion[slot].ends_at = time;
        if self.has(slot, flag::TOUCHING) {
            self.touching.get_mut(slot).clear();
        }
        self.flags[slot] = 0;
        self.counts.alive -= 1;
        self.ended.push(slot as u32);
    }

    pub fn finish_step(&mut self, plays: &mut Plays) {
        // This has a loop of its own, so that its cache misses overlap.
        for &slot in &self.ended {
            plays.release(self.records[slot as usize].play);
            self.records[slot as usize].serial = NOBODY;
        }
        for slot in self.ended.drain(..) {
            self.steering.take(slot as usize);
            self.lookouts.take(slot as usize);
            self.health_left.take(slot as usize);
            self.manoeuvres.take(slot as usize);
            self.pierced_tags.take(slot as usize);
            self.touching_bodies.take(slot as usize);
            self.riders -= usize::from(self.rides.take(slot as usize).is_some());
            self.common.clear(slot as usize);
            self.free_slots.free(slot as usize);
        }
        self.end = self.flags[..self.end]
            .iter()
            .rposition(|&flags| flags != 0)
            .map_or(0, |last| last + 1);
        for slot in self.redirected.drain(..) {
            self.redirects.take(slot as usize);
            self.bends.take(slot as usize);
        }
        self.fresh.retain(|&slot| {
            let flags = &mut self.flags[slot as usize];
            *flags &= if *flags & flag::LATE != 0 {
                !flag::LATE
            } else {
                !flag::FRESH
            };
            *flags & flag::FRESH != 0
        });
        if self.by_age.len() > 2 * self.counts.alive as usize + 64 {
            self.by_age.retain(|&(slot, serial)| {
                self.records[slot as usize].serial == serial && self.flags[slot as usize] != 0
            });
        }
        self.counts.born_this_step = 0;
    }

    /// A box round all of a living body's path in this step.
    pub fn path_bounds(&self, slot: usize, body: &BodySystem) -> Option<Aabb> {
        let motion = &self.motion[slot];
        let bounds = || {
            let around = |position| Aabb::around(position, body.radius * self.size_of(slot));
            let ends = around(motion.previous).union(around(motion.position));
            self.bends
                .get(slot)
                .map_or(ends, |bend| ends.union(around(bend.position)))
        };
        self.has(slot, flag::ALIVE).then(bounds)
    }

    pub fn shift(&mut self, by: Vec3) {
        for motion in &mut self.motion {
            motion.position += by;
            motion.previous += by;
        }
        self.steering
            .stored_mut()
            .iter_mut()
            .for_each(|steering| steering.target += by);
        self.plane_origins
            .stored_mut()
            .iter_mut()
            .flatten()
            .for_each(|origin| *origin += by);
        self.common.shift(by);
    }
}
