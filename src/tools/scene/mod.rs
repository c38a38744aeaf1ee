//! An effect file's `scene`, running on an [`Engine`]: what the `flak` command and the examples
//! show.
//!
//! A game brings its own world and needs none of this.

mod cues;
mod props;
mod saving;
mod solo;
#[allow(clippy::disallowed_methods, reason = "it only frames a picture")]
mod survey;

use glam::Vec3;

pub use props::StagedProp;
pub(crate) use solo::Solo;
#[cfg(feature = "viewer")]
pub(crate) use solo::staging;
#[cfg(all(feature = "cli", feature = "viewer"))]
pub(crate) use survey::Sightings;
pub(crate) use survey::Survey;

use crate::defs::{Play, Scene, Viewpoint};
use crate::engine::{Engine, Error, Events, Settings, Snapshot, check_vector};
use crate::library::Library;
use crate::math::Site;
use crate::sim::decoration::SoundRequest;
use crate::sim::plays::EffectId;
use cues::Cues;
use props::Props;

/// Scene times within this many seconds of a step's edge count as on it.
const TIME_TOLERANCE: f64 = 1e-9;

/// A running play, and its site at the end of the coming step.
pub(crate) type Emitter = (EffectId, Site);

/// An [`Engine`] with a file's props in its world, which plays the file's effects at their times.
///
/// A file with no `scene` plays its first effect at the origin.
#[derive(Debug)]
pub struct Stage {
    engine: Engine,
    scene: SceneState,
}

/// All that a stage keeps beside its engine.
#[derive(Clone, Debug, Default)]
struct SceneState {
    props: Props,
    cues: Cues,
    camera: Viewpoint,
    /// Where it is seen from, if not from its camera.
    viewer: Option<Vec3>,
    /// Some sprite has a `cull`.
    culls: bool,
    /// The defaults of variables that have been changed.
    vars: std::collections::BTreeMap<String, f64>,
    /// The effect that is played in place of the scene's plays.
    solo: Option<Solo>,
}

/// A [`Stage`] at one moment, with the library that it had then.
#[derive(Clone, Debug)]
pub struct StageSnapshot {
    engine: Snapshot,
    scene: SceneState,
}

impl Stage {
    /// Sets up the library's scene. Fails only if the settings are refused.
    pub fn new(library: Library, settings: Settings) -> Result<Self, Error> {
        Self::playing(library, settings, None)
    }

    /// Sets up the library's scene with just one effect in place of its plays. The effect starts at
    /// once, placed as the scene first plays it or an effect that runs it, or else upward from the
    /// origin.
    ///
    /// # Errors
    /// If there is no such effect, or the settings are refused.
    pub fn with_effect(library: Library, settings: Settings, effect: &str) -> Result<Self, Error> {
        let stage = Self::playing(library, settings, Some(Solo::new(effect)))?;
        if stage.engine.library().defs().effects.contains_key(effect) {
            Ok(stage)
        } else {
            Err(stage.engine.unknown_effect(effect))
        }
    }

    /// With a `solo` that names no effect, it plays nothing until a reload brings one.
    pub(crate) fn playing(
        library: Library,
        settings: Settings,
        solo: Option<Solo>,
    ) -> Result<Self, Error> {
        let mut stage = Self {
            engine: Engine::new(library, settings)?,
            scene: SceneState {
                solo,
                ..SceneState::default()
            },
        };
        stage.arrange();
        Ok(stage)
    }

    /// The same stage as it was before its first step.
    pub(crate) fn restarted(&self) -> Result<Self, Error> {
        let library = self.engine.library().clone();
        let mut stage = Self::playing(library, *self.engine.settings(), self.scene.solo.clone())?;
        stage.scene.viewer = self.scene.viewer;
        stage.keep_default_vars(self.scene.vars.clone());
        Ok(stage)
    }

