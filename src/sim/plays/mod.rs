//! What is handed down a chain: from a played effect, through its actions, to its particles and theirs.

mod ancestry;
mod anchor;
mod context;
mod heritage;
mod play;
mod target;
mod trail;

pub(crate) use ancestry::{Ancestries, Ancestry};
pub(crate) use anchor::{Anchor, AnchorId, Anchors, Follows};
pub(crate) use context::{Context, Newborn, Plane, Scope};
pub(crate) use heritage::{Census, Heritage};
pub(crate) use play::{Play, PlayId, Plays};
pub(crate) use target::{Drift, HostTarget, Mark};
pub(crate) use trail::Trails;
