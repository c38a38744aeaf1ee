//! Bodies, `Swept` and `Rigid` alike, and what all particles share.

use super::*;

saved! {
    pub(crate) struct BodySystem {
        pub name: Name,
        pub counts: Counts,
        /// The living, in order of slot.
        pub bodies: Vec<Body>,
        /// By slot.
        pub inherited: Inherited,
        /// What their targets were chosen from, if they are guided.
        pub target_names: Option<Vec<Name>>,
        pub sight: FlockSight,
        pub trails: Trails,
        /// The bytes that the budget has granted those.
        pub trail_memory: Count,
    }

    pub(crate) struct Counts {
        pub born: Count,
        pub dropped: Count,
        pub held_back: Count,
        /// The bytes that the budget has granted the system.
        pub reservation: Count,
    }

    /// What particles had from their births. Each list stops after the last particle that needs it.
    #[derive(Default)]
    pub(crate) struct Inherited {
        pub tint: Vec<Tint>,
        pub ancestry: Vec<Ancestry>,
        pub origin: Vec<Option<(Vector, Time)>>,
        pub force_centre: Vec<ForceCentre>,
        pub swirl_arm: Vec<Vector4>,
        /// By the key of a rule with `skip`, the matches that each has let go by.
        pub skipped: Vec<(u64, Vec<u32>)>,
    }

    pub(crate) struct ForceCentre {
        pub position: Vector,
        pub direction: DirectionOrZero,
    }

    pub(crate) struct Body {
        pub slot: u32,
        pub motion: Motion,
        pub record: Record,
        pub states: BodyStates,
        pub spin: Vector,
        pub size: Option<Scale>,
        pub halted_at: Option<Number>,
        pub health: Option<Amount>,
        pub plane_origin: Option<Vector>,
        pub touching: Vec<Hittable>,
        pub touching_bodies: Vec<BodyRef>,
        pub pierced_tags: Vec<u64>,
        pub steering: Option<Box<Steering>>,
        pub lookout: Option<Box<Lookout>>,
        pub manoeuvre: Option<Box<Manoeuvre>>,
        pub ride: Option<Box<Ride>>,
    }

    pub(crate) struct Motion {
        pub position: Vector,
        pub velocity: Velocity,
        pub previous: Vector,
        pub scale: Scale,
        pub ends_at: Deadline,
    }

    pub(crate) struct Record {
        pub rotation: Rotation,
        pub born: Time,
        pub serial: Count,
        pub key: u64,
        pub parent: u32,
        pub play: PlayId,
    }

    #[derive(Clone, Copy)]
    pub(crate) struct BodyStates {
        /// It was born too late to fly in the last step.
        pub is_fresh: bool,
        pub is_touching: bool,
        pub was_steered: bool,
        pub is_seeking: bool,
        /// It is `Rigid`, and waits for room in a crowd.
        pub is_crowded: bool,
    }

    pub(crate) struct Steering {
        pub lock: TargetLock,
        pub has_target: bool,
        pub target: Vector,
        pub target_velocity: Vector,
        pub has_reached: bool,
        pub is_aligned: bool,
        pub alignment_changed: Option<Share>,
        pub flies_straight: bool,
    }

    pub(crate) enum TargetLock {
        None,
        Site,
        On(Target),
        GivenUp,
    }

    pub(crate) struct FlockSight {
        pub shrunk: Share,
        pub shrinking: Number,
    }

    pub(crate) struct Lookout {
        pub sightings: [Option<Sighting>; 2],
        pub next_look: Count,
    }

    pub(crate) struct Sighting {
        pub normal: DirectionOrZero,
        pub gap: Number,
        pub oncoming: Number,
    }

    pub(crate) struct Manoeuvre {
        pub until: Time,
        pub heading: Direction,
        pub is_reversed: bool,
        /// From the first speed to the last.
        pub speeds: Option<Ramp<[Number; 2]>>,
        /// Two turns, each an axis as long as its radians.
        pub turn: Option<Ramp<[Vector; 2]>>,
        pub owed: Velocity,
    }

    pub(crate) struct Ramp<T> {
        pub start: Time,
        pub end: Time,
        pub change: T,
    }

    pub(crate) struct Ride {
        pub on: Hittable,
        /// In the frame of that.
        pub pose: (Vector, Rotation),
    }

    /// A `Steer` or a `Stick` for a body that has yet to fly.
    pub(crate) struct TimedOrder {
        pub time: Time,
        pub body: BodyRef,
        pub order: Order,
    }

    pub(crate) enum Order {
        Steer(CourseChange),
        Stick(Hittable),
    }

    pub(crate) struct CourseChange {
        pub speed: Option<Number>,
        pub heading: Option<NewHeading>,
        pub over: Amount,
    }

    pub(crate) enum NewHeading {
        Toward(Direction),
        /// Radians to the right, and upward.
        By(Number, Number),
    }
}
