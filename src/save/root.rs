//! A whole save, and the ways in which its parts refer to each other.

use super::*;

saved! {
    pub(crate) struct Save {
        pub hz: Time,
        pub seed: u64,
        /// The [`fingerprint`] of the library.
        pub library: u32,
        pub names: Vec<NameText>,
        /// All of the host's, each with the number that random draws about it follow from.
        pub colliders: Vec<(ColliderLabel, u32)>,
        /// How many times each effect has been played.
        pub plays_of: Vec<(Name, Count)>,
        /// For each effect that is playing, the keys of the lasting actions that it had. Any others
        /// are new, and start at the load.
        pub lasting_actions: Vec<(Name, Vec<u64>)>,
        pub state: State,
        pub commands: Commands,
        pub interpolation: Share,
        /// The share of a step that an `Engine` had been given and had yet to take.
        pub owed: Time,
        pub stage: Option<Stage>,
    }

    pub(crate) struct State {
        pub step: Step,
        pub plays: Plays,
        pub targets: Vec<(Name, HostTarget)>,
        /// In the order in which a step takes them, as are the sprites.
        pub bodies: Vec<BodySystem>,
        pub orders: Vec<TimedOrder>,
        pub sprites: Vec<SpriteSystem>,
        /// By sprite system, the share that its latest volley was thinned to.
        pub kept: Vec<Share>,
        pub sounds: Sounds,
        pub audience: Audience,
        /// Those of gameplay and then of decoration, each in the order in which they run.
        pub timers: Vec<Timer>,
        pub waiting_rules: Vec<WaitingRule>,
        pub gameplay_budget: Budget,
        pub decoration_budget: Budget,
    }

    /// The host's calls that wait for the next step.
    pub(crate) struct Commands {
        pub pushes: Vec<(BodyRef, Vector)>,
        pub destroys: Vec<ParticleRef>,
        pub kills: Vec<(BodyRef, Option<u64>)>,
        pub must_clear: bool,
        pub must_wake_timers: bool,
        pub was_reloaded: bool,
        pub added_actions: Vec<(u64, PlayId)>,
    }

    pub(crate) struct Budget {
        /// The hits of the last step.
        pub hits: u32,
        pub refused: Refusals,
    }

    pub(crate) struct Refusals {
        pub actions: Count,
        pub emitters: Count,
        pub area_actions: Count,
        pub for_memory: bool,
        pub for_work: bool,
    }

    pub(crate) struct NameText {
        pub text: String,
        /// No file has used it.
        pub is_temporary: bool,
    }

    /// How one of the host's colliders is found again.
    #[derive(Clone, Copy)]
    pub(crate) enum ColliderLabel {
        /// By its tag, and its place among those that have that tag.
        Tagged(u64, u32),
        /// By its position, and its place among those that are there and have no tag.
        Untagged(Vector, u32),
        /// It had been removed.
        Gone,
    }

    /// A place in [`Save::names`].
    #[derive(Clone, Copy)]
    pub(crate) struct Name(pub u32);

    /// A place in [`Save::colliders`], and whether it is only the triangles that a body pierces.
    pub(crate) struct Collider(pub u32, pub bool);

    /// A slot of [`Plays::plays`].
    #[derive(Clone, Copy)]
    pub(crate) struct PlayId(pub u32);

    /// A slot of [`Anchors::anchors`].
    pub(crate) struct AnchorId(pub u32);

    /// A place in [`Plays::ancestries`], from 1, or 0 for no ancestors.
    pub(crate) struct Ancestry(pub u32);

    /// A place in [`State::bodies`].
    pub(crate) struct BodySystemId(pub u32);

    /// A place in [`State::sprites`].
    pub(crate) struct SpriteSystemId(pub u32);

    /// A body, which may have ended.
    pub(crate) struct BodyRef {
        pub system: BodySystemId,
        pub slot: u32,
        pub serial: Count,
    }

    pub(crate) struct SpriteRef {
        pub system: SpriteSystemId,
        pub slot: u32,
        pub serial: Count,
    }

    pub(crate) enum ParticleRef {
        Sprite(SpriteRef),
        Body(BodyRef),
    }

    pub(crate) struct ParticleId {
        pub system: Name,
        pub serial: Count,
        pub slot: u32,
    }

    pub(crate) enum Hittable {
        Collider(Collider),
        Body(BodyRef),
    }

    pub(crate) enum Thing {
        /// With the tag that it had when it was hit or found.
        Collider(Collider, Option<u64>),
        Particle(ParticleId),
        Target(Name),
    }

    /// Records that keep their numbers, so that ids do, and that later ones get the same.
    pub(crate) struct Slots<T> {
        /// For each slot. It is odd while the slot is in use.
        pub generations: Vec<u32>,
        /// The others. The last is the next to be used.
        pub free: Vec<u32>,
        /// Those in use, in order.
        pub records: Vec<T>,
    }
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self {
            generations: Vec::new(),
            free: Vec::new(),
            records: Vec::new(),
        }
    }
}
