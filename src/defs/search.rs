//! The actions that find things: in a sphere, and along a line.

use super::action::Action;
use super::body::OncePer;
use super::formula::Formulas;
use super::schema::compound::visit::RecordType;
use super::schema::field::Role;
use super::schema::limits::{MAX_PARTICLES, POSITIVE, between};
use super::schema::macros::record;

record! {
    /// Pushes dynamic bodies and body particles away from the site.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Blast {
        /// The distance to a thing's centre at which the impulse has fallen to 0.
        radius: f32 ["m"], limits(POSITIVE), formula;
        /// The impulse at the centre.
        impulse: f32 ["N·s"], limits(between(-1e9, 1e9)), formula;
        /// What is pushed.
        with: Vec<String> = Vec::new() => "everything", role(Role::Filter);
        /// The most speed that anything gains.
        max_speed: f32 ["m/s"] = 50.0, limits(POSITIVE), formula;
        /// A thing is passed over if one of these hides it from the site.
        blocked_by: Vec<String> = Vec::new(), role(Role::Filter);
        /// The formulas that stand in for its numbers, by field. A file writes each in its field.
        formulas: Formulas = Formulas::default();
    }
}

impl Blast {
    /// A blast that pushes everything.
    pub fn new(radius: f32, impulse: f32) -> Self {
        Self {
            radius,
            impulse,
            ..Self::blank()
        }
    }
}

record! {
    /// Runs actions once for each other thing that reaches into a sphere, at that thing and
    /// about it.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Within {
        /// The sphere's radius.
        radius: f32 ["m"], limits(POSITIVE), formula;
        /// What is found.
        with: Vec<String> = Vec::new() => "everything but sensors", role(Role::Filter);
        /// What is done for each. A `Destroy` here ends what was found.
        then: Vec<Action>;
        /// Finds only this many, nearest first.
        nearest: Option<u32> = None => "all", limits(between(1.0, MAX_PARTICLES)), formula;
        /// A thing is passed over if one of these hides it from the site.
        blocked_by: Vec<String> = Vec::new(), role(Role::Filter);
        /// Passes over all that this chain has already hit or found.
        fresh: bool = false;
        /// Finds only bodies that have the same owner.
        owned: bool = false;
        /// What counts as one thing. It is found at its nearest collider.
        once_per: OncePer = OncePer::Collider;
        /// The formulas that stand in for its numbers, by field. A file writes each in its field.
        formulas: Formulas = Formulas::default();
    }
}

impl Within {
    /// Runs `then` for everything within `radius` metres.
    pub fn new(radius: f32, then: Vec<Action>) -> Self {
        Self {
            radius,
            then,
            ..Self::blank()
        }
    }
}

record! {
    /// Runs actions at the first solid thing ahead that is not the owner, and at each pierced thing
    /// before it, nearest first. The site there is as for `Collide`.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Ray {
        /// How far it reaches.
        range: f32 ["m"], limits(POSITIVE), formula;
        /// What is done for each. A `Destroy` here ends what was hit.
        then: Vec<Action>;
        /// What `then` is run for. Anything else that is solid still stops it.
        with: Vec<String> = Vec::new() => "everything but sensors", role(Role::Filter);
        /// What it passes through unnoticed.
        ignore: Vec<String> = Vec::new(), role(Role::Filter);
        /// What it hits and carries on through.
        pierce: Vec<String> = Vec::new(), role(Role::Filter);
        /// What counts as one thing.
        once_per: OncePer = OncePer::Collider;
        /// The formulas that stand in for its numbers, by field. A file writes each in its field.
        formulas: Formulas = Formulas::default();
    }
}

impl Ray {
    /// Runs `then` at the first solid thing within `range` metres.
    pub fn new(range: f32, then: Vec<Action>) -> Self {
        Self {
            range,
            then,
            ..Self::blank()
        }
    }
}
