//! Saves a stage: its engine, and its scene's props and plays.

use glam::Vec3;
use rapier3d::prelude::{Pose, RigidBodyType};

use super::cues::{Cue, CueState, Cues};
use super::props::{PropBody, PropState, Props, has_expired, model_of};
use super::{SceneState, Stage, take_match};
use crate::defs::{Play, Prop};
use crate::engine::Engine;
use crate::save::{self, SaveError, require};
use crate::sim::plays::EffectId;

/// A save may have this many more props or plays than the scene does. Each is searched for.
const MOST_REMOVED: usize = 4096;

impl Stage {
    /// As [`Engine::save`], with the scene's props and plays.
    ///
    /// # Errors
    /// If a step or a replay is under way.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        let SceneState {
            props,
            cues,
            viewer,
            vars,
            // These follow from the file, or are chosen by whoever loads it.
            camera: _,
            culls: _,
            solo: _,
        } = &self.scene;
        let Props {
            list,
            next_tag,
            by_tag: _,
            by_name: _,
        } = props;
        let mut save = self.engine.to_save()?;
        save.stage = Some(save::Stage {
            props: list.iter().map(|prop| prop.save(&self.engine)).collect(),
            next_tag: (*next_tag).into(),
            cues: cues.0.iter().map(Cue::save).collect(),
            viewer: viewer.map(Into::into),
            vars: save_vars(vars),
        });
        Ok(save::encode(&save))
    }

    /// Carries on from a stage's [`save`](Self::save), in a new world that has only the scene's
    /// props. Those, and the scene's plays, may have been edited as for a [`reload`](Self::reload).
    ///
    /// # Errors
    /// As [`Engine::load`], and if the save is not a stage's. Nothing is changed then.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), SaveError> {
        let mut save = save::decode(bytes)?;
        let saved = save.stage.take().ok_or(SaveError::NoScene)?;
        let scene = self.scene_of_library();
        require(
            saved.props.len() <= scene.props.len() + MOST_REMOVED
                && saved.cues.len() <= scene.play.len() + MOST_REMOVED,
            "its scene is far larger than the file's",
        )?;

        // This cannot fail, because the same settings have made an engine before.
        let mut engine = Engine::new(self.engine.library().clone(), *self.engine.settings())
            .map_err(|_| SaveError::NoScene)?;
        engine.physics_mut().gravity = scene.gravity;
        let now = u64::from(save.state.step) as f64 / engine.settings().hz;
        let mut props = Props {
            next_tag: saved.next_tag.into(),
            ..Props::default()
        };
        let changes = props.load(&mut engine, scene.props, saved.props, now);
        engine.load_save(save)?;
        for name in changes.old_points {
            engine.remove_target(&name);
        }
        for index in changes.new_props {
            props.list[index].introduce(&mut engine);
        }
        let mut cues = Cues(saved.cues.into_iter().map(Cue::load).collect());
        if !cues.0.iter().map(|cue| &cue.play).eq(&scene.play) || changes.is_edited {
            cues.arrange(&mut engine, &props, scene.play);
        }

        self.engine = engine;
        self.scene.props = props;
        self.scene.cues = cues;
        self.scene.viewer = saved.viewer.map(Into::into);
        self.scene.vars = load_vars(saved.vars);
        Ok(())
    }
}

type Vars = std::collections::BTreeMap<String, f64>;

fn save_vars(vars: &Vars) -> Vec<(String, save::Time)> {
    let entries = vars.iter();
    entries
        .map(|(name, &value)| (name.clone(), value.into()))
        .collect()
}

fn load_vars(saved: Vec<(String, save::Time)>) -> Vars {
    let entries = saved.into_iter();
    entries.map(|(name, value)| (name, value.into())).collect()
}

/// How the file's props differ from the save's.
#[derive(Default)]
struct Changes {
    is_edited: bool,
    /// The places in the list of those that start afresh.
    new_props: Vec<usize>,
    /// The names of the points that are no longer there.
    old_points: Vec<String>,
}

impl Props {
    /// Makes each of `defs`, in an engine that has yet to load the rest. One that has its name and
    /// its `at` in the save carries on from there.
    fn load(
        &mut self,
        engine: &mut Engine,
        defs: Vec<Prop>,
        saved: Vec<save::Prop>,
        now: f64,
    ) -> Changes {
        let library = engine.library().clone();
        let mut old: Vec<_> = saved.into_iter().map(Some).collect();
        let kept: Vec<_> = (defs.iter().enumerate())
            .map(|(index, def)| take_match(&mut old, index, |saved| can_carry_on(saved, def, now)))
            .collect();
        let mut changes = Changes::default();
        for saved in old.iter().flatten() {
            changes.is_edited = true;
            if let save::PropForm::Point(..) = saved.form {
                changes.old_points.extend(saved.name.clone());
            }
        }
        // Those that have gone are made too, so that the rest get the handles that they had.
        let mut gone = Vec::new();
        for (index, (def, kept)) in defs.into_iter().zip(kept).enumerate() {
            let is_namesake = |saved: &save::Prop| def.name.is_some() && saved.name == def.name;
            let tag = match &kept {
                Some(saved) => Some(saved.tag),
                None => take_match(&mut old, index, is_namesake).map(|saved| saved.tag),
            };
            let tag = tag.map_or(self.next_tag, u64::from);
            self.next_tag = self.next_tag.max(tag + 1);
            let model = model_of(&def, &library);
            let mut prop = PropState::new(engine, def, tag, model);
            match kept {
                Some(saved) if matches!(saved.form, save::PropForm::Removed) => gone.push(index),
                Some(saved) => prop.carry_on(engine, &saved),
                None => changes.new_props.push(index),
            }
            self.list.push(prop);
        }
        for index in gone {
            self.list[index].remove(engine);
        }
        changes.is_edited |= !changes.new_props.is_empty();
        self.index();
        changes
    }
}

