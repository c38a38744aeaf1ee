//! Rules: when something happens to a particle, run actions.

use super::Action;

/// Actions to run when something happens to a particle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    /// What must happen.
    pub on: Trigger,
    /// The systems that it may happen to. A file writes them inside the trigger.
    pub systems: Vec<String>,
    /// What is then done.
    pub then: Vec<Action>,
    /// For `Collide`, a filter that the thing hit must match. Default: anything solid.
    pub with: Vec<String>,
    /// For `Collide`, a filter that the thing hit must not match. Default: none.
    pub without: Vec<String>,
    /// For `Collide`, the least closing speed along the normal, in m/s. Default 0.
    pub min_speed: f32,
    /// For `Destroy`, the causes that count. Default: `Rule`, `Timeout`, `Host` and `Lost`.
    pub cause: Vec<Cause>,
    /// The chance that a match runs, from 0 to 1. Default 1.
    pub chance: f32,
    /// Lets this many matches go by for each particle. Default 0.
    pub skip: u32,
    /// Skips a particle with more than this many ancestors in its own system. Default: no limit.
    pub max_generation: Option<u32>,
}

impl Rule {
    /// A rule with no filters.
    pub fn new(on: Trigger, system: impl Into<String>, then: Vec<Action>) -> Self {
        Self {
            on,
            systems: vec![system.into()],
            then,
            with: Vec::new(),
            without: Vec::new(),
            min_speed: 0.0,
            cause: vec![Cause::Rule, Cause::Timeout, Cause::Host, Cause::Lost],
            chance: 1.0,
            skip: 0,
            max_generation: None,
        }
    }
}

/// What can happen to a particle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trigger {
    /// It is made.
    Birth,
    /// It starts to touch something.
    Collide,
    /// Its lifetime ends.
    Timeout,
    /// It ends, for any reason.
    Destroy,
    /// It first passes within `reach` of its target.
    Reach,
    /// Its nose comes within `aligned` of where it should point.
    Aligned,
}

/// Why a particle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A rule's `Destroy` action.
    Rule,
    /// Its lifetime ran out.
    Timeout,
    /// The host destroyed it, killed its effect, removed its rapier body or reloaded without its system.
    Host,
    /// It lost its target, with `on_lost: Destroy`.
    Lost,
    /// A newer particle took its place, with `overflow: ReplaceOldest`.
    Replaced,
    /// It went over 100 km from the origin.
    Bounds,
}
