//! All that changes from step to step.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use super::budget::{Budget, Limits};
use super::decoration::{
    Cues, Decoration, DecorationRules, DecorationSink, GameplayView, SpriteScratch,
};
use super::events::Event;
use super::gameplay::{Gameplay, GameplayRules, Hits};
use super::particles::ParticleCounts;

use super::rollback::Replay;
use super::rules::RuleEnv;
use super::scratch::Scratch;
use crate::collision::{ColliderMotions, Impulse};
use crate::math::Clock;
use crate::program::{Program, SystemId};

#[derive(Clone, Debug)]
pub(crate) struct SimState {
    pub clock: Clock,
    pub gameplay: Gameplay,
    pub decoration: Decoration,
    pub scratch: Scratch,
    /// While there is one, `decoration` only stands in for the one that it has, and the state
    /// cannot be saved.
    pub replay: Option<Box<Replay>>,
    /// What the host will be told.
    pub events: Vec<Event>,
    pub impulses: Vec<Impulse>,
}

impl SimState {
    /// Gameplay and decoration each get these `limits`.
    pub fn new(hz: f64, limits: Limits) -> Self {
        let budget = Budget::new(limits);
        Self {
            clock: Clock::new(hz),
            gameplay: Gameplay::new(budget.clone()),
            decoration: Decoration::new(budget, Cues::new(limits.rollback)),
            scratch: Scratch::default(),
            replay: None,
            events: Vec::new(),
            impulses: Vec::new(),
        }
    }

    pub(super) fn gameplay_rules<'a>(
        &'a mut self,
        program: &'a Program,
        world: &'a mut PhysicsWorld,
    ) -> GameplayRules<'a> {
        self.gameplay_rules_and_hits(program, world).0
    }

    /// The rules, and beside them what only the phase that takes hits needs.
    pub(super) fn gameplay_rules_and_hits<'a>(
        &'a mut self,
        program: &'a Program,
        world: &'a mut PhysicsWorld,
    ) -> (GameplayRules<'a>, Hits<'a>) {
        let Gameplay {
            plays,
            bodies,
            scheduler,
            surfaces,
            targets,
            motions,
            proposals,
            ..
        } = &mut self.gameplay;
        let Scratch {
            rules: scratch,
            sweeps,
            fuses,
            ..
        } = &mut self.scratch;
        let env = RuleEnv {
            program,
            clock: &self.clock,
            plays,
            events: &mut self.events,
        };
        let decoration = DecorationSink::new(&mut self.decoration);
        let rules = GameplayRules {
            env,
            world,
            bodies,
            surfaces,
            targets,
            scheduler,
            decoration,
            scratch,
            impulses: &mut self.impulses,
        };
        (
            rules,
            Hits {
                queue: proposals,
                motions,
                sweeps,
                fuses,
            },
        )
    }

    /// The rules, and beside them what only the phase that moves sprites needs.
    pub(super) fn decoration_rules<'a>(
        &'a mut self,
        program: &'a Program,
        world: &'a PhysicsWorld,
    ) -> (
        DecorationRules<'a>,
        &'a mut ColliderMotions,
        &'a mut SpriteScratch,
    ) {
        let Gameplay {
            plays,
            bodies,
            surfaces,
            targets,
            motions,
            ..
        } = &mut self.gameplay;
        let rules = DecorationRules {
            env: RuleEnv {
                program,
                clock: &self.clock,
                plays,
                events: &mut self.events,
            },
            gameplay: GameplayView {
                world,
                surfaces,
                bodies,
                targets,
            },
            state: &mut self.decoration,
        };
        (rules, motions, &mut self.scratch.sprites)
    }

    pub fn counts(&self, system: SystemId) -> &ParticleCounts {
        match system {
            SystemId::Sprite(system) => &self.decoration.sprites[system].counts,
            SystemId::Body(system) => &self.gameplay.bodies.stores[system].counts,
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.gameplay.shift(by);
        self.decoration.shift(by);
        self.replay.iter_mut().for_each(|replay| replay.shift(by));
    }
}
