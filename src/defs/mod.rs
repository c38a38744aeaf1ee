//! The contents of an effect file, as plain Rust values.
//!
//! Each type mirrors a part of the file format, with the same names, units and defaults: metres, seconds,
//! kilograms and degrees; +Y is up and forward is -Z. Colours are linear `(r, g, b, a)`. To build effects in Rust,
//! start from `default()` or `new()`, set fields, and check the result with
//! [`Library::from_defs`](crate::Library::from_defs).

mod action;
mod guidance;
pub(crate) mod rule;
mod scene;
mod sound;
mod system;
mod values;

use std::collections::BTreeMap;

pub use action::{Action, Aim, Blast, Pattern, Region, RunEffect, Signal, Spawn, Timing, Within};
pub use guidance::{Flock, Goal, Guidance, OnLost, Thrust};
pub(crate) use rule::Cause;
pub use rule::{Rule, Trigger};
pub use scene::{Play, Prop, Scene, Viewpoint};
pub use sound::Sound;
pub use system::{Blend, Body, Facing, Flipbook, Force, Overflow, Physics, Space, Sprite, System, Trail};
pub use values::{Curve, Range, Shape};

/// Everything that an effect file and its includes define.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Defs {
    /// The layers and targets that the game provides.
    pub host: Vec<String>,
    /// Sprite systems, by name. They share one set of names with `bodies`.
    pub sprites: BTreeMap<String, Sprite>,
    /// Body systems, by name.
    pub bodies: BTreeMap<String, Body>,
    /// Sounds, by name.
    pub sounds: BTreeMap<String, Sound>,
    /// Effects, by name.
    pub effects: BTreeMap<String, Vec<Action>>,
    /// Rules, in the order in which they run.
    pub rules: Vec<Rule>,
    /// The stage that the tools put effects on. A host engine ignores it.
    pub scene: Option<Scene>,
}
