//! How a body steers.

/// The goal of a guided body, and the limits that it keeps to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Guidance {
    /// What it does about its target.
    pub goal: Goal,
    /// Host targets, props or body systems; it takes the nearest that is not an ally. Default: the site's target.
    pub target: Vec<String>,
    /// A target farther than this many metres is not taken, or is lost. Default: no limit.
    pub range: Option<f32>,
    /// For `Face`: aims where a shot of this many m/s would meet the target. Default: at the target.
    pub lead: Option<f32>,
    /// m/s², for all steering together and holding against gravity. Default 10.
    pub max_accel: f32,
    /// m/s. Default: no limit.
    pub max_speed: Option<f32>,
    /// Degrees/s², of the facing. Default 720.
    pub max_turn_accel: f32,
    /// Degrees/s, of the facing and of the direction of travel. Default 0, which is no limit.
    pub max_turn_rate: f32,
    /// Default: `Any`.
    pub thrust: Thrust,
    /// Metres from the target at which `Reach` fires. Default 0.5.
    pub reach: f32,
    /// Degrees from where it should point at which `Aligned` fires. Default 2.
    pub aligned: f32,
    /// Default: `Retarget`.
    pub on_lost: OnLost,
    /// Keeps it with the others of its system. Default: none.
    pub flock: Option<Flock>,
    /// Steers round colliders up to this many metres ahead. Default 0.
    pub avoid: f32,
}

impl Guidance {
    /// Guidance toward `goal`, with the default limits.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            target: Vec::new(),
            range: None,
            lead: None,
            max_accel: 10.0,
            max_speed: None,
            max_turn_accel: 720.0,
            max_turn_rate: 0.0,
            thrust: Thrust::Any,
            reach: 0.5,
            aligned: 2.0,
            on_lost: OnLost::Retarget,
            flock: None,
            avoid: 0.0,
        }
    }
}

/// What a guided body does about its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// Turns to it.
    Face,
    /// Stops on it, or keeps station if it moves.
    Arrive,
    /// Hits it, leading it if it moves.
    Intercept,
    /// Circles it, at its height.
    Orbit {
        /// In metres.
        radius: f32,
        /// In m/s.
        speed: f32,
    },
}

/// Which way a guided body can accelerate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Thrust {
    /// Any way.
    Any,
    /// Only along its nose.
    Forward,
}

/// What a guided body does when its target is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnLost {
    /// Takes another, and coasts while there is none.
    Retarget,
    /// Steers no more.
    Coast,
    /// Ends.
    Destroy,
}

/// Flocking among the bodies of one system.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flock {
    /// Metres within which others are neighbours.
    pub radius: f32,
    /// The weight of keeping apart. Default 1.
    pub separation: f32,
    /// The weight of matching velocity. Default 1.
    pub alignment: f32,
    /// The weight of keeping together. Default 1.
    pub cohesion: f32,
}

impl Flock {
    /// A flock with neighbours within `radius` metres, and the default weights.
    pub fn new(radius: f32) -> Self {
        Self { radius, separation: 1.0, alignment: 1.0, cohesion: 1.0 }
    }
}
