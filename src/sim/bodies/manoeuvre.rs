//! The even changes of speed and direction that `Steer` makes.
//!
//! A body flies each step at the mean of the changing velocity, and is then given the velocity of
//! the step's end. So its path is the same at any step rate.

use glam::{Quat, Vec3};
use rapier3d::prelude::PhysicsWorld;

use super::{BodyStore, flag};
use crate::guidance::turn_between;
use crate::math::{Canonical, Clock, Key, TOP_SPEED, look_along};
use crate::program::BodySystem;

/// Under these m/s a velocity says nothing of the heading.
const AT_REST: f32 = 1e-3;
/// Where Gauss's rule of two points samples a span, as shares of it.
const GAUSS_POINTS: [f64; 2] = [0.211_324_865_405_187, 0.788_675_134_594_813];

/// A `Steer` with its numbers worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CourseChange {
    /// In m/s.
    pub speed: Option<f32>,
    pub heading: Option<NewHeading>,
    /// In seconds.
    pub over: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum NewHeading {
    /// The short way round to this unit direction.
    Toward(Vec3),
    /// All of so many radians to the right, and upward.
    By { turn: f32, pitch: f32 },
}

impl CourseChange {
    pub fn mix_into(&self, key: Key) -> Key {
        let key = key.with_floats(self.speed).with_floats([self.over]);
        match self.heading {
            Some(NewHeading::Toward(direction)) => key.with_vectors([direction]),
            Some(NewHeading::By { turn, pitch }) => key.with_floats([turn, pitch]),
            None => key,
        }
    }
}

/// A velocity as a unit heading and a speed along it, which may be 0 or less.
#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    pub heading: Vec3,
    speed: f32,
}

impl Course {
    pub fn velocity(self) -> Vec3 {
        self.heading * self.speed
    }
}

/// A change that is spread evenly between two times.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp<T> {
    pub(super) start: f64,
    pub(super) end: f64,
    pub(super) change: T,
}

impl<T> Ramp<T> {
    fn share(&self, time: f64) -> f32 {
        ((time - self.start) / (self.end - self.start)).clamp(0.0, 1.0) as f32
    }
}

/// Two turns that are made together: the second within the frame of the first. Each is an axis, as
/// long as its radians.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn(pub(super) [Vec3; 2]);

impl Turn {
    fn new(heading: Vec3, goal: NewHeading, world_up: Vec3) -> Self {
        let frame = look_along(heading, world_up);
        let up = frame * Vec3::Y;
        Self(match goal {
            NewHeading::By { turn, pitch } => [up * -turn, frame * Vec3::X * pitch],
            NewHeading::Toward(direction) => {
                let (axis, angle) = turn_between(heading, direction, -up);
                [axis * angle, Vec3::ZERO]
            }
        })
    }

