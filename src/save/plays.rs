//! Plays, the sites that they follow, and the actions that have yet to run.

use super::*;

saved! {
    pub(crate) struct Plays {
        pub plays: Slots<Play>,
        pub anchors: Anchors,
        /// How many ancestors a particle has in each system.
        pub ancestries: Vec<Vec<(Name, u32)>>,
        /// The host's defaults for variables.
        pub defaults: Vec<(Name, Time)>,
        /// The host has changed a play, and its branches have yet to hear of it.
        pub are_stale: bool,
    }

    pub(crate) struct Play {
        pub effect: Name,
        pub key: u64,
        pub began: Time,
        pub owner: Option<u64>,
        pub team: Option<Name>,
        pub target: Option<Target>,
        pub scale: Scale,
        pub tint: Tint,
        pub intensity: Amount,
        pub is_killed: bool,
        pub vars: Vec<(Name, Time)>,
        pub kind: PlayKind,
    }

    pub(crate) enum PlayKind {
        /// What the host played, with its site.
        Root(AnchorId),
        /// A part of a play, and what it multiplies that play's tint by.
        Branch(PlayId, Tint, Chain),
    }

    pub(crate) enum Chain {
        None,
        /// It began one, which has met these.
        Began(Vec<Visit>),
        /// It is in the one that this branch began.
        In(PlayId),
    }

    pub(crate) enum Visit {
        Thing(Thing),
        Tag(u64),
    }

    pub(crate) struct Site {
        pub position: Vector,
        pub rotation: Rotation,
        pub velocity: Vector,
    }

    pub(crate) struct Anchors {
        pub anchors: Slots<Anchor>,
        /// Those that still move, each kind in the order in which a step moves them.
        pub on_bodies: Vec<AnchorId>,
        pub on_sprites: Vec<AnchorId>,
        pub travelling: Vec<AnchorId>,
        /// The anchor of a play, and one that is mounted on it.
        pub on_plays: Vec<(AnchorId, AnchorId)>,
        pub on_plays_are_sorted: bool,
    }

    pub(crate) struct Anchor {
        pub follows: Follows,
        pub from: (Site, Time),
        pub to: (Site, Time),
        pub moved_in: Step,
        pub jumped_at: Deadline,
        pub ends_at: Deadline,
        pub target: Option<Vector>,
        pub mount: Option<Mount>,
        pub has_fresh_goal: bool,
    }

    pub(crate) enum Follows {
        Host(Option<Site>),
        Sprite(SpriteRef),
        Body(BodyRef),
        AlignedBody(BodyRef),
        Thing(Hittable),
    }

    pub(crate) struct Mount {
        pub offset: Vector,
        pub world_offset: Vector,
        pub rotation: Rotation,
        pub is_held: bool,
    }

    pub(crate) struct MovingPoint {
        pub position: Vector,
        pub velocity: Vector,
        pub time: Time,
    }

    pub(crate) struct HostTarget {
        pub point: Option<MovingPoint>,
        pub team: Option<Name>,
    }

    pub(crate) enum Target {
        Point(MovingPoint),
        Named(Name),
        Collider(Collider),
        Body(BodyRef),
    }

    pub(crate) struct Timer {
        /// The key of its action, which follows from what that is and what holds it.
        pub action: u64,
        pub context: Context,
        pub repeats: Repeats,
        pub times: Option<u32>,
        pub duration: Option<Time>,
        pub is_at_its_play: bool,
        /// When it must next be looked at.
        pub wake: Deadline,
    }

    pub(crate) struct Repeats {
        pub began: Time,
        pub start: Time,
        pub made: Count,
        pub phase: Time,
        pub since: Time,
        /// `None` until it has been looked at.
        pub rate: Option<Time>,
        pub is_prompt: bool,
        pub not_before: Time,
        pub is_dormant: bool,
    }

    /// A birth or an end whose rules have yet to run.
    pub(crate) struct WaitingRule {
        pub particle: ParticleRef,
        pub context: Context,
        pub generation: u32,
        /// `None` for a birth.
        pub cause: Option<Cause>,
    }

    pub(crate) enum Cause {
        Rule,
        Timeout,
        Host,
        Lost,
        Replaced,
        Bounds,
        Killed,
    }

    /// Where, when and why an action runs.
    pub(crate) struct Context {
        pub site: Site,
        pub time: Time,
        pub began: Time,
        pub play: PlayId,
        pub key: u64,
        pub tint: Tint,
        pub ancestry: Ancestry,
        pub parent: u32,
        pub anchor: Option<AnchorId>,
        pub sender: Option<ParticleRef>,
        pub subject: Option<ParticleRef>,
        pub other: Option<Thing>,
        pub distance: Option<Number>,
        pub other_side: Option<Allegiance>,
        pub other_placement: Option<(Vector, Rotation)>,
        pub surface: Option<Struck>,
        pub source: Option<Source>,
        pub target: Option<Vector>,
        pub target_velocity: Vector,
        pub facts: Facts,
        pub repeat: u32,
        pub jumps: u8,
        pub scope: Scope,
        pub is_decoration: bool,
    }

    pub(crate) struct Allegiance {
        pub owner: Option<u64>,
        pub team: Option<Name>,
    }

    pub(crate) struct Struck {
        pub point: Vector,
        pub normal: DirectionOrZero,
        pub incoming: Vector,
    }

    pub(crate) struct Source {
        pub position: Vector,
        pub anchor: Option<AnchorId>,
        pub thing: Option<Thing>,
    }

    /// What formulas may read of the rule's particle, where that is known.
    pub(crate) struct Facts {
        pub born: Time,
        pub birthplace: Vector,
        pub travelled: Option<Number>,
        pub generation: Option<Number>,
        pub health: Option<Number>,
    }

    pub(crate) enum Scope {
        Everything,
        OnlySprites,
        NoSprites,
    }
}