    /// Changes the defaults of variables, whenever the library has them.
    pub(crate) fn keep_default_vars(&mut self, vars: impl IntoIterator<Item = (String, f64)>) {
        self.scene.vars.extend(vars);
        for (name, &value) in &self.scene.vars {
            if let Ok(variable) = self.engine.variable(name) {
                self.engine.set_default_var(variable, value).ok();
            }
        }
    }

    /// Changes the default of a variable, for every play that does not set it.
    ///
    /// # Errors
    /// If there is no such variable, or the value is out of its range.
    pub fn set_default_var(&mut self, name: &str, value: f64) -> Result<(), Error> {
        let variable = self.engine.variable(name)?;
        self.engine.set_default_var(variable, value)?;
        self.scene.vars.insert(name.to_owned(), value);
        Ok(())
    }

    /// Points the [camera](Self::camera) at what the stage shows in a trial run of its first
    /// seconds, from the same side as before. A reload puts it back where the file has it.
    pub fn frame(&mut self) {
        self.scene.camera = self.framing();
    }

    pub(crate) fn framing(&self) -> Viewpoint {
        // This cannot fail, because the same settings have made a stage before.
        let Ok(mut survey) = self.restarted().map(Survey::new) else {
            return self.camera();
        };
        while !survey.is_done() {
            survey.step();
        }
        survey.frame(self.camera(), survey::WIDE, &[])
    }

    #[cfg(feature = "viewer")]
    pub(crate) fn solo(&self) -> Option<&Solo> {
        self.scene.solo.as_ref()
    }

    /// [Reloads](Self::reload) to the library and the plays of `other`.
    #[cfg(feature = "viewer")]
    pub(crate) fn reload_as(&mut self, other: &Self) {
        self.scene.solo.clone_from(&other.scene.solo);
        self.reload(other.engine.library().clone());
    }

    /// Says where the stage is seen from, for `cull`, in place of the scene's camera. A position that is
    /// not finite changes nothing.
    pub fn set_viewer(&mut self, position: Vec3) {
        if position.is_finite() {
            self.scene.viewer = Some(position);
        }
    }

    /// Takes one fixed step. Step the stage, not its engine, or the scene's plays will be missed.
    pub fn step(&mut self) {
        self.step_with(|_, _| ());
    }

    /// As [`step`](Self::step), calling `before_step` once the scene has had its turn. It is given
    /// the first play, if that is running, with the site that the scene has for it.
    pub(crate) fn step_with(&mut self, before_step: impl FnOnce(&mut Engine, Option<Emitter>)) {
        let emitter = self.scene.before_step(&mut self.engine);
        before_step(&mut self.engine, emitter);
        self.engine.step();
        self.scene.props.catch_up(&self.engine);
    }

    /// Takes as many steps as fit in `seconds` and what earlier calls left over, up to the
    /// settings' `max_catch_up`, and returns how many. Particles and props are then drawn between
    /// the last two steps.
    pub fn update(&mut self, seconds: f32) -> Result<u32, Error> {
        self.update_with(seconds, |_, _| ())
    }

    /// As [`update`](Self::update), with a call as in [`step_with`](Self::step_with).
    pub(crate) fn update_with(
        &mut self,
        seconds: f32,
        mut before_step: impl FnMut(&mut Engine, Option<Emitter>),
    ) -> Result<u32, Error> {
        let steps = self.engine.update_with(seconds, |engine| {
            let emitter = self.scene.before_step(engine);
            before_step(engine, emitter);
        })?;
        self.scene.props.catch_up(&self.engine);
        Ok(steps)
    }

    /// Changes to another version of the file. Running effects carry on, and only the props and
    /// plays that were edited are made again: an edited prop goes back to its `at`, and a new play
    /// whose time has passed starts now.
    pub fn reload(&mut self, library: Library) {
        self.engine.reload(library);
        self.keep_default_vars([]);
        self.arrange();
    }

    /// Puts every prop of this name at `position` (metres), moving at `velocity` (m/s). A fixed
    /// prop that is given a velocity becomes kinematic. A name that no prop has does nothing.
    pub fn move_prop(&mut self, name: &str, position: Vec3, velocity: Vec3) -> Result<(), Error> {
        check_vector("position", position)?;
        check_vector("velocity", velocity)?;
        self.scene
            .props
            .relocate(&mut self.engine, name, position, velocity);
        Ok(())
    }

