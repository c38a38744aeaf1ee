//! Small handles. A stale one is harmless: calls that take it do nothing.

/// A name from an effect file, as a number.
///
/// It belongs to the simulation that gave it out, and keeps its meaning across reloads.
/// [`Simulation::name`](crate::Simulation::name) gives the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(pub(crate) u32);

/// One play of an effect. It goes stale when the effect has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EffectId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

/// One particle. It goes stale when the particle ends.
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
}

/// One playing of a looping sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LoopId(pub(crate) u64);

/// A particle by the index of its system, which saves the lookup of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ParticleRef {
    pub is_body: bool,
    pub system: u32,
    pub slot: u32,
    pub serial: u64,
}
