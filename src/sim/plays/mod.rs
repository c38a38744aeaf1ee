//! What is handed down a chain: from a played effect, through its actions, to its particles and theirs.

mod ancestry;
mod anchor;
mod common;
mod context;
mod play;
mod target;
mod trail;

pub(crate) use ancestry::{Ancestries, Ancestry};
pub(crate) use anchor::{Anchor, AnchorId, Anchors, Follows};
pub(crate) use common::{CommonColumns, ParticleCounts};
pub(crate) use context::{ActionContext, Newborn, Plane, Scope};
pub(crate) use play::{PlayId, PlayState, Plays};
pub(crate) use target::{HostTarget, MovingPoint, TargetRef};
pub(crate) use trail::Trails;
