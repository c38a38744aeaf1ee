//! Props as rapier bodies, or as points to aim at.

use std::collections::BTreeMap;

use glam::{Quat, Vec3, Vec4};
use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};

use super::{TIME_TOLERANCE, take_match};
use crate::assets::{Model, solid};
use crate::collision::Surface;
use crate::defs::Prop;
use crate::engine::{Engine, Target};
use crate::library::Library;
use crate::math::Site;

const FRICTION: f32 = 0.5;

/// A prop as it now stands.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StagedProp<'a> {
    /// Its name in the file, if it has one.
    pub name: Option<&'a str>,
    /// What events call it, and the `owner` for an effect that should spare it. Until a reload it
    /// is the prop's place in the file, from 0.
    pub tag: u64,
    /// Its centre in metres, interpolated as particles are.
    pub position: Vec3,
    /// Its rotation, interpolated likewise.
    pub rotation: Quat,
    /// In m/s.
    pub velocity: Vec3,
    /// Linear; multiplies the model's colour.
    pub color: Vec4,
    /// What to draw: its model, or the surface of its shape. A bare point has none.
    pub model: Option<&'a Model>,
    /// Whether things pass through it.
    pub sensor: bool,
    /// Whether it is dynamic or kinematic.
    pub moves: bool,
    /// Its collider, unless it is only a point to aim at.
    pub collider: Option<ColliderHandle>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Props {
    pub(super) list: Vec<PropState>,
    /// These two give the index in `list` of each tag, and of the first prop with each name.
    pub(super) by_tag: BTreeMap<u64, usize>,
    pub(super) by_name: BTreeMap<String, usize>,
    pub(super) next_tag: u64,
}

#[derive(Clone, Debug)]
pub(super) struct PropState {
    pub(super) def: Prop,
    pub(super) tag: u64,
    pub(super) model: Option<Model>,
    pub(super) form: PropBody,
    pub(super) moves: bool,
    pub(super) velocity: Vec3,
    pub(super) previous: (Vec3, Quat),
    pub(super) current: (Vec3, Quat),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum PropBody {
    Solid(RigidBodyHandle, ColliderHandle),
    /// It was at `origin` at the time `since`. Adding up steps instead would drift.
    Point {
        origin: Vec3,
        since: f64,
    },
    Removed,
}

impl Props {
    /// Keeps the props that are as `defs` describes them, and removes and makes the others.
    pub fn arrange(&mut self, engine: &mut Engine, library: &Library, defs: Vec<Prop>) {
        let file_model = |def: &Prop| def.model.as_deref().and_then(|path| library.model(path));
        let mut old: Vec<_> = self.list.drain(..).map(Some).collect();
        let now = engine.time();
        let kept: Vec<_> = (defs.iter().enumerate())
            .map(|(index, def)| {
                take_match(&mut old, index, |prop| {
                    prop.can_stay_as(def, file_model(def), now)
                })
            })
            .collect();
        old.iter_mut()
            .flatten()
            .for_each(|prop| prop.remove(engine));

        for (index, (def, kept)) in defs.into_iter().zip(kept).enumerate() {
            let model = model_of(&def, library);
            self.list.push(match kept {
                Some(prop) => PropState { def, model, ..prop },
                None => {
                    // An edited prop keeps its tag, so that the bullets it owns still spare it.
                    let earlier = take_match(&mut old, index, |prop| {
                        def.name.is_some() && prop.def.name == def.name
                    });
                    let tag = earlier.map_or(self.next_tag, |prop| prop.tag);
                    self.next_tag = self.next_tag.max(tag + 1);
                    PropState::new(engine, def, tag, model)
                }
            });
        }
        self.index();
    }

    pub fn index(&mut self) {
        let places = self.list.iter().enumerate().rev();
        self.by_tag = places
            .clone()
            .map(|(index, prop)| (prop.tag, index))
            .collect();
        self.by_name = places
            .filter_map(|(index, prop)| Some((prop.def.name.clone()?, index)))
            .collect();
    }

