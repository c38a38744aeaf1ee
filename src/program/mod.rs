//! A library in the form that a step reads: names resolved, curves baked, rules sorted by system.

mod actions;
mod compile;
mod conventions;
mod curves;
mod filter;
mod forces;
mod formulas;
mod ids;
mod material;
mod mesh_sampler;
mod names;
mod needs;
mod notice;
mod spawn;
mod stand_ins;
mod systems;
mod tables;
mod trails;
mod turbulence;

pub(crate) use actions::{
    ActionId, CompiledAction, CompiledBlast, CompiledRay, CompiledRule, CompiledSound,
    CompiledSteer, CompiledWithin, DecorationOp, GameplayOp, NearestAim, Op, TimingFormulas,
};
pub(crate) use compile::compile;
pub(crate) use conventions::Conventions;
pub(crate) use curves::CURVE_SAMPLES;
pub(crate) use filter::Filter;
pub(crate) use forces::{ForceCentre, ForceCentres, sink_entry};
pub use formulas::Variable;
pub(crate) use formulas::{CompiledFormula, Needs, Number};
pub(crate) use ids::{
    BodyRef, BodySystemId, ParticleRef, PerBodySystem, PerSpriteSystem, SpriteRef, SpriteSystemId,
    SystemId,
};
pub use ids::{Name, ParticleId};
pub(crate) use material::LightStyle;
pub use material::{Erosion, Material};
pub(crate) use mesh_sampler::MeshSampler;
pub(crate) use names::Names;
pub(crate) use notice::Notice;
pub(crate) use spawn::{CompiledEffect, CompiledSpawn, Inheritance, Setter, SpawnNumbers};
pub(crate) use systems::{
    Appearance, BodySystem, CompiledGuidance, CompiledSystem, QuadStyle, SpriteSystem, TrailStyle,
};
pub(crate) use tables::Program;
pub(crate) use trails::TrailShape;
