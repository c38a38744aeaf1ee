//! Keeps `Rigid` bodies and their rapier bodies in step.

use glam::{Quat, Vec3};
use rapier3d::prelude::{PhysicsWorld, Pose, RigidBody};

use super::{BodyStore, flag};
use crate::collision::{
    ColliderMotions, ContactBody, CrowdGrid, RigidHandles, RigidParticle, RigidSetup, Surfaces,
    set_may_sleep,
};
use crate::defs::Cause;
use crate::math::{Clock, Flight, TOP_SPEED};
use crate::program::{BodyRef, BodySystem, BodySystemId};
use crate::sim::plays::Plays;

impl BodyStore {
    fn rigid_setup<'a>(&'a self, slot: usize, body: &'a BodySystem) -> RigidSetup<'a> {
        RigidSetup {
            system: body,
            shape: self.shape(slot, body),
            scale: self.motion[slot].scale,
        }
    }

    /// Gives a body its rapier body. `absent_in` is the step that it is too late for, or 0.
    pub fn enter_world(
        &mut self,
        particle: BodyRef,
        body: &BodySystem,
        plays: &Plays,
        absent_in: u64,
        surfaces: &mut Surfaces,
        world: &mut PhysicsWorld,
    ) {
        let slot = particle.slot as usize;
        debug_assert!(
            self.handles.get(slot).is_none(),
            "a body is in rapier only once"
        );
        let pose = Pose::from_parts(self.motion[slot].position, self.rotation(slot));
        let handles = self.rigid_setup(slot, body).insert(
            pose,
            self.motion[slot].velocity,
            *self.spin.get(slot),
            world,
        );
        let record = &self.records[slot];
        surfaces.add_particle(RigidParticle {
            handle: handles.collider,
            body: handles.body,
            particle,
            fingerprint: record.key.fingerprint(),
            parent: record.parent,
            owner: plays[record.play].owner,
            team: plays[record.play].team,
            absent_in,
        });
        self.handles.set(slot, Some(handles));
    }

    /// Lets a body that has met something solid fall asleep, unless it is guided. Nor may one that
    /// is held back from a crowd, which has no contacts to wake it.
    pub fn allow_sleep(&self, slot: usize, body: &BodySystem, world: &mut PhysicsWorld) {
        if let Some(rigid) = self.rigid_body_mut(slot, world) {
            let may_sleep = body.guidance.is_none() && !self.has(slot, flag::CROWDED);
            set_may_sleep(rigid, may_sleep, self.motion[slot].scale);
        }
    }

    /// Makes a body's presence in rapier match its reloaded system. One that stays `Rigid` keeps
    /// its handles.
    pub fn refit_world(
        &mut self,
        particle: BodyRef,
        body: &BodySystem,
        plays: &Plays,
        surfaces: &mut Surfaces,
        world: &mut PhysicsWorld,
    ) {
        let slot = particle.slot as usize;
        match *self.handles.get(slot) {
            None if body.rigid && !self.is_stuck(slot) => {
                self.enter_world(particle, body, plays, 0, surfaces, world)
            }
            Some(handles) if body.rigid => {
                self.rigid_setup(slot, body).update(handles, world);
                if body.guidance.is_some() || self.has(slot, flag::TOUCHING) {
                    self.allow_sleep(slot, body, world);
                }
            }
            _ => self.leave_world(slot, surfaces, world),
        }
    }

    /// Holds back the bodies that are too many for where they are, and lets in those that now have
    /// room.
    pub fn thin_crowd(
        &mut self,
        body: &BodySystem,
        grid: &mut CrowdGrid,
        world: &mut PhysicsWorld,
    ) {
        if !self.is_crowded && !CrowdGrid::could_crowd(self.counts.alive) {
            return;
        }
        let living = self
            .living()
            .filter(|&slot| !self.is_stuck(slot))
            .map(|slot| (slot, self.motion[slot].position, self.size_of(slot)));
        if !grid.count(self.end, living, body) && !self.is_crowded {
            return;
        }
        self.is_crowded = false;
        // Those that have colliders come first, so that none goes in and out by turns.
        for was_held in [false, true] {
            for slot in 0..self.end {
                if self.handles.get(slot).is_some() && self.has(slot, flag::CROWDED) == was_held {
                    let is_held = !grid.admit(slot, was_held, body, self.size_of(slot));
                    self.is_crowded |= is_held;
                    if is_held != was_held {
                        self.hold_back(slot, is_held, body, world);
                    }
                }
            }
        }
    }

    pub(super) fn hold_back(
        &mut self,
        slot: usize,
        is_held: bool,
        body: &BodySystem,
        world: &mut PhysicsWorld,
    ) {
        self.set(slot, flag::CROWDED, is_held);
        if let Some(collider) = self
            .handles
            .get(slot)
            .and_then(|handles| world.colliders.get_mut(handles.collider))
        {
            collider.set_enabled(!is_held);
        }
        if self.has(slot, flag::TOUCHING) {
            self.allow_sleep(slot, body, world);
            self.rigid_body_mut(slot, world)
                .into_iter()
                .for_each(|rigid| rigid.wake_up(true));
        }
    }

