//! The [`Collider`] component.

use std::collections::BTreeMap;

use hecs::{Entity, World};
use rapier3d::prelude::{self as rapier, ColliderHandle, PhysicsWorld, RigidBodyHandle};

use super::follower::{self, FrameTime};
use super::{BridgeError, Transform, in_order, tag_of};
use crate::collision::Surface;
use crate::engine::Simulation;

/// Lets particles hit the entity, and events name it.
#[derive(Debug)]
pub struct Collider {
    source: ColliderSource,
    layers: Vec<String>,
    team: Option<String>,
    /// The entity that it was last described as.
    described: Option<Entity>,
}

#[derive(Debug)]
enum ColliderSource {
    /// The bridge makes a copy of this collider, whose handle is then kept here.
    Following(Box<rapier::Collider>, Option<ColliderHandle>),
    /// The host has made it.
    Existing(ColliderHandle),
}

impl Collider {
    /// Puts this collider in the rapier world, on a kinematic body that moves to the entity's
    /// transform in each update, pushing what is in its way. The collider's own position is its
    /// offset from the entity. It goes with the component; to make it jump, replace the component.
    pub fn new(collider: impl Into<rapier::Collider>) -> Self {
        Self::of(ColliderSource::Following(Box::new(collider.into()), None))
    }

    /// Stands for a collider that is already in the rapier world, such as one on a dynamic body.
    /// The host moves it and removes it, and the entity needs no transform.
    pub fn existing(handle: ColliderHandle) -> Self {
        Self::of(ColliderSource::Existing(handle))
    }

    fn of(source: ColliderSource) -> Self {
        Self {
            source,
            layers: Vec::new(),
            team: None,
            described: None,
        }
    }

    /// Adds a name that filters and guidance targets can match it by.
    #[must_use]
    pub fn layer(mut self, layer: impl Into<String>) -> Self {
        self.layers.push(layer.into());
        Self {
            described: None,
            ..self
        }
    }

    /// Sets its team, for `"ally"` and `"enemy"`. Default: none.
    #[must_use]
    pub fn team(self, team: impl Into<String>) -> Self {
        Self {
            team: Some(team.into()),
            described: None,
            ..self
        }
    }

    /// Its handle in the rapier world. One made by [`new`](Self::new) has none until the first
    /// update.
    pub fn handle(&self) -> Option<ColliderHandle> {
        match self.source {
            ColliderSource::Following(_, handle) => handle,
            ColliderSource::Existing(handle) => Some(handle),
        }
    }

    fn describe(&mut self, entity: Entity, fx: &mut Simulation) {
        if let Some(handle) = self.handle()
            && self.described.replace(entity) != Some(entity)
        {
            let surface = self
                .layers
                .iter()
                .fold(Surface::tag(tag_of(entity)), |surface, layer| {
                    surface.layer(layer)
                });
            fx.describe(
                handle,
                self.team
                    .iter()
                    .fold(surface, |surface, team| surface.team(team)),
            );
        }
    }
}

/// The bodies that have been made for components, by the handle of their collider.
#[derive(Debug, Default)]
pub(super) struct Colliders(BTreeMap<(u32, u32), TrackedBody>);

#[derive(Debug)]
struct TrackedBody {
    handle: RigidBodyHandle,
    /// Whether its component was found in this sync.
    seen: bool,
}

impl Colliders {
    pub fn sync<T: Transform>(
        &mut self,
        world: &mut World,
        fx: &mut Simulation,
        physics: &mut PhysicsWorld,
        frame: FrameTime,
    ) -> Result<(), BridgeError> {
        let rows = world.query_mut::<(Entity, (Option<&T>, &mut Collider))>();
        let outcome = in_order(rows, |entity, (transform, collider)| {
            if let ColliderSource::Following(template, handle) = &mut collider.source
                && let Some(transform) = transform
            {
                let site = transform.site().checked();
                if let Some(tracked) = handle.and_then(|it| self.0.get_mut(&it.into_raw_parts())) {
                    tracked.seen = true;
                    if let Some(body) = physics.bodies.get_mut(tracked.handle) {
                        follower::steer(
                            body,
                            site.as_ref().ok(),
                            frame,
                            &physics.integration_parameters,
                        );
                    }
                    site?;
                } else {
                    let (body, made) = follower::insert(physics, template, &site?);
                    self.0.insert(
                        made.into_raw_parts(),
                        TrackedBody {
                            handle: body,
                            seen: true,
                        },
                    );
                    *handle = Some(made);
                    collider.described = None;
                }
            }
            collider.describe(entity, fx);
            Ok(())
        });
        self.0.retain(|_, tracked| {
            if !tracked.seen {
                physics.remove_body(tracked.handle);
            }
            std::mem::take(&mut tracked.seen)
        });
        outcome
    }
}
