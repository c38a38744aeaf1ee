//! Effects, targets, colliders and the listener as [hecs] components, kept in step by one call a
//! frame.
//!
//! Give an entity a transform and any of the components here. The transform is a [`Site`], or your
//! own type with [`Transform`] implemented. A change takes hold at the next [`Bridge::update`].
//!
//! ```
//! use flak::hecs::{Bridge, Collider, Effect};
//! use flak::{Engine, Library, Settings, Site, glam::Vec3, rapier3d::prelude::ColliderBuilder};
//!
//! let library = Library::from_ron(r#"(
//!     bodies: {"bullet": (physics: Swept, gravity: 0)},
//!     effects: {"gun": [Spawn(system: "bullet", speed: 100)]},
//! )"#)?;
//! let mut fx = Engine::new(library, Settings::default())?;
//! let (mut world, mut bridge) = (hecs::World::new(), Bridge::<Site>::new());
//! let player = world.spawn((Site::default(), Effect::new("gun")));
//! let enemy = world.spawn((Site::at(Vec3::NEG_Z * 5.0), Collider::new(ColliderBuilder::ball(1.0))));
//!
//! bridge.update(&mut world, &mut fx, 0.1)?;
//! assert!(bridge.events(&fx).any(|it| it.owner == Some(player) && it.other == Some(enemy)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod colliders;
mod effects;
mod follower;
mod targets;

use std::{fmt, marker::PhantomData};

use hecs::{Component, Entity, World};
use rapier3d::pipeline::PhysicsWorld;

pub use colliders::Collider;
pub use effects::Effect;
pub use targets::Target;

use crate::collision::Thing;
use crate::engine::{Engine, Error, Simulation};
use crate::math::Site;
use crate::math::Untied;
use crate::save::SaveError;
use crate::sim::{Event, EventKind};

/// The component that says where an entity is.
pub trait Transform: Component {
    /// Its place in the world at the end of this frame.
    fn site(&self) -> Site;
}

impl Transform for Site {
    fn site(&self) -> Site {
        *self
    }
}

/// Marks the entity that sounds are heard from; see [`Bridge::listener`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Listener;

/// Carries one hecs world's components over to one simulation. `T` is the world's transform
/// component.
///
/// Entities are always taken in the order of their ids, so the order of hecs's queries decides
/// nothing.
#[derive(Debug)]
pub struct Bridge<T = Site> {
    colliders: colliders::Colliders,
    targets: targets::Targets,
    effects: effects::Effects,
    listener: Option<Site>,
    transform: PhantomData<fn(T)>,
}

impl<T: Transform> Bridge<T> {
    /// A bridge that has carried nothing over yet.
    pub fn new() -> Self {
        Self {
            colliders: Default::default(),
            targets: Default::default(),
            effects: Default::default(),
            listener: None,
            transform: PhantomData,
        }
    }

    /// Applies the world's components, then [updates](Engine::update) the engine by `seconds` and
    /// returns the steps that it took. Call it once a frame, after moving the entities.
    ///
    /// A refused component, such as one with an unknown effect or a transform that is not finite,
    /// holds nothing else up: the update still happens, and the first refusal is returned
    /// afterwards.
    pub fn update(
        &mut self,
        world: &mut World,
        fx: &mut Engine,
        seconds: f32,
    ) -> Result<u32, BridgeError> {
        let refused = |error| BridgeError {
            entity: None,
            error,
        };
        let (steps, _) = fx.steps_due(seconds).map_err(refused)?;
        let (simulation, physics) = fx.parts_mut();
        let applied = self.apply(world, simulation, physics, steps);
        let steps = fx.update(seconds).map_err(refused)?;
        applied.map(|()| steps)
    }

    /// For a host that steps its own rapier world: applies the components for the next step. Call
    /// it before each [`Simulation::before_physics`]. Refusals are as for [`update`](Self::update).
    pub fn sync(
        &mut self,
        world: &mut World,
        fx: &mut Simulation,
        physics: &mut PhysicsWorld,
    ) -> Result<(), BridgeError> {
        self.apply(world, fx, physics, 1)
    }

    /// As [`Engine::load`], for a world whose entities you have just loaded.
    ///
    /// Colliders and owners are found by their entities, so give those the ids that they had, as
    /// `World::spawn_at` and hecs's own serialisation do. Give each [`Effect`] that was playing its
    /// id with [`Effect::resume`].
    ///
    /// # Errors
    /// If the save is refused. The world's new colliders have then been made, as the next update
    /// would have made them, and nothing else has changed.
    pub fn load(
        &mut self,
        world: &mut World,
        fx: &mut Engine,
        bytes: &[u8],
    ) -> Result<(), SaveError> {
        let (simulation, physics) = fx.parts_mut();
        self.make_colliders(world, simulation, physics);
        fx.load(bytes)?;
        self.effects = effects::Effects::resumed::<T>(world);
        Ok(())
    }

