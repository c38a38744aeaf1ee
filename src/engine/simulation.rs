//! The core, which borrows the host's rapier world.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsHooks};

use super::{Error, Settings, Warning, check_vector};
use crate::collision::{Hooks, Surface};
use crate::draw::Canvas;
use crate::library::Library;
use crate::math::Key;
use crate::program::{BodyRef, Name, Names, Program};
use crate::sim::plays::MovingPoint;
use crate::sim::{Commands, Event, SimState};
use crate::workers::Workers;

/// Particles, rules and effects, in a rapier world that the host owns and steps.
///
/// If you have no rapier world of your own, use [`Engine`](crate::Engine), which has one and all
/// these methods. Otherwise make these three calls in each fixed step:
///
/// ```
/// # use flak::{Library, Settings, Simulation, rapier3d::prelude::PhysicsWorld};
/// # let (my_hooks, my_events) = ((), ());
/// let mut world = PhysicsWorld::new();
/// let mut sim = Simulation::new(Library::default(), Settings::default())?;
///
/// sim.before_physics(&mut world);
/// world.step_with_events(&sim.hooks(&my_hooks), &my_events);
/// sim.after_physics(&mut world);
/// # Ok::<(), flak::Error>(())
/// ```
///
/// It calls nothing back, prints nothing and holds no global state. A clone, with a copy of the
/// world, carries on exactly as the original would.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub(super) library: Library,
    pub(super) settings: Settings,
    pub(super) program: Arc<Program>,
    pub(super) names: Names,
    pub(super) state: SimState,
    pub(super) workers: Workers,
    pub(super) commands: Commands,
    /// How many times each effect has been played, which keys its randomness.
    pub(super) plays_of: BTreeMap<Name, u64>,
    /// It is between `before_physics` and `after_physics`.
    pub(super) is_in_step: bool,
    /// How many times the origin has been shifted.
    pub(super) origin_shifts: u64,
    /// A library that came in the middle of a step or a replay.
    pub(super) reload_after_step: Option<Library>,
    pub(super) hooks_were_taken: SharedFlag,
    /// The events of the last step or update.
    pub(super) published: Arc<Vec<Event>>,
    pub(super) warnings: Vec<Warning>,
    pub(super) canvas: Canvas,
}

/// A `bool` that can be set through `&self`.
#[derive(Debug, Default)]
pub(super) struct SharedFlag(pub AtomicBool);

impl Clone for SharedFlag {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}

impl Simulation {
    /// An empty simulation of a library's effects.
    ///
    /// # Errors
    /// If a setting is outside its range.
    pub fn new(library: Library, settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        let mut simulation = Self {
            library: Library::default(),
            settings,
            program: Arc::default(),
            names: Names::default(),
            state: SimState::new(settings.hz, settings.limits_of_a_layer()),
            workers: Workers::new(settings.threads),
            commands: Commands::default(),
            plays_of: BTreeMap::new(),
            is_in_step: false,
            origin_shifts: 0,
            reload_after_step: None,
            hooks_were_taken: SharedFlag::default(),
            published: Arc::default(),
            warnings: Vec::new(),
            canvas: Canvas::default(),
        };
        simulation.set_decoration(settings.decoration)?;
        simulation.reload(library);
        Ok(simulation)
    }

    /// The hooks to step rapier with, wrapped round your own (`&()` if you have none). They apply
    /// owners and layers to `Rigid` particles, and ask yours about every pair that they would have
    /// been asked about anyway.
    pub fn hooks<'a>(&'a self, host: &'a dyn PhysicsHooks) -> impl PhysicsHooks + 'a {
        self.hooks_were_taken.0.store(true, Ordering::Relaxed);
        Hooks {
            host,
            program: &self.program,
            surfaces: &self.state.gameplay.surfaces,
            touching: |body: BodyRef| {
                &self.state.gameplay.bodies.stores[body.system]
                    .touching
                    .get(body.slot as usize)[..]
            },
            dt: self.state.clock.dt,
        }
    }

    /// Says what one of your colliders is, in place of anything said before. A removed collider
    /// needs no tidying.
    pub fn describe(&mut self, collider: ColliderHandle, surface: Surface) {
        self.state
            .gameplay
            .surfaces
            .describe(collider, &surface, &mut self.names);
    }

    /// Sets a named target for guided bodies, as it is at the start of the next step, in metres and
    /// m/s. It moves on at that velocity until it is set again.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn set_target(&mut self, name: &str, position: Vec3, velocity: Vec3) -> Result<(), Error> {
        check_vector("position", position)?;
        check_vector("velocity", velocity)?;
        let point = MovingPoint {
            position,
            velocity,
            time: self.time(),
        };
        self.state
            .gameplay
            .targets
            .entry(self.names.intern_temporary(name))
            .or_default()
            .point = Some(point);
        Ok(())
    }

    /// Sets the team of a named target. Bodies never choose an ally. Default: none.
    pub fn set_target_team(&mut self, name: &str, team: Option<&str>) {
        let team = team.map(|team| self.names.intern_temporary(team));
        self.state
            .gameplay
            .targets
            .entry(self.names.intern_temporary(name))
            .or_default()
            .team = team;
    }

    /// Removes a named target. Bodies that had it follow their `on_lost`.
    pub fn remove_target(&mut self, name: &str) {
        if let Some(name) = self.names.find(name) {
            self.state.gameplay.targets.remove(&name);
        }
    }

    /// Makes `new_origin` the origin: it is taken off every position that flak holds. Move
    /// everything in your rapier world by as much, `Rigid` particles included;
    /// [`Engine::shift_origin`](crate::Engine::shift_origin) does. Calling this one on an `Engine`
    /// leaves its world behind, and raises [`Warning::WorldNotShifted`].
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn shift_origin(&mut self, new_origin: Vec3) -> Result<(), Error> {
        check_vector("new_origin", new_origin)?;
        self.state.shift(-new_origin);
        self.origin_shifts += 1;
        Ok(())
    }

    /// The text of a name in an event, a sound request or an id.
    pub fn name(&self, name: Name) -> &str {
        self.names.text(name)
    }

    /// The [`Name`] for a text, to compare with events without comparing strings. `None` if nothing
    /// is called that. A team, layer or target that no file mentions is forgotten once it is out of
    /// use.
    pub fn find_name(&self, text: &str) -> Option<Name> {
        self.names.find(text)
    }

    /// The library that it is running.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The settings that it was made with, and the present `decoration`.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> u64 {
        self.state.clock.step
    }

    /// Seconds from its beginning to the end of the last step.
    pub fn time(&self) -> f64 {
        self.state.clock.end
    }

    /// A hash of every particle, trail, effect, target and timer, to check that two runs agree. It
    /// takes time in proportion to their number, and may differ between versions of flak.
    pub fn state_hash(&self) -> u64 {
        self.state
            .mix_rest_into(Key(self.gameplay_hash()), &self.names)
            .0
    }

    /// A hash of the bodies, the targets and the timers that lead to gameplay, for peers to compare.
    /// Sprites, trails, sounds and tints never change it, whether they are thinned, left out of a
    /// replay or absent from the files. It may differ between versions of flak.
    pub fn gameplay_hash(&self) -> u64 {
        self.state
            .mix_gameplay_into(Key(self.settings.seed), &self.program, &self.names)
            .0
    }
}
