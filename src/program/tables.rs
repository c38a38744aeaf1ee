//! The tables of a compiled library.

use std::collections::BTreeMap;

use super::{
    ActionId, Appearance, BodyRef, BodySystem, CompiledAction, CompiledSystem, Conventions, Name,
    ParticleId, ParticleRef, PerBodySystem, PerSpriteSystem, QuadStyle, SpriteRef, SpriteSystem,
    SystemId,
};
use crate::math::Key;

/// A system keeps its id across reloads. One that a reload removes stays, retired, so no id ever
/// dangles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub host: Conventions,
    pub sprites: PerSpriteSystem<SpriteSystem>,
    pub bodies: PerBodySystem<BodySystem>,
    /// The systems that are not retired.
    pub(super) systems: BTreeMap<Name, SystemId>,
    /// For each effect, an action that runs it.
    pub effects: BTreeMap<Name, ActionId>,
    /// The default of each variable.
    pub vars: BTreeMap<Name, f64>,
    /// Some action may make a branch of its play.
    pub has_branches: bool,
    /// Some sprite or beam follows a thing that was hit or found.
    pub has_riders: bool,
    /// In seconds, of those that have a lifetime.
    pub longest_sprite_life: f32,
    pub(super) actions: Vec<CompiledAction>,
    pub(super) actions_by_key: BTreeMap<Key, ActionId>,
}

impl Program {
    pub fn find_system(&self, name: Name) -> Option<SystemId> {
        self.systems.get(&name).copied()
    }

    #[inline]
    pub fn system(&self, id: SystemId) -> &CompiledSystem {
        match id {
            SystemId::Sprite(id) => &self.sprites[id].system,
            SystemId::Body(id) => &self.bodies[id].system,
        }
    }

    /// How a system's quads are drawn, unless it is of bodies that are not drawn as sprites.
    pub fn quad_style(&self, id: SystemId) -> Option<&QuadStyle> {
        match id {
            SystemId::Sprite(id) => Some(&self.sprites[id].quad),
            SystemId::Body(id) => match &self.bodies[id].appearance {
                Appearance::Sprite(sprite) => Some(&sprite.quad),
                Appearance::Model(_) | Appearance::Nothing => None,
            },
        }
    }

    /// The systems that are not retired.
    pub fn system_ids(&self) -> impl Iterator<Item = SystemId> {
        self.systems.values().copied()
    }

    pub(super) fn system_mut(&mut self, id: SystemId) -> &mut CompiledSystem {
        match id {
            SystemId::Sprite(id) => &mut self.sprites[id].system,
            SystemId::Body(id) => &mut self.bodies[id].system,
        }
    }

    #[inline]
    pub fn action(&self, id: ActionId) -> &CompiledAction {
        &self.actions[id.0 as usize]
    }

    /// The action that takes the place of one with this key in an earlier program.
    pub fn find_action(&self, key: Key) -> Option<ActionId> {
        self.actions_by_key.get(&key).copied()
    }

    #[inline]
    pub fn id_of(&self, particle: impl Into<ParticleRef>) -> ParticleId {
        let particle = particle.into();
        let (ParticleRef::Body(BodyRef { slot, serial, .. })
        | ParticleRef::Sprite(SpriteRef { slot, serial, .. })) = particle;
        ParticleId {
            system: self.system(particle.system()).name,
            serial,
            slot,
        }
    }

    pub fn ref_of(
        &self,
        ParticleId {
            system,
            serial,
            slot,
        }: ParticleId,
    ) -> Option<ParticleRef> {
        Some(match self.find_system(system)? {
            SystemId::Sprite(system) => SpriteRef {
                system,
                slot,
                serial,
            }
            .into(),
            SystemId::Body(system) => BodyRef {
                system,
                slot,
                serial,
            }
            .into(),
        })
    }

    /// As [`ref_of`](Self::ref_of), for a call that only bodies take.
    pub fn body_of(&self, id: ParticleId) -> Option<BodyRef> {
        match self.ref_of(id)? {
            ParticleRef::Body(body) => Some(body),
            ParticleRef::Sprite(_) => None,
        }
    }
}
