//! How a body steers.

use super::schema::compound::visit::RecordType;
use super::schema::field::Role;
use super::schema::limits::{HALF_TURN, NON_NEGATIVE, POSITIVE, SIGNED, WEIGHT};
use super::schema::macros::{choice, record};

record! {
    /// The goal of a guided body, and the limits that it keeps to.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Guidance as "guidance" {
        /// What it does about its target.
        goal: Goal;
        /// The game's targets, props or body systems. It picks one that is no ally, and holds it
        /// until it is lost.
        target: Vec<String> = Vec::new() => "the site's", role(Role::Target);
        /// Beyond this a target is not picked, or is lost.
        range: Option<f32> ["m"] = None => "no limit", limits(POSITIVE);
        /// With `Face`, aims so that a shot this fast would hit.
        lead: Option<f32> ["m/s"] = None, limits(POSITIVE);
        /// The acceleration that is shared by all steering, and by staying up against gravity.
        max_accel: f32 ["m/s²"] = 10.0, limits(POSITIVE);
        /// Its top speed. With none, `Intercept` keeps gaining speed.
        max_speed: Option<f32> ["m/s"] = None => "no limit", limits(POSITIVE);
        /// How quickly its nose can start and stop turning.
        max_turn_accel: f32 ["°/s²"] = 720.0, limits(POSITIVE);
        /// How fast its nose and its path can turn. 0 sets no limit.
        max_turn_rate: f32 ["°/s"] = 0.0, limits(NON_NEGATIVE);
        /// Which way it can accelerate.
        thrust: Thrust = Thrust::Any;
        /// How near to the target counts for `Reach`.
        reach: f32 ["m"] = 0.5, limits(NON_NEGATIVE);
        /// How near to its aim counts for `Aligned`.
        aligned: f32 ["°"] = 2.0, limits(HALF_TURN);
        /// What it does when its target is lost.
        on_lost: OnLost = OnLost::Retarget;
        /// Keeps it in company with the others of its system.
        flock: Option<Flock> = None;
        /// How far ahead it looks for obstacles other than its target.
        avoid: f32 ["m"] = 0.0, limits(NON_NEGATIVE);
        /// Which of those in `target` it takes.
        pick: Pick = Pick::Nearest;
    }
}

impl Guidance {
    /// Guidance toward `goal`, with the default limits.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            ..Self::blank()
        }
    }
}

choice! {
    /// What a guided body does about its target.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Goal as "a goal" {
        /// Only turns to it.
        Face,
        /// Stops on it, and stays with it if it moves.
        Arrive,
        /// Flies to meet it, leading it if it moves.
        Intercept,
        /// Circles it, level with it.
        Orbit {
            /// The circle's radius.
            radius: f32 ["m"], limits(POSITIVE);
            /// Its speed round the circle.
            speed: f32 ["m/s"], limits(SIGNED);
        },
    }
}

choice! {
    /// Which target a guided body takes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Pick as "a way to pick a target" {
        /// The nearest.
        Nearest,
        /// The one that the fewest of its system have, and of those the nearest.
        Spread,
    }
}

choice! {
    /// Which way a guided body can accelerate.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Thrust as "a kind of thrust" {
        /// Any way.
        Any,
        /// Only along its nose, so it turns before it goes and turns back to brake.
        Forward,
    }
}

choice! {
    /// What a guided body does when its target is lost.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum OnLost as "a way to lose a target" {
        /// Picks another, and coasts while there is none.
        Retarget,
        /// Stops steering.
        Coast,
        /// Ends.
        Destroy,
    }
}

record! {
    /// Flocking among the bodies of one system.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Flock as "a flock" {
        /// How far it sees its neighbours.
        radius: f32 ["m"], limits(POSITIVE);
        /// The weight of keeping apart.
        separation: f32 = 1.0, limits(WEIGHT);
        /// The weight of matching velocity.
        alignment: f32 = 1.0, limits(WEIGHT);
        /// The weight of keeping together.
        cohesion: f32 = 1.0, limits(WEIGHT);
    }
}

impl Flock {
    /// A flock with neighbours within `radius` metres, and the default weights.
    pub fn new(radius: f32) -> Self {
        Self {
            radius,
            ..Self::blank()
        }
    }
}
