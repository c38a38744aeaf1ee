//! The things that effects and rules do.

use super::damage::Damage;
use super::schema::compound::visit::RecordType;
use super::schema::field::Role;
use super::schema::limits::{POSITIVE, between};
use super::schema::macros::{choice, record};
use super::schema::value::read_list::ListItem;
use super::spawn::Spawn;
use super::steer::Steer;
use super::timing::Timing;

choice! {
    /// One thing to do at a site.
    #[derive(Clone, Debug, PartialEq)]
    pub enum Action as "an action" {
        /// Makes a volley of particles.
        Spawn(spawn: Spawn),
        /// Runs another effect's actions here.
        Effect(effect: RunEffect),
        /// Plays a sound.
        Sound(
            /// The sound.
            name: String, role(Role::Sound)
        ),
        /// Sends the game an event, with the owner and whatever was hit or found.
        Signal(signal: Signal),
        /// Pushes dynamic things and bodies away.
        Blast(blast: Blast),
        /// Runs actions at each other collider or body that a sphere touches.
        Within(within: Within),
        /// Runs one action, picked at random.
        OneOf(
            /// The actions to pick from; at least one.
            actions: Vec<Action>
        ),
        /// Ends the rule's particle, if there is one.
        Destroy,
        /// Sends the signal `"damage"`, and takes from the `health` of what was hit, reached or
        /// found.
        Damage(damage: Damage),
        /// Changes the speed or the direction of the rule's body.
        Steer(steer: Steer),
        /// In a `Collide` rule, the body stops and rides on what it hit until that goes.
        Stick,
    }
}

impl ListItem for Action {
    const BRACKETED: Option<&'static str> = Some("a list of actions, `[Spawn(...), ...]`");

    /// A signal refers to nothing and is allowed everywhere, so no later check objects to it.
    fn stand_in() -> Self {
        Self::Signal(Signal::new("?"))
    }
}

record! {
    /// Runs the actions of an effect.
    #[derive(Clone, Debug, PartialEq)]
    pub struct RunEffect {
        /// The effect.
        name: String, role(Role::Effect);
        /// When it runs.
        timing: Timing;
    }
}

impl RunEffect {
    /// Runs the effect `name` once, at once.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::blank()
        }
    }
}

record! {
    /// An event for the host: damage, score, camera shake.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Signal {
        /// Any name that the game knows.
        name: String, role(Role::Name);
        /// A number for the game, such as an amount of damage.
        value: f32 = 0.0, limits(between(-1e12, 1e12));
    }
}

impl Signal {
    /// The signal `name`, with a value of 0.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::blank()
        }
    }
}

record! {
    /// Pushes dynamic bodies and body particles away from the site.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Blast {
        /// The distance to a thing's centre at which the impulse has fallen to 0.
        radius: f32 ["m"], limits(POSITIVE);
        /// The impulse at the centre.
        impulse: f32 ["N·s"], limits(between(-1e9, 1e9));
        /// What is pushed.
        with: Vec<String> = Vec::new() => "everything", role(Role::Filter);
        /// The most speed that anything gains.
        max_speed: f32 ["m/s"] = 50.0, limits(POSITIVE);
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
        radius: f32 ["m"], limits(POSITIVE);
        /// What is found.
        with: Vec<String> = Vec::new() => "everything but sensors", role(Role::Filter);
        /// What is done for each. A `Destroy` here ends what was found.
        then: Vec<Action>;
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