    pub fn leave_world(&mut self, slot: usize, surfaces: &mut Surfaces, world: &mut PhysicsWorld) {
        if let Some(RigidHandles {
            body: rigid,
            collider,
        }) = self.handles.take(slot)
        {
            self.set(slot, flag::CROWDED, false);
            surfaces.remove_particle(collider);
            // The host may have detached the collider, or attached its own.
            world.remove_collider(collider);
            world.remove_body(rigid);
        }
    }

    #[inline]
    pub fn rigid_body<'a>(&self, slot: usize, world: &'a PhysicsWorld) -> Option<&'a RigidBody> {
        world.bodies.get(self.handles.get(slot).as_ref()?.body)
    }

    #[inline]
    pub fn rigid_body_mut<'a>(
        &self,
        slot: usize,
        world: &'a mut PhysicsWorld,
    ) -> Option<&'a mut RigidBody> {
        world.bodies.get_mut(self.handles.get(slot).as_ref()?.body)
    }

    /// Takes up all that rapier or the host has done to the bodies, and lists those that must end
    /// because the host has removed their rapier body or rapier has quarantined it.
    pub fn read_world(
        &mut self,
        system: BodySystemId,
        world: &PhysicsWorld,
        missing: &mut Vec<(BodyRef, Cause)>,
    ) {
        self.missing = 0;
        for slot in 0..self.end {
            let Some(RigidHandles {
                body: handle,
                collider,
            }) = *self.handles.get(slot)
            else {
                continue;
            };
            let motion = &mut self.motion[slot];
            motion.previous = motion.position;
            self.launch.set(slot, motion.velocity);
            match world
                .bodies
                .get(handle)
                .filter(|rigid| rigid.is_enabled() && rigid.colliders().contains(&collider))
            {
                // rapier will quarantine one that the host has made infinite.
                Some(rigid)
                    if !(rigid.translation()
                        + rigid.linvel()
                        + rigid.angvel()
                        + rigid.rotation().w)
                        .is_finite() => {}
                Some(rigid) => {
                    (motion.position, motion.velocity) = (rigid.translation(), rigid.linvel());
                    let before = std::mem::replace(
                        &mut self.records[slot].rotation,
                        rigid.rotation().to_array(),
                    );
                    let is_lopsided = rigid.local_center_of_mass() != Vec3::ZERO;
                    self.launch_rotation
                        .set(slot, is_lopsided.then(|| Quat::from_array(before)));
                    self.spin.set(slot, rigid.angvel());
                }
                None => {
                    let cause = if world.quarantine().bodies().contains(&handle) {
                        Cause::Bounds
                    } else {
                        Cause::Host
                    };
                    missing.push((self.body_ref(system, slot), cause));
                    self.missing += 1;
                }
            }
        }
    }

    /// Tells `motions` how the bodies moved in rapier's step, which has been read.
    pub fn note_movement(&self, motions: &mut ColliderMotions, clock: &Clock) {
        for slot in 0..self.end {
            if let Some(RigidHandles {
                body: handle,
                collider,
            }) = self
                .handles
                .get(slot)
                .filter(|_| !self.has(slot, flag::CROWDED))
            {
                let motion = &self.motion[slot];
                let flown = (clock.dt - self.path_start(slot, clock)).max(1e-6);
                motions.note_particle(
                    handle,
                    collider,
                    (motion.position - motion.previous) * (clock.dt / flown),
                    *self.launch.get(slot),
                );
            }
        }
    }

    /// Takes up the velocity and spin that a hit has left a body with.
    pub fn take_impulse(&mut self, slot: usize, side: &ContactBody) {
        if side.velocity.is_finite() && side.spin.is_finite() {
            self.motion[slot].velocity = side.velocity.clamp_length_max(TOP_SPEED);
            if self.is_rigid {
                self.spin.set(slot, side.spin);
            }
        }
    }

    /// Hands rapier the velocities that drag, forces and guidance have set.
    pub fn write_world(&mut self, body: &BodySystem, clock: &Clock, world: &mut PhysicsWorld) {
        let system = &body.system;
        let driven =
            body.guidance.is_some() || system.forces.vary() || system.forces.steady != Vec3::ZERO;
        if driven || system.drag > 0.0 || system.spin_drag > 0.0 {
            // rapier's own damping is not exponential, and its forces last until they are reset.
            let flight = Flight::new(system.drag, clock.dt);
            let spin_decay = if body.guidance.is_some() {
                1.0
            } else {
                Flight::new(system.spin_drag, clock.dt).decay
            };
            for slot in 0..self.end {
                if !self.has(slot, flag::ALIVE)
                    || (!driven
                        && self
                            .rigid_body(slot, world)
                            .is_none_or(RigidBody::is_sleeping))
                {
                    continue;
                }
                let steered = self.has(slot, flag::STEERED);
                let motion = &mut self.motion[slot];
                if !steered {
                    motion.velocity =
                        flight.velocity(motion.velocity, system.forces.steady * motion.scale);
                }
                // rapier adds its gravity after the drag above, so it takes its share of that here.
                let gravity = if steered {
                    0.0
                } else {
                    system.gravity * motion.scale * flight.glide / clock.dt
                };
                let velocity = motion.velocity;
                let spin = *self.spin.get(slot) * spin_decay;
                if let Some(rigid) = self.rigid_body_mut(slot, world) {
                    rigid.set_linvel(velocity, driven);
                    rigid.set_angvel(spin, driven);
                    rigid.set_gravity_scale(gravity, driven);
                }
            }
        }
        // rapier moves everything for a whole step, so one born at another moment starts ahead or
        // behind.
        for &slot in &self.fresh {
            let lead = -self.path_start(slot as usize, clock);
            let gravity = world.gravity;
            if let Some(rigid) = self
                .rigid_body_mut(slot as usize, world)
                .filter(|_| lead != 0.0)
            {
                let velocity = rigid.linvel();
                let pull = gravity * rigid.gravity_scale();
                rigid.set_translation(
                    rigid.translation() + (velocity + pull * (lead / 2.0)) * lead,
                    true,
                );
                rigid.set_linvel(velocity + pull * lead, true);
            }
        }
    }

    /// Has rapier ask the pair filter about the moving things on each body's path. Without this it
    /// asks only about those that are fixed or already near.
    pub fn ask_filter_about_movers(&self, world: &mut PhysicsWorld) {
        for slot in self.living().filter(|_| self.is_rigid) {
            if self
                .rigid_body(slot, world)
                .is_some_and(|rigid| !rigid.is_ccd_enabled())
            {
                self.rigid_body_mut(slot, world)
                    .into_iter()
                    .for_each(|rigid| rigid.enable_ccd(true));
            }
        }
    }

    /// Adds an impulse in newton-seconds, as long as that gains it no more than `most` m/s.
    pub fn push(
        &mut self,
        slot: usize,
        body: &BodySystem,
        impulse: Vec3,
        most: f32,
        world: &mut PhysicsWorld,
    ) {
        let gain = (impulse.as_dvec3() / f64::from(body.mass))
            .clamp_length_max(f64::from(most))
            .as_vec3();
        let pushed = |velocity: Vec3| (velocity + gain).clamp_length_max(TOP_SPEED);
        self.motion[slot].velocity = pushed(self.motion[slot].velocity);
        if let Some(rigid) = self.rigid_body_mut(slot, world) {
            rigid.set_linvel(pushed(rigid.linvel()), true);
        }
    }

    /// The velocity that a body has gained by falling since `offset` seconds into the step, unless
    /// anything else has acted on it.
    pub fn fallen_since(
        &self,
        slot: usize,
        offset: f32,
        clock: &Clock,
        world: &PhysicsWorld,
    ) -> Vec3 {
        let Some(rigid) = self.rigid_body(slot, world) else {
            return Vec3::ZERO;
        };
        let pull = world.gravity * rigid.gravity_scale();
        let flown = clock.dt - self.path_start(slot, clock);
        let unexplained = rigid.linvel() - *self.launch.get(slot) - pull * flown;
        if unexplained.length() < 0.1 * pull.length() * clock.dt {
            pull * (clock.dt - offset)
        } else {
            Vec3::ZERO
        }
    }

    /// Tells rapier where a body that coasts has got to, and tells other sweeps its path: from
    /// `start`, at `from` seconds into the step, through where it is now and straight on.
    pub fn publish_path(
        &self,
        slot: usize,
        (start, from): (Vec3, f32),
        clock: &Clock,
        world: &mut PhysicsWorld,
        motions: &mut ColliderMotions,
    ) {
        let Some(handles) = *self.handles.get(slot) else {
            return;
        };
        let motion = &self.motion[slot];
        let now = self.swept_until(slot, clock);
        let velocity = if now - from > 0.01 * clock.dt {
            (motion.position - start) / (now - from)
        } else {
            motion.velocity
        };
        if let Some(rigid) = world.bodies.get_mut(handles.body) {
            rigid.set_translation(motion.position, true);
        }
        // rapier would move the collider only in its next step.
        if let Some(collider) = world.colliders.get_mut(handles.collider) {
            collider.set_translation(motion.position + velocity * (clock.dt - now));
        }
        motions.set_shift(handles.collider, velocity * clock.dt);
    }
}
