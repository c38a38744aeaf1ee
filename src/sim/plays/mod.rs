//! Plays, and what each hands down: from a played effect, through its actions, to its particles and
//! theirs.

mod ancestry;
mod anchor;
mod context;
mod play;
mod target;

pub(crate) use ancestry::Ancestry;
pub(crate) use anchor::{Anchor, AnchorId, Anchors, Follows};
pub(crate) use context::{ActionContext, Plane, Scope};
pub use play::EffectId;
pub(crate) use play::{PlayId, PlayState, Plays};
pub(crate) use target::{HostTargets, MovingPoint, TargetRef};
