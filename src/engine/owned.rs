//! A simulation with a rapier world of its own.

use std::ops::{Deref, DerefMut};

use glam::Vec3;
use rapier3d::prelude::{PhysicsWorld, Pose};

use super::{Settings, Simulation, Warning};
use crate::engine::{Error, check_range};
use crate::library::Library;
use crate::math::{Key, TOP_SPEED};
use crate::save::{self, Save, SaveError};

/// A [`Simulation`] with a rapier world of its own, which it steps. It has all of that type's
/// methods.
///
/// ```
/// use flak::rapier3d::prelude::ColliderBuilder;
/// use flak::{Engine, EventKind, Library, Settings, Site, glam::Vec3};
///
/// let library = Library::from_ron(r#"(bodies: {"ball": ()}, effects: {"drop": [Spawn("ball")]})"#)?;
/// let mut fx = Engine::new(library, Settings::default())?;
/// fx.physics_mut().insert_collider(ColliderBuilder::cuboid(10.0, 0.5, 10.0), None);
/// fx.play("drop", Site::at(Vec3::Y * 2.0))?;
///
/// let mut landings = 0;
/// for _ in 0..144 {
///     fx.update(1.0 / 144.0)?;
///     landings += fx.events().iter().filter(|event| matches!(event.kind, EventKind::Collide { .. })).count();
/// }
/// assert_eq!(landings, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    pub(super) simulation: Simulation,
    pub(super) world: PhysicsWorld,
    /// Time that has been given but not yet stepped, in steps.
    owed: f64,
    /// How many of the simulation's shifts of origin have been applied to the world, or warned of.
    pub(super) origin_shifts: u64,
}

/// All of an [`Engine`] at one moment, its rapier world and library included. It lives only in
/// memory; [`Engine::save`] gives bytes.
#[derive(Clone)]
pub struct Snapshot(Engine);

impl Engine {
    /// An engine with an empty world, whose gravity is 9.81 m/s² down.
    ///
    /// # Errors
    /// If a setting is outside its range.
    pub fn new(library: Library, settings: Settings) -> Result<Self, Error> {
        let simulation = Simulation::new(library, settings)?;
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = simulation.state.clock.dt;
        world.gravity = simulation.program.host.up * world.gravity.y;
        // rapier's own cap is 400 m/s.
        world.integration_parameters.normalized_max_linear_velocity = 2.0 * TOP_SPEED;
        Ok(Self {
            simulation,
            world,
            owed: 0.0,
            origin_shifts: 0,
        })
    }

    /// The rapier world, for ray casts and reading bodies.
    pub fn physics(&self) -> &PhysicsWorld {
        &self.world
    }