    pub fn before_step(&mut self, engine: &mut Engine) {
        self.catch_up(engine);
        for prop in &mut self.list {
            prop.previous = prop.current;
            if has_expired(&prop.def, engine.time()) {
                prop.remove(engine);
            } else if prop.moves {
                prop.mark_as_target(engine);
            }
        }
    }

    /// Reads where the moving props now are.
    pub fn catch_up(&mut self, engine: &Engine) {
        for prop in self.list.iter_mut().filter(|prop| prop.moves) {
            match prop.form {
                PropBody::Solid(body, _) => match engine.physics().bodies.get(body) {
                    Some(body) => {
                        (prop.current, prop.velocity) =
                            ((body.translation(), *body.rotation()), body.linvel())
                    }
                    None => prop.form = PropBody::Removed,
                },
                PropBody::Point { origin, since } => {
                    prop.current.0 = origin + prop.velocity * (engine.time() - since) as f32
                }
                PropBody::Removed => {}
            }
        }
    }

    pub fn relocate(&mut self, engine: &mut Engine, name: &str, position: Vec3, velocity: Vec3) {
        for prop in self
            .list
            .iter_mut()
            .filter(|prop| prop.def.name.as_deref() == Some(name))
        {
            (prop.previous.0, prop.current.0, prop.velocity) = (position, position, velocity);
            prop.moves |= velocity != Vec3::ZERO;
            match prop.form {
                PropBody::Solid(body, _) => {
                    let Some(body) = engine.physics_mut().bodies.get_mut(body) else {
                        continue;
                    };
                    if prop.moves && body.is_fixed() {
                        body.set_body_type(RigidBodyType::KinematicVelocityBased, true);
                    }
                    body.set_translation(position, true);
                    body.set_linvel(velocity, true);
                }
                PropBody::Point { .. } => {
                    prop.form = PropBody::Point {
                        origin: position,
                        since: engine.time(),
                    };
                    prop.mark_as_target(engine);
                }
                PropBody::Removed => {}
            }
        }
    }

    pub fn iter(&self, interpolation: f32) -> impl Iterator<Item = StagedProp<'_>> {
        self.list
            .iter()
            .filter(|prop| !matches!(prop.form, PropBody::Removed))
            .map(move |prop| StagedProp {
                name: prop.def.name.as_deref(),
                tag: prop.tag,
                position: prop.current.0.lerp(prop.previous.0, 1.0 - interpolation),
                rotation: prop.current.1.lerp(prop.previous.1, 1.0 - interpolation),
                velocity: prop.velocity,
                color: prop.def.color.unwrap_or_else(|| default_color(&prop.def)),
                model: prop.model.as_ref(),
                sensor: prop.def.sensor,
                moves: prop.moves,
                collider: if let PropBody::Solid(_, collider) = prop.form {
                    Some(collider)
                } else {
                    None
                },
            })
    }

    pub fn name(&self, tag: u64) -> Option<&str> {
        self.list[*self.by_tag.get(&tag)?].def.name.as_deref()
    }

    pub fn tag(&self, name: &str) -> Option<u64> {
        Some(self.list[*self.by_name.get(name)?].tag)
    }

    /// The collider of the prop `name`. Any other name is passed on for the engine to look up.
    pub fn target(&self, name: &str) -> Target {
        match self.by_name.get(name).map(|&index| self.list[index].form) {
            Some(PropBody::Solid(_, collider)) => Target::Collider(collider),
            _ => Target::Named(name.to_owned()),
        }
    }
}

