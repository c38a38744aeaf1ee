//! The things that effects and rules do.

use glam::{Vec3, Vec4};

use super::aim::{Aim, AimClause, Modifiers};
use super::damage::Damage;
use super::formula::Formulas;
use super::schema::compound::formula_fields::{FormulaField, formula_fields};
use super::schema::compound::visit::RecordType;
use super::schema::field::Role;
use super::schema::limits::{NON_NEGATIVE, SIGNED, between};
use super::schema::macros::{choice, record};
use super::schema::value::read_list::ListItem;
use super::search::{Blast, Ray, Within};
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
        /// Runs actions at once at the first solid thing ahead, and at each pierced thing before it.
        Ray(ray: Ray),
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

impl Action {
    /// The formulas that stand in for its numbers, if it has any numbers.
    pub(crate) fn formulas(&self) -> Option<&Formulas> {
        match self {
            Self::Spawn(spawn) => Some(&spawn.formulas),
            Self::Effect(run) => Some(&run.formulas),
            Self::Signal(signal) => Some(&signal.formulas),
            Self::Blast(blast) => Some(&blast.formulas),
            Self::Within(within) => Some(&within.formulas),
            Self::Ray(ray) => Some(&ray.formulas),
            Self::Damage(damage) => Some(&damage.formulas),
            Self::Steer(steer) => Some(&steer.formulas),
            Self::Sound(_) | Self::OneOf(_) | Self::Destroy | Self::Stick => None,
        }
    }

    /// Its fields that may be formulas.
    pub(crate) fn formula_fields(&self) -> Vec<FormulaField> {
        formula_fields(self)
    }

    /// When it runs, with [stand-ins](Timing::with_stand_ins) for formulas.
    pub(crate) fn timing(&self) -> Timing {
        match self {
            Self::Spawn(spawn) => spawn.timing.with_stand_ins(&spawn.formulas),
            Self::Effect(run) => run.timing.with_stand_ins(&run.formulas),
            Self::Steer(steer) => Timing {
                delay: steer.delay,
                ..Timing::default()
            }
            .with_stand_ins(&steer.formulas),
            _ => Timing::default(),
        }
    }

    pub(crate) fn modifiers(&self) -> Option<&Modifiers> {
        match self {
            Self::Spawn(spawn) => Some(&spawn.modifiers),
            Self::Effect(run) => Some(&run.modifiers),
            _ => None,
        }
    }

    /// The filter and the range of its aim, if that is `Nearest`.
    pub(crate) fn nearest(&self) -> Option<(&[String], f32)> {
        let (aim, with) = match self {
            Self::Spawn(spawn) => (Some(spawn.aim), &spawn.aim_with),
            Self::Effect(run) => (run.aim, &run.aim_with),
            Self::Steer(steer) => (steer.aim, &steer.aim_with),
            _ => return None,
        };
        match aim? {
            Aim::Nearest { range } => Some((with, range)),
            _ => None,
        }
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
        @joined {
            /// Holds it in this direction, while its position goes on following the site.
            aim: Option<AimClause> = None => "it turns with the site";
            /// Holds it in this direction, while its position goes on following the site. With
            /// `None`, the default, it turns with the site.
            aim: Option<Aim>,
            /// The filter of [`Aim::Nearest`]. A file writes it inside the aim.
            aim_with: Vec<String>,
        }
        /// Moves it from the site, in the site's axes.
        offset: Vec3 ["m"] = Vec3::ZERO, limits(SIGNED);
        /// Each run picks one of these colours, and passes it to what it sets off.
        tint: Vec<Vec4> = Vec::new(), limits(NON_NEGATIVE);
        /// The fields that it shares with `Spawn`.
        modifiers: Modifiers;
        /// The formulas that stand in for its numbers, by field. A file writes each in its field.
        formulas: Formulas = Formulas::default();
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
        value: f32 = 0.0, limits(between(-1e12, 1e12)), formula;
        /// The formulas that stand in for its numbers, by field. A file writes each in its field.
        formulas: Formulas = Formulas::default();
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