    /// The props that are on the stage, in the order of the file.
    pub fn props(&self) -> impl Iterator<Item = StagedProp<'_>> {
        self.scene.props.iter(self.engine.interpolation())
    }

    /// The name of the prop with this tag, as found in an event's `owner` or `other`. It is still
    /// known once the prop's `until` has passed.
    pub fn prop_name(&self, tag: u64) -> Option<&str> {
        self.scene.props.name(tag)
    }

    /// The scene's camera, which is also its listener.
    pub fn camera(&self) -> Viewpoint {
        self.scene.camera
    }

    /// The events of the last step or update.
    pub fn events(&self) -> Events {
        self.engine.events()
    }

    /// The sounds that began in the last step or update, and the loops that are still going.
    pub fn sounds(&self) -> &[SoundRequest] {
        self.engine.sounds()
    }

    /// The engine, to read particles and statistics.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The engine, to draw or to play more effects.
    pub fn engine_mut(&mut self) -> &mut Engine {
        &mut self.engine
    }

    /// Copies the whole state, for [`restore`](Self::restore).
    pub fn snapshot(&self) -> StageSnapshot {
        StageSnapshot {
            engine: self.engine.snapshot(),
            scene: self.scene.clone(),
        }
    }

    /// Goes back to a snapshot, from which it continues as it did the first time.
    pub fn restore(&mut self, snapshot: &StageSnapshot) {
        self.engine.restore(&snapshot.engine);
        self.scene.clone_from(&snapshot.scene);
    }

    /// Whether every play has begun, and all that they set off has finished. A stage with no plays
    /// is never over.
    #[cfg(feature = "viewer")]
    pub(crate) fn is_over(&self) -> bool {
        let cues = &self.scene.cues;
        !cues.is_empty() && cues.have_begun() && self.engine.stats().effects_alive == 0
    }

    /// The scene of the engine's library, with the plays that this stage is to make.
    fn scene_of_library(&self) -> Scene {
        let library = self.engine.library();
        let preview = || Scene {
            play: library.first_effect().map(Play::new).into_iter().collect(),
            ..Scene::default()
        };
        let mut scene = library.defs().scene.clone().unwrap_or_else(preview);
        if let Some(solo) = &self.scene.solo {
            scene.play = solo.plays(library);
        }
        scene
    }

    /// Makes the world match the scene of the engine's library.
    fn arrange(&mut self) {
        let library = self.engine.library().clone();
        let scene = self.scene_of_library();
        let world = self.engine.physics_mut();
        if world.gravity != scene.gravity {
            world.gravity = scene.gravity;
            world.wake_up_all(true);
        }
        self.scene.camera = scene.camera;
        self.scene.culls = library
            .defs()
            .sprites
            .values()
            .any(|sprite| sprite.cull.is_some());
        self.scene
            .props
            .arrange(&mut self.engine, &library, scene.props);
        self.scene
            .cues
            .arrange(&mut self.engine, &self.scene.props, scene.play);
    }
}

impl SceneState {
    fn before_step(&mut self, engine: &mut Engine) -> Option<Emitter> {
        // A file with no `cull` names no viewer, so that all of its sounds are reported.
        let viewer = self.culls.then(|| self.viewer.unwrap_or(self.camera.at));
        engine.set_viewers(viewer.as_slice()).ok();
        self.props.before_step(engine);
        self.cues.before_step(engine, &self.props)
    }
}

/// Takes the first of `old` that `matches`, looking from `hint` on and then round. An edit leaves
/// most of a list in order, so the search is usually short.
fn take_match<T>(old: &mut [Option<T>], hint: usize, matches: impl Fn(&T) -> bool) -> Option<T> {
    let (before, after) = old.split_at_mut(hint.min(old.len()));
    after
        .iter_mut()
        .chain(before)
        .find_map(|item| item.take_if(|item| matches(item)))
}
