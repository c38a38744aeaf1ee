//! A library in the form that a step reads: names resolved, curves baked, rules sorted by system.

mod actions;
mod filter;
mod forces;
mod ids;
mod look;
mod names;
mod systems;

use std::collections::BTreeMap;

pub(crate) use actions::{ActionId, CompiledAction, CompiledRule, CompiledSound, Op};
pub(crate) use filter::Filter;
pub(crate) use forces::{ForceCentre, Forces};
pub(crate) use ids::ParticleRef;
pub use ids::{EffectId, LoopId, Name, ParticleId};
pub(crate) use look::{CURVE_SAMPLES, CurveSample, LifeCurves};
pub(crate) use names::Names;
pub(crate) use systems::{
    Appearance, BodySystem, CompiledGuidance, CompiledSystem, QuadStyle, SpriteSystem, TrailStyle,
};

use crate::library::Library;
use crate::math::Key;

/// A system, as an index into [`Program::sprites`] or [`Program::bodies`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SystemRef {
    pub is_body: bool,
    pub index: u32,
}

/// A system keeps its index across reloads. One that a reload removes stays, retired, so no index ever dangles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub sprites: Vec<SpriteSystem>,
    pub bodies: Vec<BodySystem>,
    systems: BTreeMap<Name, SystemRef>,
    /// For each effect, an action that runs it.
    pub effects: BTreeMap<Name, ActionId>,
    actions: Vec<CompiledAction>,
    by_key: BTreeMap<Key, ActionId>,
}

impl Program {
    pub fn compile(library: &Library, names: &mut Names, previous: &Self) -> Self {
        let mut program =
            Self { sprites: previous.sprites.clone(), bodies: previous.bodies.clone(), ..Self::default() };
        program.sprites.iter_mut().for_each(|sprite| sprite.system.retire());
        program.bodies.iter_mut().for_each(|body| body.system.retire());
        let sprites = library.defs().sprites.iter().map(|(name, def)| SpriteSystem::new(name, def, library, names));
        let sprites = merge(&mut program.sprites, sprites, |sprite| sprite.system.name);
        program.systems.extend(sprites.into_iter().map(|(name, index)| (name, SystemRef { is_body: false, index })));
        let bodies = library.defs().bodies.iter().map(|(name, def)| BodySystem::new(name, def, library, names));
        let bodies = merge(&mut program.bodies, bodies, |body| body.system.name);
        program.systems.extend(bodies.into_iter().map(|(name, index)| (name, SystemRef { is_body: true, index })));
        actions::compile(&mut program, library, names);
        program
    }

    pub fn find_system(&self, name: Name) -> Option<SystemRef> {
        self.systems.get(&name).copied()
    }

    #[inline]
    pub fn system(&self, is_body: bool, index: u32) -> &CompiledSystem {
        if is_body { &self.bodies[index as usize].system } else { &self.sprites[index as usize].system }
    }

    #[inline]
    pub fn action(&self, id: ActionId) -> &CompiledAction {
        &self.actions[id.0 as usize]
    }

    /// The action that has the place of one in an earlier program.
    pub fn find_action(&self, key: Key) -> Option<ActionId> {
        self.by_key.get(&key).copied()
    }

    #[inline]
    pub fn id_of(&self, particle: ParticleRef) -> ParticleId {
        let system = self.system(particle.is_body, particle.system).name;
        ParticleId { system, serial: particle.serial, slot: particle.slot }
    }

    pub fn ref_of(&self, id: ParticleId) -> Option<ParticleRef> {
        let SystemRef { is_body, index } = self.find_system(id.system)?;
        Some(ParticleRef { is_body, system: index, slot: id.slot, serial: id.serial })
    }
}

/// Puts each new system in the place of the old one of its name, or at the end. Returns where they went.
fn merge<T>(systems: &mut Vec<T>, new: impl Iterator<Item = T>, name_of: impl Fn(&T) -> Name) -> Vec<(Name, u32)> {
    let places: BTreeMap<Name, usize> = systems.iter().map(&name_of).zip(0..).collect();
    let place = |system: T| {
        let name = name_of(&system);
        let index = places.get(&name).copied().unwrap_or(systems.len());
        match systems.get_mut(index) {
            Some(old) => *old = system,
            None => systems.push(system),
        }
        (name, index as u32)
    };
    new.map(place).collect()
}