    fn rotation(self, share: f32) -> Quat {
        Quat::from_scaled_axis(self.0[0] * share) * Quat::from_scaled_axis(self.0[1] * share)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Manoeuvre {
    /// The time up to which its changes are in the body's velocity.
    pub(super) until: f64,
    /// It is kept for when the body is at rest.
    pub(super) heading: Vec3,
    /// The body flies against its heading.
    pub(super) is_reversed: bool,
    /// The first speed and the last.
    pub(super) speeds: Option<Ramp<[f32; 2]>>,
    pub(super) turn: Option<Ramp<Turn>>,
    /// What the body's velocity lacks while it flies at the mean of a step.
    pub(super) owed: Vec3,
}

impl Manoeuvre {
    fn is_under_way(&self) -> bool {
        self.speeds.is_some() || self.turn.is_some()
    }

    fn course(&self, velocity: Vec3) -> Course {
        let length = velocity.length();
        if length < AT_REST {
            return Course {
                heading: self.heading,
                speed: velocity.dot(self.heading),
            };
        }
        let speed = if self.is_reversed { -length } else { length };
        Course {
            heading: velocity / speed,
            speed,
        }
    }

    /// What becomes of a course between `until` and `time`, which may be the earlier.
    fn carried_to(&self, mut course: Course, time: f64) -> Course {
        if let Some(ramp) = &self.speeds {
            let [first, last] = ramp.change;
            let speed_at = |time| first * (1.0 - ramp.share(time)) + last * ramp.share(time);
            course.speed = speed_at(time) + (course.speed - speed_at(self.until));
        }
        if let Some(ramp) = &self.turn {
            let [from, to] = [self.until, time].map(|time| ramp.change.rotation(ramp.share(time)));
            course.heading = (to * (from.inverse() * course.heading)).normalize();
        }
        course
    }

    /// The course `ago` seconds before the body had this velocity.
    pub fn course_before(&self, velocity: Vec3, ago: f32) -> Course {
        self.carried_to(self.course(velocity), self.until - f64::from(ago))
    }

    /// Takes a course as that of `time`, and returns its velocity.
    fn adopt(&mut self, course: Course, time: f64) -> Vec3 {
        self.until = time;
        self.heading = course.heading;
        self.is_reversed = course.speed < 0.0;
        course.velocity()
    }

    /// The mean velocity from `until` to `time`.
    fn mean_velocity(&self, course: Course, time: f64) -> Vec3 {
        if time <= self.until {
            return course.velocity();
        }
        // The velocity is smooth between the moments at which the ramps end.
        let within = |end: Option<f64>| end.map_or(time, |end| end.clamp(self.until, time));
        let speeding = within(self.speeds.map(|ramp| ramp.end));
        let turning = within(self.turn.map(|ramp| ramp.end));
        let moments = [
            self.until,
            speeding.min(turning),
            speeding.max(turning),
            time,
        ];
        let mut mean = Vec3::ZERO;
        for span in moments.windows(2).filter(|span| span[1] > span[0]) {
            let seconds = span[1] - span[0];
            for share in GAUSS_POINTS {
                let velocity = self
                    .carried_to(course, span[0] + seconds * share)
                    .velocity();
                mean += velocity * (0.5 * seconds / (time - self.until)) as f32;
            }
        }
        mean
    }

    /// Returns the course once what takes no time has been done.
    fn begin(&mut self, mut course: Course, change: &CourseChange, start: f64, up: Vec3) -> Course {
        let end = start + f64::from(change.over);
        if let Some(speed) = change.speed {
            let change = [course.speed, speed];
            self.speeds = (end > start).then_some(Ramp { start, end, change });
            if self.speeds.is_none() {
                course.speed = speed;
            }
        }
        if let Some(goal) = change.heading {
            let change = Turn::new(course.heading, goal, up);
            self.turn = (end > start).then_some(Ramp { start, end, change });
            if self.turn.is_none() {
                course.heading = (change.rotation(1.0) * course.heading).normalize();
            }
        }
        course
    }

    pub fn mix_into(&self, key: Key) -> Key {
        let mut key = key
            .with(self.is_reversed.into())
            .with_vectors([self.heading]);
        if let Some(ramp) = self.speeds {
            key = key.with(ramp.end.canonical_bits()).with_floats(ramp.change);
        }
        if let Some(ramp) = self.turn {
            key = key
                .with(ramp.end.canonical_bits())
                .with_vectors(ramp.change.0);
        }
        key
    }
}

impl BodyStore {
    /// Begins a change at `start`, and gives the body the velocity that it has by `until`.
    pub fn change_course(
        &mut self,
        slot: usize,
        change: &CourseChange,
        [start, until]: [f64; 2],
        body: &BodySystem,
        world: &mut PhysicsWorld,
    ) {
        let heading = self.rotation(slot) * Vec3::NEG_Z;
        let manoeuvre = self.manoeuvres.get_mut(slot).get_or_insert(Manoeuvre {
            until: start,
            heading,
            is_reversed: false,
            speeds: None,
            turn: None,
            owed: Vec3::ZERO,
        });
        let course = manoeuvre.carried_to(manoeuvre.course(self.motion[slot].velocity), start);
        let course = manoeuvre.begin(course, change, start, body.system.host.up);
        manoeuvre.until = start;
        let course = manoeuvre.carried_to(course, until);
        let velocity = manoeuvre.adopt(course, until);
        self.set_velocity(slot, velocity, world);
        self.point_nose(slot, course.heading, body, world);
    }

    /// Gives each body that is changing its course the velocity to fly this step at.
    pub fn plan_manoeuvres(&mut self, body: &BodySystem, clock: &Clock, world: &mut PhysicsWorld) {
        for slot in 0..self.manoeuvres.stored().len().min(self.end) {
            if self.has(slot, flag::ALIVE) {
                self.plan_manoeuvre(slot, self.path_start(slot, clock), body, clock, world);
            }
        }
    }

    /// The same for one body, from `offset` seconds into the step.
    pub fn plan_manoeuvre(
        &mut self,
        slot: usize,
        offset: f32,
        body: &BodySystem,
        clock: &Clock,
        world: &mut PhysicsWorld,
    ) {
        let Some(Some(manoeuvre)) = self.manoeuvres.stored_mut().get_mut(slot) else {
            return;
        };
        let motion = &self.motion[slot];
        if !manoeuvre.is_under_way() {
            manoeuvre.heading = manoeuvre.course(motion.velocity).heading;
            return;
        }
        let start = clock.start + f64::from(offset);
        let course = manoeuvre.carried_to(manoeuvre.course(motion.velocity), start);
        manoeuvre.until = start;
        manoeuvre.turn.take_if(|ramp| ramp.end <= start);
        manoeuvre.speeds.take_if(|ramp| ramp.end <= start);
        if let Some(ramp) = &mut manoeuvre.speeds {
            // It sets out again from the speed that it has, so it gets there in spite of drag.
            ramp.start = start;
            ramp.change[0] = course.speed;
        }
        let mean = manoeuvre.mean_velocity(course, clock.end.min(motion.ends_at));
        let course = manoeuvre.carried_to(course, clock.end);
        manoeuvre.owed = manoeuvre.adopt(course, clock.end) - mean;
        self.set_velocity(slot, mean, world);
        self.point_nose(slot, course.heading, body, world);
    }

    /// Gives the bodies, which have been swept, the velocities of the step's end.
    pub fn finish_manoeuvres(&mut self, world: &mut PhysicsWorld) {
        (0..self.manoeuvres.stored().len().min(self.end))
            .for_each(|slot| self.finish_manoeuvre(slot, world));
    }

    pub fn finish_manoeuvre(&mut self, slot: usize, world: &mut PhysicsWorld) {
        if let Some(Some(manoeuvre)) = self.manoeuvres.stored_mut().get_mut(slot)
            && manoeuvre.owed != Vec3::ZERO
        {
            let velocity = self.motion[slot].velocity + std::mem::take(&mut manoeuvre.owed);
            self.set_velocity(slot, velocity, world);
        }
    }

    pub fn set_velocity(&mut self, slot: usize, velocity: Vec3, world: &mut PhysicsWorld) {
        let velocity = velocity.clamp_length_max(TOP_SPEED);
        self.motion[slot].velocity = velocity;
        if let Some(rigid) = self.rigid_body_mut(slot, world) {
            rigid.set_linvel(velocity, true);
        }
    }

    /// Guidance has its own use for the nose, and a body with `spin` is meant to tumble.
    fn point_nose(
        &mut self,
        slot: usize,
        heading: Vec3,
        body: &BodySystem,
        world: &mut PhysicsWorld,
    ) {
        if body.guidance.is_some() || body.system.spin != 0.0.into() {
            return;
        }
        let rotation = look_along(heading, self.rotation(slot) * Vec3::Y);
        self.records[slot].rotation = rotation.to_array();
        self.spin.set(slot, Vec3::ZERO);
        if let Some(rigid) = self.rigid_body_mut(slot, world) {
            rigid.set_rotation(rotation, true);
            rigid.set_angvel(Vec3::ZERO, true);
        }
    }
}
