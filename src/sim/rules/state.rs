//! All that changes from step to step.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use super::agenda::ProposalQueue;
use super::area::Searches;
use super::budget::Budget;
use super::sounds::LoopingSound;
use super::triggers::PendingRules;
use crate::collision::{ColliderMotions, Surfaces};
use crate::math::Clock;
use crate::program::{Name, Program};
use crate::sim::bodies::BodyStore;
use crate::sim::emit::Timers;
use crate::sim::plays::{ActionContext, Ancestries, Anchors, HostTarget, PlayId, Plays};
use crate::sim::sprites::SpriteStore;
use crate::sim::steering::Candidates;
use crate::sim::{Event, EventKind, SoundRequest};
use crate::workers::Workers;

#[derive(Clone, Debug)]
pub(crate) struct SimState {
    pub clock: Clock,
    /// Bodies have been moved in this step.
    pub has_swept: bool,
    pub plays: Plays,
    pub anchors: Anchors,
    pub ancestries: Ancestries,
    /// By [`TimerPhase`](super::TimerPhase).
    pub timers: [Timers; 3],
    pub loops: Vec<LoopingSound>,
    pub loops_started: u64,
    /// Indexed as the program's systems are.
    pub sprites: Vec<SpriteStore>,
    pub bodies: Vec<BodyStore>,
    pub busy_sprites: Busy,
    pub busy_bodies: Busy,
    pub surfaces: Surfaces,
    pub motions: ColliderMotions,
    pub targets: BTreeMap<Name, HostTarget>,
    pub candidates: Candidates,
    pub agenda: ProposalQueue,
    /// For bodies, and for sprites.
    pub waiting: [PendingRules; 2],
    pub budget: Budget,
    pub searches: Searches,
    pub events: Vec<Event>,
    pub sounds: Vec<SoundRequest>,
    /// Rows or slots, for whoever needs a list for a moment.
    pub scratch: Vec<u32>,
}

impl SimState {
    pub fn new(hz: f64, max_actions: u32, max_emitters: u32) -> Self {
        Self {
            clock: Clock::new(hz),
            has_swept: false,
            plays: Plays::default(),
            anchors: Anchors::default(),
            ancestries: Ancestries::default(),
            timers: Default::default(),
            loops: Vec::new(),
            loops_started: 0,
            sprites: Vec::new(),
            bodies: Vec::new(),
            busy_sprites: Busy::default(),
            busy_bodies: Busy::default(),
            surfaces: Surfaces::default(),
            motions: ColliderMotions::default(),
            targets: BTreeMap::new(),
            candidates: Candidates::default(),
            agenda: ProposalQueue::default(),
            waiting: Default::default(),
            budget: Budget::new(max_actions, max_emitters),
            searches: Searches::default(),
            events: Vec::new(),
            sounds: Vec::new(),
            scratch: Vec::new(),
        }
    }

    #[inline]
    pub fn report(&mut self, kind: EventKind, time: f64, position: Vec3, velocity: Vec3, play: PlayId) {
        let (step, time) = (self.clock.step, time.clamp(self.clock.start, self.clock.end));
        self.events.push(Event {
            kind,
            step,
            time,
            position,
            velocity,
            effect: self.plays.id(play),
            owner: self.plays[play].owner,
        });
    }

    #[inline]
    pub fn report_at(&mut self, kind: EventKind, context: &ActionContext) {
        self.report(kind, context.time, context.site.position, context.site.velocity, context.play);
    }
}

/// The systems that have particles or trails, in order. A step never visits the others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Busy(pub Vec<u32>);

impl Busy {
    #[inline]
    pub fn add(&mut self, system: u32) {
        if let Err(place) = self.0.binary_search(&system) {
            self.0.insert(place, system);
        }
    }

    /// The first after `system`, or the first of all. Walking by this copes with systems added on the way.
    pub fn after(&self, system: Option<u32>) -> Option<u32> {
        self.0.get(self.0.partition_point(|&other| Some(other) <= system)).copied()
    }
}

/// A step under way.
pub(crate) struct Step<'a> {
    pub program: &'a Program,
    pub state: &'a mut SimState,
    pub world: &'a mut PhysicsWorld,
    pub workers: &'a Workers,
}

impl Step<'_> {
    pub fn each_body_system(&mut self, mut visit: impl FnMut(&mut Self, u32)) {
        let mut system = None;
        while let Some(next) = self.state.busy_bodies.after(system) {
            visit(self, next);
            system = Some(next);
        }
    }

    pub fn each_sprite_system(&mut self, mut visit: impl FnMut(&mut Self, u32)) {
        let mut system = None;
        while let Some(next) = self.state.busy_sprites.after(system) {
            visit(self, next);
            system = Some(next);
        }
    }
}

/// The [`WorldView`](crate::sim::bodies::WorldView) of a step. A macro, so that it borrows only those fields of the state.
macro_rules! scenery {
    ($step:expr) => {
        $crate::sim::bodies::WorldView {
            world: $step.world,
            program: $step.program,
            surfaces: &$step.state.surfaces,
            plays: &$step.state.plays,
            clock: &$step.state.clock,
        }
    };
}
pub(super) use scenery;
