//! How an effect is played.

use glam::{Vec3, Vec4};
use rapier3d::geometry::ColliderHandle;
use smallvec::SmallVec;

use crate::program::{ParticleId, Variable};

/// What an effect's guided bodies steer by when their `guidance` names no target, and what
/// `aim: Target` aims at.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// A point that moves on at its velocity until it is set again.
    Point {
        /// In metres, at the start of the next step.
        position: Vec3,
        /// In m/s.
        velocity: Vec3,
    },
    /// One that is set with [`Simulation::set_target`](crate::Simulation::set_target).
    Named(String),
    /// A collider, until it is removed.
    Collider(ColliderHandle),
    /// A body particle, until it ends.
    Particle(ParticleId),
}

/// How an effect is played, and what it hands down to all that it sets off.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayOptions {
    pub(super) owner: Option<u64>,
    pub(super) team: Option<String>,
    pub(super) target: Option<Target>,
    pub(super) scale: f32,
    pub(super) tint: Vec4,
    pub(super) intensity: f32,
    pub(super) delay: f64,
    pub(super) prewarm: f32,
    pub(super) seed: Option<u64>,
    pub(super) vars: SmallVec<[(Variable, f64); 4]>,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self {
            owner: None,
            team: None,
            target: None,
            scale: 1.0,
            tint: Vec4::ONE,
            intensity: 1.0,
            delay: 0.0,
            prewarm: 0.0,
            seed: None,
            vars: SmallVec::new(),
        }
    }
}

impl PlayOptions {
    /// The [tag](crate::Surface::tag) of the colliders that its particles never hit. Events carry
    /// it. Default: none.
    #[must_use]
    pub fn owner(self, tag: u64) -> Self {
        Self {
            owner: Some(tag),
            ..self
        }
    }

    /// Its team, for `"ally"` and `"enemy"`. Default: none.
    #[must_use]
    pub fn team(self, team: &str) -> Self {
        Self {
            team: Some(team.to_owned()),
            ..self
        }
    }

    /// Its target. Default: none.
    #[must_use]
    pub fn target(self, target: Target) -> Self {
        Self {
            target: Some(target),
            ..self
        }
    }

    /// Multiplies every length, and so every speed and acceleration. From 0.001 to 1,000. Default
    /// 1.
    #[must_use]
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Multiplies colours; linear `(r, g, b, a)`, each from 0 to 1,000,000. Default: white.
    #[must_use]
    pub fn tint(self, tint: Vec4) -> Self {
        Self { tint, ..self }
    }

    /// Multiplies `rate` and `per_meter`. From 0 to 1,000,000. Default 1.
    #[must_use]
    pub fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets one of its [variables](crate::Simulation::variable). Default: as the file declares it.
    #[must_use]
    pub fn var(mut self, variable: Variable, value: impl Into<f64>) -> Self {
        self.vars.retain(|entry| entry.0 != variable);
        self.vars.push((variable, value.into()));
        self
    }

    /// Makes its random draws follow from this number, such as a hash of the player and the shot,
    /// and the simulation's seed. Default: how many times the effect has been played without one,
    /// so that an earlier play changes the draws of later ones.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self {
            seed: Some(seed),
            ..self
        }
    }

    /// Starts it this many seconds after the start of the next step. Default 0.
    #[must_use]
    pub fn delay(self, seconds: f64) -> Self {
        Self {
            delay: seconds,
            ..self
        }
    }

    /// Starts its sprites as if it had already run this many seconds, up to 600. Default 0.
    #[must_use]
    pub fn prewarm(self, seconds: f32) -> Self {
        Self {
            prewarm: seconds,
            ..self
        }
    }
}
