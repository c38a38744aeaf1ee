//! The things that effects and rules do.

use glam::{Vec3, Vec4};

use super::Range;

/// One thing to do at a site.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Makes a volley of particles.
    Spawn(Spawn),
    /// Runs an effect's actions.
    Effect(RunEffect),
    /// Plays the sound of this name.
    Sound(String),
    /// Hands the host an event.
    Signal(Signal),
    /// Pushes things away.
    Blast(Blast),
    /// Runs actions for each thing nearby.
    Within(Within),
    /// Runs one of these, at random.
    OneOf(Vec<Action>),
    /// Ends the particle that the rule is about.
    Destroy,
}

/// When an action runs, and how it repeats. The default is once, at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// Seconds before it starts.
    pub delay: f64,
    /// Repeats this many times a second, the first at once.
    pub rate: Option<f64>,
    /// Repeats this many times for each metre that the site travels.
    pub per_meter: Option<f64>,
    /// Ends after this many repeats.
    pub times: Option<u32>,
    /// Ends after this many seconds. A repeat due at the very end is not made.
    pub duration: Option<f64>,
}

impl Timing {
    /// Whether the action repeats.
    pub(crate) fn is_lasting(&self) -> bool {
        self.rate.is_some() || self.per_meter.is_some()
    }
}

/// A volley of particles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// The sprite or body system.
    pub system: String,
    /// When it runs.
    pub timing: Timing,
    /// Particles in one volley, in whole numbers. Default 1.
    pub count: Range,
    /// Where they are born. Default: `Point`.
    pub from: Region,
    /// Metres from the site, in its frame. Default: zero.
    pub offset: Vec3,
    /// Which way they go. Default: `Forward`.
    pub aim: Aim,
    /// Spaces them evenly round the aim. Default: none.
    pub pattern: Option<Pattern>,
    /// Degrees a second that the pattern turns. Default 0.
    pub twist: f32,
    /// The half-angle in degrees of a random cone about each one's aim. Default 0.
    pub spread: f32,
    /// m/s. Default 0.
    pub speed: Range,
    /// The share of the site's velocity that they get. Default 0.
    pub inherit: f32,
    /// Colours to pick from for each particle, handed down to what it sets off. Default: none.
    pub tint: Vec<Vec4>,
}

impl Spawn {
    /// One particle of `system`, at rest at the site.
    pub fn new(system: impl Into<String>) -> Self {
        Self {
            system: system.into(),
            timing: Timing::default(),
            count: 1.0.into(),
            from: Region::Point,
            offset: Vec3::ZERO,
            aim: Aim::Forward,
            pattern: None,
            twist: 0.0,
            spread: 0.0,
            speed: Range::default(),
            inherit: 0.0,
            tint: Vec::new(),
        }
    }
}

/// The space that a volley is born in, filled evenly.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Region {
    /// The site itself.
    Point,
    /// Inside a sphere.
    Ball {
        /// In metres.
        radius: f32,
    },
    /// On a sphere.
    Shell {
        /// In metres.
        radius: f32,
    },
    /// Inside a box, in the site's frame.
    Box {
        /// Its full sides, in metres.
        size: Vec3,
    },
    /// Inside a circle across the site's direction.
    Disc {
        /// In metres.
        radius: f32,
    },
    /// On a circle across the site's direction.
    Ring {
        /// In metres.
        radius: f32,
    },
}

/// The direction that a volley is sent in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// The site's direction.
    Forward,
    /// Against the site's direction.
    Back,
    /// The site's velocity, mirrored in the surface that was hit.
    Reflect,
    /// Away from the centre of the region.
    Outward,
    /// At the site's target.
    Target,
    /// A direction in the site's frame.
    Local {
        /// Of any length but zero.
        direction: Vec3,
    },
    /// A direction in world axes.
    World {
        /// Of any length but zero.
        direction: Vec3,
    },
}

/// An even spacing of a volley round its aim.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pattern {
    /// About the site's up axis.
    Fan {
        /// Degrees from edge to edge; 360 is a full circle.
        angle: f32,
    },
    /// On the rim of a cone.
    Cone {
        /// Degrees from the aim.
        half_angle: f32,
    },
    /// In every direction.
    Sphere,
}

/// Runs the actions of an effect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunEffect {
    /// The effect.
    pub name: String,
    /// When it runs.
    pub timing: Timing,
}

impl RunEffect {
    /// Runs the effect `name` once, at once.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), timing: Timing::default() }
    }
}

/// An event for the host: damage, score, camera shake.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Signal {
    /// Any name that the host knows.
    pub name: String,
    /// Default 0.
    pub value: f32,
}

impl Signal {
    /// The signal `name`, with a value of 0.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), value: 0.0 }
    }
}

/// Pushes dynamic bodies and body particles away from the site.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    /// Metres to a thing's centre at which the impulse has fallen to 0.
    pub radius: f32,
    /// N·s at the centre.
    pub impulse: f32,
    /// A filter for what is pushed. Default: everything.
    pub with: Vec<String>,
    /// The most m/s that anything gains. Default 50.
    pub max_speed: f32,
}

impl Blast {
    /// A blast that pushes everything.
    pub fn new(radius: f32, impulse: f32) -> Self {
        Self { radius, impulse, with: Vec::new(), max_speed: 50.0 }
    }
}

/// Runs actions once for each other thing that reaches into a sphere, at that thing and about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Within {
    /// In metres.
    pub radius: f32,
    /// A filter for what is found. Default: everything but sensors.
    pub with: Vec<String>,
    /// What is done for each.
    pub then: Vec<Action>,
}

impl Within {
    /// Runs `then` for everything within `radius` metres.
    pub fn new(radius: f32, then: Vec<Action>) -> Self {
        Self { radius, with: Vec::new(), then }
    }
}
