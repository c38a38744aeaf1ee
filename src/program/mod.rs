//! A library in the form that a step reads: names resolved, curves baked, rules sorted by system.

mod actions;
mod compile;
mod curves;
mod filter;
mod forces;
mod ids;
mod material;
mod names;
mod systems;
mod tables;
mod turbulence;

pub(crate) use actions::{
    ActionId, CompiledAction, CompiledBlast, CompiledRule, CompiledSound, DecorationOp, GameplayOp,
    Op,
};
pub(crate) use compile::compile;
pub(crate) use curves::{BakedCurves, CURVE_SAMPLES};
pub(crate) use filter::Filter;
pub(crate) use forces::{ForceCentre, ForceCentres, sink_entry};
pub(crate) use ids::{
    BodyRef, BodySystemId, ParticleRef, PerBodySystem, PerSpriteSystem, SpriteRef, SpriteSystemId,
    SystemId,
};
pub use ids::{Name, ParticleId};
pub(crate) use material::LightStyle;
pub use material::{Erosion, Material};
pub(crate) use names::Names;
pub(crate) use systems::{
    Appearance, BodySystem, CompiledGuidance, CompiledSystem, QuadStyle, SpriteSystem, TrailStyle,
};
pub(crate) use tables::Program;
