//! Plays, and what each hands down: from a played effect, through its actions, to its particles and
//! theirs.

mod ancestry;
mod anchor;
mod branch;
mod context;
mod lists;
mod mount;
mod placement;
mod play;
mod saving;
mod target;
mod transfer;

pub(crate) use ancestry::Ancestry;
pub(crate) use anchor::{Anchor, AnchorId, Anchors, Follows};
pub(crate) use branch::Allegiance;
pub(crate) use context::{ActionContext, ParticleFacts, Plane, Scope, Source, Struck, tinted};
pub(crate) use mount::Mount;
pub(crate) use placement::Placement;
pub use play::EffectId;
pub(crate) use play::{PlayId, PlayState, Plays};
pub(crate) use target::{HostTargets, MovingPoint, TargetRef};
pub(crate) use transfer::{Destination, Holds, Renumbering};
