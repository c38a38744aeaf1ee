//! What a stage keeps beside its engine: the props and the plays of a file's scene.

use super::*;

saved! {
    pub(crate) struct Stage {
        pub props: Vec<Prop>,
        pub next_tag: Count,
        pub cues: Vec<Cue>,
        pub viewer: Option<Vector>,
        /// The defaults of variables that have been changed.
        pub vars: Vec<(String, Time)>,
    }

    pub(crate) struct Prop {
        pub name: Option<String>,
        /// Where the file put it.
        pub at: Vector,
        pub tag: Count,
        pub form: PropForm,
        pub moves: bool,
        pub velocity: Velocity,
        pub previous: (Vector, Rotation),
        pub current: (Vector, Rotation),
    }

    pub(crate) enum PropForm {
        /// With its spin, and whether it is asleep.
        Solid(Velocity, bool),
        /// Where it was at a time.
        Point(Vector, Time),
        Removed,
    }

    pub(crate) struct Cue {
        pub play: ScenePlay,
        pub start: Time,
        pub state: CueState,
    }

    pub(crate) enum CueState {
        Waiting,
        /// With the bits of the effect's id.
        Playing(u64),
        Over,
    }

    /// A play as the file had it, to tell what has been edited since.
    pub(crate) struct ScenePlay {
        pub effect: String,
        pub time: Time,
        pub at: Vector,
        pub direction: Vector,
        pub velocity: Vector,
        pub owner: Option<String>,
        pub team: Option<String>,
        pub target: Option<String>,
        pub scale: Number,
        pub tint: Tint,
        pub intensity: Number,
        pub prewarm: Number,
        pub vars: Vec<(String, Time)>,
    }
}
