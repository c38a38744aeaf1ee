//! The gameplay that lasts from step to step.

use glam::Vec3;

use crate::collision::{ColliderMotions, Surfaces};
use crate::defs::Cause;
use crate::program::{BodyRef, Name};
use crate::sim::bodies::{Bodies, ProposalQueue};
use crate::sim::budget::Budget;
use crate::sim::plays::{HostTargets, Plays, TargetRef};
use crate::sim::rules::Scheduler;

#[derive(Clone, Debug)]
pub(crate) struct Gameplay {
    pub plays: Plays,
    pub bodies: Bodies,
    pub scheduler: Scheduler,
    pub surfaces: Surfaces,
    pub targets: HostTargets,
    /// These three are filled before rapier's step and used after it, so a clone that is made in
    /// between needs them.
    pub motions: ColliderMotions,
    pub proposals: ProposalQueue,
    /// The `Rigid` bodies that were found to be gone from rapier, and have yet to be ended.
    pub missing: Vec<(BodyRef, Cause)>,
}

impl Gameplay {
    pub fn new(budget: Budget) -> Self {
        Self {
            plays: Plays::default(),
            bodies: Bodies::default(),
            scheduler: Scheduler::new(budget),
            surfaces: Surfaces::default(),
            targets: HostTargets::new(),
            motions: ColliderMotions::default(),
            proposals: ProposalQueue::default(),
            missing: Vec::new(),
        }
    }

    /// Every name that the host has given and that is still held, some more than once.
    pub fn host_names(&self) -> impl Iterator<Item = Name> {
        let targets = self
            .targets
            .iter()
            .flat_map(|(&name, target)| [Some(name), target.team]);
        let plays = self.plays.iter().flat_map(|(_, play)| {
            let target = match play.target {
                Some(TargetRef::Named(name)) => Some(name),
                _ => None,
            };
            [play.team, target]
        });
        targets.chain(plays).flatten().chain(self.surfaces.names())
    }

    pub fn shift(&mut self, by: Vec3) {
        self.plays.shift(by);
        self.bodies
            .stores
            .iter_mut()
            .for_each(|store| store.shift(by));
        self.scheduler.shift(by);
        self.targets
            .values_mut()
            .filter_map(|target| target.point.as_mut())
            .for_each(|point| point.position += by);
    }
}
