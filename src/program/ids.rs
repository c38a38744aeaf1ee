//! The ids of names, systems and particles.

use typed_index_collections::TiVec;

/// A name from an effect file, as a number.
///
/// It keeps its meaning across reloads and saves.
/// [`Simulation::name`](crate::Simulation::name) gives the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(pub(super) u32);

impl Name {
    /// The name as a number, to pass through a script or a foreign interface.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// Undoes [`to_bits`](Self::to_bits). A number that was never given out has an empty text.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

/// One particle. It goes stale when the particle ends, and calls that take it then do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ParticleId {
    pub(crate) system: Name,
    pub(crate) serial: u64,
    pub(crate) slot: u32,
}

impl ParticleId {
    /// The system that it belongs to.
    pub fn system(self) -> Name {
        self.system
    }

    /// A number that no other particle of its system has had. Later births have higher numbers.
    pub fn serial(self) -> u64 {
        self.serial
    }

    /// The id as a number, to pass through a script or a foreign interface. Only the simulation
    /// that gave out the id, or a copy or a save of it, knows what it means.
    pub const fn to_bits(self) -> u128 {
        (self.system.0 as u128) << 96 | (self.serial as u128) << 32 | self.slot as u128
    }

    /// Undoes [`to_bits`](Self::to_bits). A number that was never given out is a stale id.
    pub const fn from_bits(bits: u128) -> Self {
        Self {
            system: Name((bits >> 96) as u32),
            serial: (bits >> 32) as u64,
            slot: bits as u32,
        }
    }
}

macro_rules! system_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) struct $name(u32);

        impl From<usize> for $name {
            #[inline]
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl From<$name> for usize {
            #[inline]
            fn from(id: $name) -> Self {
                id.0 as usize
            }
        }
    };
}

system_id! {
    /// A body system. It stays the same across reloads.
    BodySystemId
}

system_id! {
    /// A sprite system. It stays the same across reloads.
    SpriteSystemId
}

pub(crate) type PerBodySystem<T> = TiVec<BodySystemId, T>;
pub(crate) type PerSpriteSystem<T> = TiVec<SpriteSystemId, T>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SystemId {
    Sprite(SpriteSystemId),
    Body(BodySystemId),
}

/// A body, by where it is stored. The serial number tells it from a later body in the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BodyRef {
    pub system: BodySystemId,
    pub slot: u32,
    pub serial: u64,
}

/// A sprite of a system that has rules. Its slot is its entry in the store's table of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SpriteRef {
    pub system: SpriteSystemId,
    pub slot: u32,
    pub serial: u64,
}

/// A [`ParticleId`] whose system has been looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParticleRef {
    Sprite(SpriteRef),
    Body(BodyRef),
}

impl ParticleRef {
    #[inline]
    pub fn system(self) -> SystemId {
        match self {
            Self::Sprite(sprite) => SystemId::Sprite(sprite.system),
            Self::Body(body) => SystemId::Body(body.system),
        }
    }
}

impl From<BodyRef> for ParticleRef {
    #[inline]
    fn from(body: BodyRef) -> Self {
        Self::Body(body)
    }
}

impl From<SpriteRef> for ParticleRef {
    #[inline]
    fn from(sprite: SpriteRef) -> Self {
        Self::Sprite(sprite)
    }
}