fn can_carry_on(saved: &save::Prop, def: &Prop, now: f64) -> bool {
    let has_its_form = match saved.form {
        save::PropForm::Solid(..) => def.shape.is_some(),
        save::PropForm::Point(..) => def.shape.is_none(),
        save::PropForm::Removed => has_expired(def, now),
    };
    has_its_form && saved.name == def.name && Vec3::from(saved.at) == def.at
}

impl PropState {
    fn save(&self, engine: &Engine) -> save::Prop {
        let Self {
            def,
            tag,
            form,
            moves,
            velocity,
            previous,
            current,
            model: _,
        } = self;
        let mut velocity = *velocity;
        let mut current = *current;
        let form = match *form {
            PropBody::Solid(body, _) => match engine.physics().bodies.get(body) {
                Some(body) => {
                    current = (body.translation(), *body.rotation());
                    velocity = body.linvel();
                    save::PropForm::Solid(body.angvel().into(), body.is_sleeping())
                }
                None => save::PropForm::Removed,
            },
            PropBody::Point { origin, since } => save::PropForm::Point(origin.into(), since.into()),
            PropBody::Removed => save::PropForm::Removed,
        };
        save::Prop {
            name: def.name.clone(),
            at: def.at.into(),
            tag: (*tag).into(),
            form,
            moves: *moves,
            velocity: velocity.into(),
            previous: (previous.0.into(), previous.1.into()),
            current: (current.0.into(), current.1.into()),
        }
    }

    fn carry_on(&mut self, engine: &mut Engine, saved: &save::Prop) {
        self.moves |= saved.moves;
        self.velocity = saved.velocity.into();
        self.previous = (saved.previous.0.into(), saved.previous.1.into());
        self.current = (saved.current.0.into(), saved.current.1.into());
        match (&mut self.form, &saved.form) {
            (&mut PropBody::Solid(body, _), &save::PropForm::Solid(spin, is_asleep)) => {
                let body = &mut engine.physics_mut().bodies[body];
                if self.moves && body.is_fixed() {
                    body.set_body_type(RigidBodyType::KinematicVelocityBased, true);
                }
                body.set_position(Pose::from_parts(self.current.0, self.current.1), true);
                body.set_linvel(self.velocity, true);
                body.set_angvel(spin.into(), true);
                if is_asleep && body.is_dynamic() {
                    body.sleep();
                }
            }
            (PropBody::Point { origin, since }, &save::PropForm::Point(at, time)) => {
                *origin = at.into();
                *since = time.into();
            }
            _ => {}
        }
    }
}

impl Cue {
    fn save(&self) -> save::Cue {
        let Self { play, start, state } = self;
        let Play {
            effect,
            time,
            at,
            direction,
            velocity,
            owner,
            team,
            target,
            scale,
            tint,
            intensity,
            prewarm,
            vars,
        } = play.clone();
        save::Cue {
            play: save::ScenePlay {
                effect,
                time: time.into(),
                at: at.into(),
                direction: direction.into(),
                velocity: velocity.into(),
                owner,
                team,
                target,
                scale: scale.into(),
                tint: tint.into(),
                intensity: intensity.into(),
                prewarm: prewarm.into(),
                vars: save_vars(&vars),
            },
            start: (*start).into(),
            state: match state {
                CueState::Waiting => save::CueState::Waiting,
                CueState::Playing(id) => save::CueState::Playing(id.to_bits()),
                CueState::Over => save::CueState::Over,
            },
        }
    }

    fn load(save::Cue { play, start, state }: save::Cue) -> Self {
        Self {
            play: Play {
                effect: play.effect,
                time: play.time.into(),
                at: play.at.into(),
                direction: play.direction.into(),
                velocity: play.velocity.into(),
                owner: play.owner,
                team: play.team,
                target: play.target,
                scale: play.scale.into(),
                tint: play.tint.into(),
                intensity: play.intensity.into(),
                prewarm: play.prewarm.into(),
                vars: load_vars(play.vars),
            },
            start: start.into(),
            state: match state {
                save::CueState::Waiting => CueState::Waiting,
                save::CueState::Playing(bits) => CueState::Playing(EffectId::from_bits(bits)),
                save::CueState::Over => CueState::Over,
            },
        }
    }
}