    /// The rapier world, to add, move and remove things. Leave the stepping of it to the engine.
    pub fn physics_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.world
    }

    /// Takes exactly one step, for a host with a fixed loop of its own. Otherwise use
    /// [`update`](Self::update).
    pub fn step(&mut self) {
        self.take_steps(1, 0.0, |_| ());
        self.simulation.set_interpolation(1.0);
    }

    /// Lets `seconds` pass: takes the fixed steps that are due, up to [`Settings::max_catch_up`],
    /// and has [`draw`](Simulation::draw) show the moment between the last two. Returns how many it
    /// took.
    ///
    /// # Errors
    /// If `seconds` is negative or not finite.
    pub fn update(&mut self, seconds: f32) -> Result<u32, Error> {
        self.update_with(seconds, |_| ())
    }

    /// As [`update`](Self::update), calling `before_step` before each step.
    pub(crate) fn update_with(
        &mut self,
        seconds: f32,
        before_step: impl FnMut(&mut Self),
    ) -> Result<u32, Error> {
        let steps;
        (steps, self.owed) = self.steps_due(seconds)?;
        let steps = self.take_steps(steps, self.owed, before_step);
        self.simulation.set_interpolation(self.owed as f32);
        Ok(steps)
    }

    /// The steps that an update of `seconds` would take, and the share of a step that it would
    /// leave over.
    pub(crate) fn steps_due(&self, seconds: f32) -> Result<(u32, f64), Error> {
        check_range("seconds", seconds, 0.0..=f64::from(f32::MAX))?;
        let owed = self.owed + f64::from(seconds) * self.settings.hz;
        // A frame of exactly one step must not fall short by the rounding of an `f32`.
        let due = (owed + 1e-4).floor();
        Ok((
            (due as u32).min(self.settings.max_catch_up),
            (owed - due).min(1.0),
        ))
    }

    #[cfg(feature = "hecs")]
    pub(crate) fn parts_mut(&mut self) -> (&mut Simulation, &mut PhysicsWorld) {
        (&mut self.simulation, &mut self.world)
    }

    /// Returns how many it took, which is fewer if their events would outgrow the memory budget. The
    /// frame ends the share `left_over` of a step after them.
    fn take_steps(
        &mut self,
        steps: u32,
        left_over: f64,
        mut before_step: impl FnMut(&mut Self),
    ) -> u32 {
        if self.origin_shifts != self.simulation.origin_shifts {
            self.origin_shifts = self.simulation.origin_shifts;
            self.simulation.warn(Warning::WorldNotShifted);
        }
        if self.simulation.is_in_step {
            self.simulation.after_physics(&mut self.world);
        }
        self.simulation.begin_output();
        // A frame of exactly one step leaves only the rounding of an `f32` over.
        let left_over = if left_over < 1e-3 {
            0.0
        } else {
            left_over.min(0.999) as f32
        };
        let mut taken = 0;
        while taken < steps && !self.simulation.output_is_full() {
            before_step(self);
            self.simulation
                .begin_step(&mut self.world, (steps - taken) as f32 + left_over);
            self.world
                .step_with_events(&self.simulation.hooks(&()), &());
            self.simulation.finish_step(&mut self.world);
            taken += 1;
        }
        self.simulation.publish_output();
        taken
    }

    /// Copies everything, for a checkpoint or a replay. For netcode,
    /// [`gameplay_snapshot`](Self::gameplay_snapshot) is much cheaper.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.clone())
    }

    /// Goes back to a snapshot. Given the same calls, it then makes the same events and hashes as
    /// it did before. Ids and rapier handles from before the snapshot hold; forget those from after
    /// it.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let old = std::mem::replace(self, snapshot.0.clone()).simulation;
        // These change no result, and keeping them keeps their memory.
        let lag = self.simulation.canvas.lag;
        self.simulation.canvas = old.canvas;
        self.simulation.canvas.lag = lag;
        self.simulation.state.scratch = old.state.scratch;
        self.simulation.state.scratch.carried.forget();
    }

    /// As [`Simulation::save`]. What you have put in the rapier world is not saved.
    ///
    /// # Errors
    /// If a step or a replay is under way.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        self.to_save().map(|save| save::encode(&save))
    }

    /// As [`Simulation::load`]. Put your level in the [world](Self::physics_mut) and describe it
    /// first.
    ///
    /// # Errors
    /// If the save is refused, which changes nothing.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), SaveError> {
        self.load_save(save::decode(bytes)?)
    }

    pub(crate) fn to_save(&self) -> Result<Save, SaveError> {
        let Self {
            simulation,
            world,
            owed,
            origin_shifts: _,
        } = self;
        Ok(Save {
            owed: (*owed).into(),
            ..simulation.to_save(world)?
        })
    }

    pub(crate) fn load_save(&mut self, save: Save) -> Result<(), SaveError> {
        let owed = f64::from(save.owed).clamp(-1e-3, 1.0);
        self.simulation.load_save(&mut self.world, save)?;
        self.owed = owed;
        Ok(())
    }

    /// Makes `new_origin` the origin, for large worlds: it is taken off the position of every
    /// particle, site and target, and of every rigid body and collider in the world. Soft bodies
    /// are left to you.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn shift_origin(&mut self, new_origin: Vec3) -> Result<(), Error> {
        self.simulation.shift_origin(new_origin)?;
        self.origin_shifts += 1;
        let shifted = |pose: &Pose| Pose::from_parts(pose.translation - new_origin, pose.rotation);
        for (_, body) in self.world.bodies.iter_mut() {
            let next = shifted(body.next_position());
            body.set_position(shifted(body.position()), false);
            body.set_next_kinematic_position(next);
        }
        for (_, collider) in self.world.colliders.iter_mut() {
            collider.set_position(shifted(collider.position()));
        }
        Ok(())
    }

    /// As [`Simulation::state_hash`], with the world's rigid bodies too.
    pub fn state_hash(&self) -> u64 {
        self.with_world(self.simulation.state_hash())
    }

    /// As [`Simulation::gameplay_hash`], with the world's rigid bodies too.
    pub fn gameplay_hash(&self) -> u64 {
        self.with_world(self.simulation.gameplay_hash())
    }

    fn with_world(&self, hash: u64) -> u64 {
        let key = self.world.bodies.iter().fold(Key(hash), |key, (_, body)| {
            key.with_vectors([body.translation(), body.linvel(), body.angvel()])
                .with_floats(body.rotation().to_array())
        });
        key.0
    }
}

pub(super) fn copy_of(own: &PhysicsWorld) -> PhysicsWorld {
    // rapier's pipelines hold only scratch memory, so new ones replay the same.
    PhysicsWorld {
        gravity: own.gravity,
        integration_parameters: own.integration_parameters,
        islands: own.islands.clone(),
        broad_phase: own.broad_phase.clone(),
        narrow_phase: own.narrow_phase.clone(),
        bodies: own.bodies.clone(),
        colliders: own.colliders.clone(),
        impulse_joints: own.impulse_joints.clone(),
        multibody_joints: own.multibody_joints.clone(),
        soft_bodies: own.soft_bodies.clone(),
        ..PhysicsWorld::new()
    }
}

/// A clone has a copy of the rapier world, and carries on exactly as the original would.
impl Clone for Engine {
    fn clone(&self) -> Self {
        Self {
            simulation: self.simulation.clone(),
            world: copy_of(&self.world),
            owed: self.owed,
            origin_shifts: self.origin_shifts,
        }
    }
}

impl Deref for Engine {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl DerefMut for Engine {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine")
            .field("steps", &self.steps())
            .finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot")
            .field("steps", &self.0.steps())
            .finish_non_exhaustive()
    }
}
