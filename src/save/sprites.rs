//! Sprites, trails, beams, sounds, and who is there to notice them.

use super::*;

saved! {
    pub(crate) struct SpriteSystem {
        pub name: Name,
        pub counts: Counts,
        /// `None` if it has no sprites.
        pub living: Option<Box<Sprites>>,
        pub beams: Vec<Beam>,
        /// The row of each sprite that has an id, by the slot in that id.
        pub rows: Slots<u32>,
        pub trails: Trails,
    }

    /// Each list after `sprites` is by row, and stops after the last sprite that needs it.
    pub(crate) struct Sprites {
        /// The sprites' own times count from this.
        pub epoch: Time,
        pub now: Number,
        /// With this, each position and velocity is as at birth or at `flown_until`, whichever is
        /// later. Without it they are as they are now.
        pub ballistic: Option<Ballistic>,
        pub flown_until: Moment,
        /// The same for `turn`, `orientation`, `tumble` and `first_frame`.
        pub turned_until: Moment,
        pub longest_life: Amount,
        pub sprites: Vec<Sprite>,
        pub turn: Vec<[Number; 2]>,
        pub aspect: Vec<Amount>,
        pub scale: Vec<Scale>,
        pub orientation: Vec<Rotation>,
        pub tumble: Vec<Vector4>,
        pub first_frame: Vec<Amount>,
        pub seed: Vec<Share>,
        pub faded_at: Vec<Moment>,
        pub ignored_tint: Vec<Option<Tint>>,
        pub carrier: Vec<Option<AnchorId>>,
        pub touched: Vec<Touch>,
        /// A serial number and a key, for each that is in [`SpriteSystem::rows`].
        pub identity: Vec<Option<(Count, u64)>>,
        pub inherited: Inherited,
    }

    pub(crate) struct Sprite {
        pub position: Vector,
        pub size: Amount,
        pub velocity: Vector,
        /// 0 if it is endless.
        pub inverse_lifetime: Amount,
        pub born: Number,
        pub play: PlayId,
    }

    pub(crate) struct Ballistic {
        pub accel: Vector,
        pub drag: Amount,
    }

    pub(crate) struct Touch {
        pub heading: Vector,
        pub age: Moment,
    }

    pub(crate) struct Beam {
        pub slot: u32,
        pub serial: Count,
        pub key: u64,
        pub scale: Scale,
        pub aim: Direction,
        pub end: FarEnd,
        pub tip: Vector,
        pub anchor: Option<AnchorId>,
        pub parent: u32,
        pub target: Option<Vector>,
    }

    pub(crate) enum FarEnd {
        Nowhere,
        Ahead([Amount; 2]),
        At([Vector; 2]),
        /// In the frame of the beam's anchor.
        On(Vector),
    }

    #[derive(Default)]
    pub(crate) struct Trails {
        pub trails: Slots<Trail>,
        /// By slot.
        pub blades: Vec<Blade>,
        /// By the row or slot of a particle, the slot of its trail.
        pub of_row: Vec<Option<u32>>,
    }

    pub(crate) struct Trail {
        pub path: TrailPath,
        /// Each with its seconds since the path's epoch, from the oldest.
        pub points: Vec<Vector4>,
        /// One for each point if it is `Fixed`.
        pub sides: Vec<Vector>,
    }

    pub(crate) struct TrailPath {
        pub tint: Vector4,
        pub epoch: Time,
        pub born: Time,
        pub seed: Share,
        pub velocity: Vector,
        pub leaving: Vector,
        pub scale: Scale,
        pub play: PlayId,
        pub carrier: Option<AnchorId>,
        pub is_carried: bool,
        pub ended_at: Deadline,
    }

    pub(crate) struct Blade {
        pub rotation: Rotation,
        pub position: Vector,
        pub heading: DirectionOrZero,
        pub flies: bool,
    }

    pub(crate) struct Sounds {
        pub loops: Vec<Loop>,
        pub loops_started: Count,
    }

    pub(crate) struct Loop {
        pub id: u64,
        /// The key of its action.
        pub action: u64,
        pub key: u64,
        pub anchor: AnchorId,
        pub play: PlayId,
        pub began: Time,
        /// While nobody can hear it, when a viewer could be near.
        pub asleep_until: Option<Deadline>,
    }

    pub(crate) struct Audience {
        pub viewers: Vec<Vector>,
        pub previous: Vec<Vector>,
        pub share: Share,
        pub pace: Amount,
        /// By the slot of a play's anchor.
        pub rest: Vec<Rest>,
        pub any_is_disturbed: bool,
        pub must_wake_all: bool,
    }

    pub(crate) enum Rest {
        Awake,
        Asleep,
        Disturbed,
    }
}
