//! The [`Effect`] component.

use std::collections::BTreeMap;

use glam::Vec4;
use hecs::{Entity, World};

use super::{BridgeError, Collider, Transform, in_order, position_before, tag_of};
use crate::engine::{Error, PlayOptions, Simulation, Target};
use crate::program::Variable;
use crate::sim::plays::EffectId;

/// Plays an effect that follows the entity.
///
/// Removing or replacing the component, or despawning the entity, stops the effect and lets its
/// particles drain. When an effect finishes by itself the component stays, and does nothing more.
#[derive(Debug)]
pub struct Effect {
    /// Multiplies colours. Default: white. It can be changed while the effect plays, as can the
    /// next two.
    pub tint: Vec4,
    /// Multiplies `rate` and `per_meter`. Default 1.
    pub intensity: f32,
    /// The entity that guided bodies steer by; it is lost when that despawns. Default: none.
    pub target: Option<Entity>,
    name: String,
    options: PlayOptions,
    owner: Option<Entity>,
    /// The variables that have been set since the last update.
    vars: Vec<(Variable, f64)>,
    state: EffectState,
}

#[derive(Clone, Copy, Debug)]
enum EffectState {
    New,
    Played(EffectId),
    Unknown,
}

impl Effect {
    /// Plays the effect of this name, owned by the entity that it is on.
    pub fn new(name: impl Into<String>) -> Self {
        let name = name.into();
        let options = PlayOptions::default();
        Self {
            tint: Vec4::ONE,
            intensity: 1.0,
            target: None,
            name,
            options,
            owner: None,
            vars: Vec::new(),
            state: EffectState::New,
        }
    }

    /// Makes another entity the owner, whose colliders its bodies never hit: the ship that carries
    /// a gun.
    #[must_use]
    pub fn owner(self, owner: Entity) -> Self {
        Self {
            owner: Some(owner),
            ..self
        }
    }

    /// Sets [`target`](#structfield.target).
    #[must_use]
    pub fn target(self, target: Entity) -> Self {
        Self {
            target: Some(target),
            ..self
        }
    }

    /// Sets the team, scale, delay and prewarm. The owner, tint and intensity are always the
    /// component's own.
    #[must_use]
    pub fn options(self, options: PlayOptions) -> Self {
        Self { options, ..self }
    }

    /// Sets one of its [variables](Simulation::variable) from the start.
    #[must_use]
    pub fn var(mut self, variable: Variable, value: impl Into<f64>) -> Self {
        self.set_var(variable, value);
        self
    }

    /// Changes one of its [variables](Simulation::variable), from the next update on.
    pub fn set_var(&mut self, variable: Variable, value: impl Into<f64>) {
        self.vars.retain(|entry| entry.0 != variable);
        self.vars.push((variable, value.into()));
    }

    /// Makes it the component of an effect that is in a save, in place of playing a new one. `id`
    /// is what [`id`](Self::id) gave when that was made. See [`Bridge::load`](super::Bridge::load).
    #[must_use]
    pub fn resume(self, id: EffectId) -> Self {
        Self {
            state: EffectState::Played(id),
            ..self
        }
    }