impl PropState {
    pub fn new(engine: &mut Engine, def: Prop, tag: u64, model: Option<Model>) -> Self {
        let pose = (def.at, Site::at(def.at).facing(def.direction).rotation);
        let velocity = def.velocity.unwrap_or_default();
        let form = match def.shape.and_then(|shape| solid(shape, model.as_ref())) {
            _ if has_expired(&def, engine.time()) => PropBody::Removed,
            None => PropBody::Point {
                origin: def.at,
                since: engine.time(),
            },
            Some(shape) => {
                let mut collider = ColliderBuilder::new(shape)
                    .friction(FRICTION)
                    .sensor(def.sensor);
                let body = match (def.mass, def.velocity) {
                    (Some(mass), _) => {
                        collider = collider.mass(mass);
                        RigidBodyBuilder::dynamic()
                    }
                    (None, Some(_)) => RigidBodyBuilder::kinematic_velocity_based(),
                    (None, None) => RigidBodyBuilder::fixed(),
                };
                let body = body
                    .pose(rapier3d::math::Pose::from_parts(pose.0, pose.1))
                    .linvel(velocity);
                let (body, collider) = engine.physics_mut().insert(body, collider);
                let surface = def
                    .name
                    .iter()
                    .chain(&def.layer)
                    .fold(Surface::tag(tag), |surface, name| surface.layer(name));
                engine.describe(
                    collider,
                    def.team
                        .iter()
                        .fold(surface, |surface, team| surface.team(team)),
                );
                PropBody::Solid(body, collider)
            }
        };
        let moves = def.velocity.is_some() || (def.mass.is_some() && def.shape.is_some());
        let mut prop = Self {
            def,
            tag,
            model,
            form,
            moves,
            velocity,
            previous: pose,
            current: pose,
        };
        prop.introduce(engine);
        prop
    }

    /// Sets a point off from now, and names it as a target.
    pub fn introduce(&mut self, engine: &mut Engine) {
        let PropBody::Point { since, .. } = &mut self.form else {
            return;
        };
        *since = engine.time();
        self.mark_as_target(engine);
        if let Some(name) = &self.def.name {
            engine.set_target_team(name, self.def.team.as_deref());
        }
    }

    /// Whether `def` differs only in what can change without making it again.
    fn can_stay_as(&self, def: &Prop, file_model: Option<&Model>, now: f64) -> bool {
        let must_return = matches!(self.form, PropBody::Removed) && !has_expired(def, now);
        self.def.name == def.name
            && self.def.at == def.at
            && self.def
                == Prop {
                    color: self.def.color,
                    until: self.def.until,
                    ..def.clone()
                }
            && file_model.is_none_or(|model| {
                self.model
                    .as_ref()
                    .is_some_and(|own| own.id() == model.id())
            })
            && !must_return
    }

    fn mark_as_target(&self, engine: &mut Engine) {
        if let (PropBody::Point { .. }, Some(name)) = (self.form, &self.def.name)
            && engine
                .set_target(name, self.current.0, self.velocity)
                .is_err()
        {
            // It has flown out of the range of numbers.
            engine.remove_target(name);
        }
    }

    pub fn remove(&mut self, engine: &mut Engine) {
        match (
            std::mem::replace(&mut self.form, PropBody::Removed),
            &self.def.name,
        ) {
            (PropBody::Solid(body, _), _) => drop(engine.physics_mut().remove_body(body)),
            (PropBody::Point { .. }, Some(name)) => engine.remove_target(name),
            _ => {}
        }
    }
}

/// What a prop is drawn as.
pub(super) fn model_of(def: &Prop, library: &Library) -> Option<Model> {
    let model = def.model.as_deref().and_then(|path| library.model(path));
    model.cloned().or_else(|| Model::of_shape(def.shape?))
}

pub(super) fn has_expired(def: &Prop, now: f64) -> bool {
    def.until.is_some_and(|until| until <= now + TIME_TOLERANCE)
}

/// Fixed props get a dull colour, so that those which can move stand out.
fn default_color(def: &Prop) -> Vec4 {
    match def {
        Prop { sensor: true, .. } => Vec4::new(0.15, 0.55, 0.9, 0.18),
        Prop { model: Some(_), .. } => Vec4::ONE,
        Prop { mass: Some(_), .. } => Vec4::new(0.45, 0.24, 0.09, 1.0),
        Prop {
            velocity: Some(_), ..
        } => Vec4::new(0.55, 0.08, 0.06, 1.0),
        _ => Vec4::new(0.17, 0.18, 0.21, 1.0),
    }
}
