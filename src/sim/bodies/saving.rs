//! Saves the bodies of one system, each as a record of its own.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use super::manoeuvre::{Manoeuvre, Ramp, Turn};
use super::ride::Ride;
use super::{
    BodyStore, CourseChange, FlockSight, Lookout, Motion, NewHeading, Order, Record, Sighting,
    Steering, TargetLock, TimedOrder, flag,
};
use crate::collision::Hittable;
use crate::program::{BodyRef, Name};
use crate::save;
use crate::sim::budget::Reservation;
use crate::sim::particles::Trails;
use crate::sim::saving::{Loaded, Persist, Reader, Writer, persist_choice, persist_fields};

/// One body, gathered from the columns of its store.
pub(super) struct Body {
    pub slot: u32,
    pub motion: Motion,
    pub record: Record,
    /// Those of its flags that last from step to step.
    pub states: u8,
    pub spin: Vec3,
    pub size: Option<f32>,
    pub halted_at: Option<f32>,
    pub health: Option<f32>,
    pub plane_origin: Option<Vec3>,
    pub touching: Vec<Hittable>,
    pub touching_bodies: Vec<BodyRef>,
    pub pierced_tags: Vec<u64>,
    pub steering: Option<Box<Steering>>,
    pub lookout: Option<Box<Lookout>>,
    pub manoeuvre: Option<Box<Manoeuvre>>,
    pub ride: Option<Box<Ride>>,
}

impl BodyStore {
    pub fn save(
        &self,
        name: Name,
        (trails, trail_memory): (&Trails, Reservation),
        writer: &mut Writer<'_>,
    ) -> save::BodySystem {
        let Self {
            motion,
            flags,
            records,
            spin,
            touching,
            sizes,
            steering,
            lookouts,
            health_left,
            manoeuvres,
            rides,
            plane_origins,
            touching_bodies,
            pierced_tags,
            halted_at,
            target_names,
            common,
            counts,
            sight,
            end,
            // A load makes rapier's bodies anew, and a step reads these from them.
            handles: _,
            launch: _,
            launch_rotation: _,
            missing: _,
            // These follow from the bodies and their system.
            shape: _,
            last_scaled: _,
            riders: _,
            is_rigid: _,
            is_crowded: _,
            free_slots: _,
            fresh: _,
            by_age: _,
            // These last only through a step.
            ended: _,
            redirected: _,
            bends: _,
            redirects: _,
        } = self;
        let save_body = |slot: usize| {
            let mut body = Body {
                slot: slot as u32,
                motion: motion[slot],
                record: records[slot],
                states: flags[slot],
                spin: *spin.get(slot),
                size: *sizes.get(slot),
                halted_at: self.has(slot, flag::HALTED).then(|| *halted_at.get(slot)),
                health: *health_left.get(slot),
                plane_origin: *plane_origins.get(slot),
                touching: (touching.get(slot).iter())
                    .map(|&collider| writer.surfaces.hittable(collider))
                    .collect(),
                touching_bodies: touching_bodies.get(slot).to_vec(),
                pierced_tags: pierced_tags.get(slot).to_vec(),
                steering: (steering.stored().get(slot)).map(|steering| Box::new(steering.clone())),
                lookout: (lookouts.stored().get(slot)).map(|&lookout| Box::new(lookout)),
                manoeuvre: manoeuvres.get(slot).map(Box::new),
                ride: rides.get(slot).map(Box::new),
            };
            // The host may have moved it since the step.
            if let Some(rigid) = self.rigid_body(slot, writer.world) {
                body.motion.position = rigid.translation();
                body.motion.velocity = rigid.linvel();
                body.record.rotation = rigid.rotation().to_array();
                body.spin = rigid.angvel();
            }
            body.save(writer)
        };
        save::BodySystem {
            bodies: self.living().map(save_body).collect(),
            name: name.save(writer),
            counts: counts.save(writer),
            inherited: common.save(*end, writer),
            target_names: target_names.save(writer),
            sight: sight.save(writer),
            trails: trails.save(*end, writer),
            trail_memory: trail_memory.save(writer),
        }
    }