    /// Its id, from the first update on: for [`kill`](Simulation::kill),
    /// [`teleport`](Simulation::teleport) and [`is_playing`](Simulation::is_playing).
    pub fn id(&self) -> Option<EffectId> {
        if let EffectState::Played(id) = self.state {
            Some(id)
        } else {
            None
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Effects(BTreeMap<EffectId, TrackedEffect>);

#[derive(Debug)]
struct TrackedEffect {
    source: Entity,
    /// Whether its component was found in this sync.
    seen: bool,
    stopped: bool,
    tint: Vec4,
    intensity: f32,
    target: Option<Target>,
}

impl Effects {
    pub fn source(&self, effect: EffectId) -> Option<Entity> {
        self.0.get(&effect).map(|played| played.source)
    }

    /// Takes each component that has an id as being in step with that effect already.
    pub fn resumed<T: Transform>(world: &World) -> Self {
        let mut query = world.query::<(Entity, &Effect)>();
        let tracked = query.iter().filter_map(|(source, effect)| {
            let tracked = TrackedEffect {
                source,
                seen: false,
                stopped: false,
                tint: effect.tint,
                intensity: effect.intensity,
                target: effect.target.and_then(|it| aim_at::<T>(world, it, 0.0)),
            };
            Some((effect.id()?, tracked))
        });
        Self(tracked.collect())
    }

    pub fn sync<T: Transform>(
        &mut self,
        world: &World,
        fx: &mut Simulation,
        seconds: f32,
    ) -> Result<(), BridgeError> {
        // A finished effect is kept until this next sync, so that its last events can still name
        // its entity.
        self.0.retain(|&id, _| fx.is_playing(id));
        let mut query = world.query::<(Entity, (&T, &mut Effect))>();
        let outcome = in_order(&mut query, |entity, (transform, effect)| {
            let target = effect
                .target
                .and_then(|target| aim_at::<T>(world, target, seconds));
            match effect.state {
                EffectState::New => self.start(fx, entity, effect, transform.site(), target),
                EffectState::Played(id) => self.0.get_mut(&id).map_or(Ok(()), |played| {
                    played.source = entity;
                    played.seen = true;
                    played
                        .adjust(fx, id, effect, target)
                        .and(
                            effect
                                .vars
                                .drain(..)
                                .map(|(variable, value)| fx.set_var(id, variable, value))
                                .fold(Ok(()), Result::and),
                        )
                        .and(fx.set_site(id, transform.site()))
                }),
                EffectState::Unknown => Ok(()),
            }
        });
        for (&id, played) in &mut self.0 {
            if !std::mem::take(&mut played.seen) && !std::mem::replace(&mut played.stopped, true) {
                fx.stop(id);
            }
        }
        outcome
    }

    fn start(
        &mut self,
        fx: &mut Simulation,
        source: Entity,
        effect: &mut Effect,
        site: crate::math::Site,
        target: Option<Target>,
    ) -> Result<(), Error> {
        let Effect {
            tint, intensity, ..
        } = *effect;
        let owner = tag_of(effect.owner.unwrap_or(source));
        let options = effect
            .options
            .clone()
            .owner(owner)
            .tint(tint)
            .intensity(intensity);
        let options = target.iter().cloned().fold(options, PlayOptions::target);
        let options = effect
            .vars
            .iter()
            .fold(options, |options, &(variable, value)| {
                options.var(variable, value)
            });
        let id = fx
            .play_with(&effect.name, site, options)
            .inspect_err(|error| {
                // A bad number may be mended by the next frame. A bad name is reported once.
                if matches!(error, Error::UnknownEffect { .. }) {
                    effect.state = EffectState::Unknown;
                }
            })?;
        effect.state = EffectState::Played(id);
        effect.vars.clear();
        self.0.insert(
            id,
            TrackedEffect {
                source,
                seen: true,
                stopped: false,
                tint,
                intensity,
                target,
            },
        );
        Ok(())
    }
}

impl TrackedEffect {
    /// Passes on only what has changed, so that calls made with the effect's id are not undone.
    fn adjust(
        &mut self,
        fx: &mut Simulation,
        id: EffectId,
        effect: &Effect,
        target: Option<Target>,
    ) -> Result<(), Error> {
        if self.tint != effect.tint {
            fx.set_tint(id, effect.tint)?;
            self.tint = effect.tint;
        }
        if self.intensity != effect.intensity {
            fx.set_intensity(id, effect.intensity)?;
            self.intensity = effect.intensity;
        }
        if self.target != target || matches!(target, Some(Target::Point { .. })) {
            fx.retarget(id, target.clone())?;
            self.target = target;
        }
        Ok(())
    }
}

/// The target that stands for `entity`. That is its collider if it has one, so that bodies which
/// `avoid` things do not avoid their target.
fn aim_at<T: Transform>(world: &World, entity: Entity, seconds: f32) -> Option<Target> {
    if let Some(handle) = world
        .get::<&Collider>(entity)
        .ok()
        .and_then(|collider| collider.handle())
    {
        return Some(Target::Collider(handle));
    }
    let site = world.get::<&T>(entity).ok()?.site();
    Some(Target::Point {
        position: position_before(site, seconds),
        velocity: site.velocity,
    })
}
