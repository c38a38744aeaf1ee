//! Rollback that costs only gameplay.

use std::collections::BTreeMap;
use std::sync::Arc;

use rapier3d::prelude::PhysicsWorld;

use super::owned::copy_of;
use super::{Engine, Error, Simulation};
use crate::program::{Name, Names, Program};
use crate::sim::Past;

/// The gameplay of one moment, without sprites, trails or sounds. It lives only in memory, and
/// cloning it is cheap.
#[derive(Clone)]
pub struct GameplaySnapshot {
    simulation: Arc<SimulationPast>,
    /// An engine's world, and how many shifts of origin that has had.
    world: Option<(Arc<PhysicsWorld>, u64)>,
}

struct SimulationPast {
    state: Past,
    program: Arc<Program>,
    names: Names,
    plays_of: BTreeMap<Name, u64>,
    origin_shifts: u64,
    is_in_step: bool,
}

impl GameplaySnapshot {
    /// How many steps had been taken when it was made.
    pub fn steps(&self) -> u64 {
        self.simulation.state.clock.step
    }
}

impl std::fmt::Debug for GameplaySnapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GameplaySnapshot")
            .field("steps", &self.steps())
            .finish_non_exhaustive()
    }
}

impl Simulation {
    /// Copies the gameplay, for [`roll_back`](Self::roll_back). Copy your rapier world with it.
    pub fn gameplay_snapshot(&self) -> GameplaySnapshot {
        GameplaySnapshot {
            simulation: Arc::new(SimulationPast {
                state: self.state.past(&self.commands),
                program: self.program.clone(),
                names: self.names.clone(),
                plays_of: self.plays_of.clone(),
                origin_shifts: self.origin_shifts,
                is_in_step: self.is_in_step,
            }),
            world: None,
        }
    }

    /// Takes gameplay back to a snapshot, and leaves sprites, trails and sounds in the present. Put
    /// your rapier world back too.
    ///
    /// The steps up to the present are then a [replay](Self::is_replaying), which runs only gameplay.
    /// After the last of them, decoration goes on from where it was. What was shown or heard is not
    /// made again, what is new appears at the age that it should have, and what no longer happened
    /// dies away. Ids from before the snapshot hold; forget those from after it.
    ///
    /// # Errors
    /// If the snapshot is not of the last [`max_rollback`](crate::Settings::max_rollback) steps of this
    /// simulation and its present library, or a step or a replay is under way.
    pub fn roll_back(&mut self, snapshot: &GameplaySnapshot) -> Result<(), Error> {
        let past = &*snapshot.simulation;
        if let Some(reason) = self.obstacle_to(past) {
            return Err(Error::CannotRollBack { reason });
        }
        self.state
            .roll_back(&past.state, &mut self.commands, &self.program);
        self.names.clone_from(&past.names);
        self.plays_of.clone_from(&past.plays_of);
        self.origin_shifts = past.origin_shifts;
        Ok(())
    }

    fn obstacle_to(&self, past: &SimulationPast) -> Option<&'static str> {
        let steps_back = self.steps().checked_sub(past.state.clock.step);
        if !Arc::ptr_eq(&self.program, &past.program) {
            Some("the snapshot is of another simulation, or from before a reload")
        } else if self.is_in_step || past.is_in_step {
            Some("snapshots are made and used between steps, not after `before_physics`")
        } else if self.is_replaying() {
            Some("a replay is under way; step on to the present first")
        } else if steps_back.is_none() {
            Some("the snapshot is later than the present")
        } else if steps_back > Some(self.settings.max_rollback.into())
            || self.settings.max_rollback == 0
        {
            Some("the snapshot is older than `Settings::max_rollback` allows; raise that")
        } else {
            None
        }
    }

    /// Whether it has been [rolled back](Self::roll_back), and has yet to reach the present again.
    /// Until it has, it shows no sprites, starts no sounds, and puts off a reload.
    pub fn is_replaying(&self) -> bool {
        self.state.replay.is_some()
    }
}

impl Engine {
    /// As [`Simulation::gameplay_snapshot`], with the rapier world. To go back further than a few
    /// steps, or to take sprites back too, use [`snapshot`](Self::snapshot).
    pub fn gameplay_snapshot(&self) -> GameplaySnapshot {
        GameplaySnapshot {
            world: Some((Arc::new(copy_of(&self.world)), self.origin_shifts)),
            ..self.simulation.gameplay_snapshot()
        }
    }

    /// As [`Simulation::roll_back`], with the rapier world.
    ///
    /// # Errors
    /// As that, or if the snapshot has no world.
    pub fn roll_back(&mut self, snapshot: &GameplaySnapshot) -> Result<(), Error> {
        let (world, origin_shifts) = snapshot.world.as_ref().ok_or(Error::CannotRollBack {
            reason: "the snapshot has no rapier world; make it with `Engine::gameplay_snapshot`",
        })?;
        self.simulation.roll_back(snapshot)?;
        self.world = copy_of(world);
        self.origin_shifts = *origin_shifts;
        Ok(())
    }
}