    /// The slots of the `Rigid` bodies that the host has taken out of rapier since the last step.
    pub fn removed_from(&self, world: &PhysicsWorld) -> impl Iterator<Item = usize> {
        self.living().filter(|&slot| {
            self.handles.get(slot).is_some_and(|handles| {
                let rigid = world.bodies.get(handles.body);
                !rigid
                    .is_some_and(|it| it.is_enabled() && it.colliders().contains(&handles.collider))
            })
        })
    }
}

impl Persist<save::BodyStates> for u8 {
    fn save(&self, _: &mut Writer<'_>) -> save::BodyStates {
        let has = |flag: u8| self & flag != 0;
        save::BodyStates {
            is_fresh: has(flag::FRESH),
            is_touching: has(flag::TOUCHING),
            was_steered: has(flag::STEERED),
            is_seeking: has(flag::SEEKING),
            is_crowded: has(flag::CROWDED),
        }
    }

    fn load(saved: save::BodyStates, _: &mut Reader<'_>) -> Loaded<Self> {
        let flags = [
            (saved.is_fresh, flag::FRESH),
            (saved.is_touching, flag::TOUCHING),
            (saved.was_steered, flag::STEERED),
            (saved.is_seeking, flag::SEEKING),
            (saved.is_crowded, flag::CROWDED),
        ];
        Ok(flags
            .iter()
            .map(|&(is_set, flag)| u8::from(is_set) * flag)
            .sum())
    }
}

impl<S, T: Persist<S>> Persist<save::Ramp<S>> for Ramp<T> {
    fn save(&self, writer: &mut Writer<'_>) -> save::Ramp<S> {
        let Self { start, end, change } = self;
        save::Ramp {
            start: start.save(writer),
            end: end.save(writer),
            change: change.save(writer),
        }
    }

    fn load(saved: save::Ramp<S>, reader: &mut Reader<'_>) -> Loaded<Self> {
        Ok(Self {
            start: saved.start.into(),
            end: saved.end.into(),
            change: reader.load(saved.change)?,
        })
    }
}

impl Persist<[save::Vector; 2]> for Turn {
    fn save(&self, writer: &mut Writer<'_>) -> [save::Vector; 2] {
        let Self(axes) = self;
        axes.save(writer)
    }

    fn load(saved: [save::Vector; 2], reader: &mut Reader<'_>) -> Loaded<Self> {
        reader.load(saved).map(Self)
    }
}

impl Persist<save::NewHeading> for NewHeading {
    fn save(&self, _: &mut Writer<'_>) -> save::NewHeading {
        match *self {
            Self::Toward(direction) => save::NewHeading::Toward(direction.into()),
            Self::By { turn, pitch } => save::NewHeading::By(turn.into(), pitch.into()),
        }
    }

    fn load(saved: save::NewHeading, _: &mut Reader<'_>) -> Loaded<Self> {
        Ok(match saved {
            save::NewHeading::Toward(direction) => Self::Toward(direction.into()),
            save::NewHeading::By(turn, pitch) => Self::By {
                turn: turn.into(),
                pitch: pitch.into(),
            },
        })
    }
}

persist_fields! {
    Body as save::Body {
        slot, motion, record, states, spin, size, halted_at, health, plane_origin, touching,
        touching_bodies, pierced_tags, steering, lookout, manoeuvre, ride,
    }
}
persist_fields! { Motion as save::Motion { position, velocity, previous, scale, ends_at } }
persist_fields! { Record as save::Record { rotation, born, serial, key, parent, play } }
persist_fields! {
    Steering as save::Steering {
        lock, has_target, target, target_velocity, has_reached, is_aligned, alignment_changed,
        flies_straight,
    }
}
persist_choice! { TargetLock as save::TargetLock { None, Site, On(target), GivenUp } }
persist_fields! {
    FlockSight as save::FlockSight { shrunk, shrinking }
    // Each step works it out afresh.
    unsaved { targets_differ: false }
}
persist_fields! { Lookout as save::Lookout { sightings, next_look } }
persist_fields! { Sighting as save::Sighting { normal, gap, oncoming } }
persist_fields! { Manoeuvre as save::Manoeuvre { until, heading, is_reversed, speeds, turn, owed } }
persist_fields! { Ride as save::Ride { on, pose } }
persist_fields! { TimedOrder as save::TimedOrder { time, body, order } }
persist_choice! { Order as save::Order { Steer(change), Stick(on) } }
persist_fields! { CourseChange as save::CourseChange { speed, heading, over } }