    /// As [`load`](Self::load), for a host that steps its own rapier world.
    ///
    /// # Errors
    /// If the save is refused.
    pub fn load_with_physics(
        &mut self,
        world: &mut World,
        fx: &mut Simulation,
        physics: &mut PhysicsWorld,
        bytes: &[u8],
    ) -> Result<(), SaveError> {
        self.make_colliders(world, fx, physics);
        fx.load(physics, bytes)?;
        self.effects = effects::Effects::resumed::<T>(world);
        Ok(())
    }

    fn make_colliders(
        &mut self,
        world: &mut World,
        fx: &mut Simulation,
        physics: &mut PhysicsWorld,
    ) {
        let frame = follower::FrameTime {
            steps: 0,
            seconds: 0.0,
        };
        // The next update reports any that is refused.
        self.colliders.sync::<T>(world, fx, physics, frame).ok();
    }

    /// The events of the last step or update, with their entities.
    pub fn events(&self, fx: &Simulation) -> impl Iterator<Item = EntityEvent> + use<'_, T> {
        fx.events().into_iter().map(|event| {
            let other = match event.kind {
                EventKind::Collide { other, .. } => Some(other),
                EventKind::Signal { other, .. } | EventKind::Reach { other, .. } => other,
                _ => None,
            };
            EntityEvent {
                event,
                source: self.effects.source(event.effect),
                owner: event.owner.and_then(Entity::from_bits),
                other: other.and_then(Thing::tag).and_then(Entity::from_bits),
            }
        })
    }

    /// Where the entity with a [`Listener`] was at the last update; of several, the one with the
    /// lowest id. It converts into the listener that `flak::audio` takes.
    pub fn listener(&self) -> Option<Site> {
        self.listener
    }

    fn apply(
        &mut self,
        world: &mut World,
        fx: &mut Simulation,
        physics: &mut PhysicsWorld,
        steps: u32,
    ) -> Result<(), BridgeError> {
        let seconds = (f64::from(steps) / fx.settings().hz) as f32;
        let listeners = world
            .query_mut::<(Entity, &T)>()
            .with::<&Listener>()
            .into_iter();
        self.listener = listeners
            .min_by_key(|(entity, _)| entity.id())
            .map(|(_, transform)| transform.site());
        // Effects come last, because they aim at the others.
        let frame = follower::FrameTime { steps, seconds };
        let colliders = self.colliders.sync::<T>(world, fx, physics, frame);
        let targets = self.targets.sync::<T>(world, fx, seconds);
        let effects = self.effects.sync::<T>(world, fx, seconds);
        colliders.and(targets).and(effects)
    }
}

impl<T: Transform> Default for Bridge<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// An event, with the entities that took part. Any of them may have been despawned since.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntityEvent {
    /// What happened.
    pub event: Event,
    /// The entity whose [`Effect`] led to it.
    pub source: Option<Entity>,
    /// That effect's owner.
    pub owner: Option<Entity>,
    /// The entity whose [`Collider`] was hit, or found by `Within`.
    pub other: Option<Entity>,
}

/// Something that a [`Bridge`] was refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BridgeError {
    /// The entity at fault, unless it was the call's own argument.
    pub entity: Option<Entity>,
    /// Why.
    pub error: Error,
}

impl fmt::Display for BridgeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entity
            .iter()
            .try_for_each(|entity| write!(f, "entity {entity:?}: "))?;
        self.error.fmt(f)
    }
}

impl std::error::Error for BridgeError {}

/// The tag that flak knows an entity by.
fn tag_of(entity: Entity) -> u64 {
    entity.to_bits().get()
}

/// Visits every row in the order of its entity's id, even after one is refused, and returns the
/// first refusal.
fn in_order<R>(
    rows: impl IntoIterator<Item = (Entity, R)>,
    mut visit: impl FnMut(Entity, R) -> Result<(), Error>,
) -> Result<(), BridgeError> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_untied_by(|a, b| a.0.id().cmp(&b.0.id()));
    let mut outcome = Ok(());
    for (entity, row) in rows {
        outcome = outcome.and(visit(entity, row).map_err(|error| BridgeError {
            entity: Some(entity),
            error,
        }));
    }
    outcome
}

/// Where something that is at `site` at the end of `seconds` was at their start.
fn position_before(site: Site, seconds: f32) -> glam::Vec3 {
    site.position - site.velocity * seconds
}
