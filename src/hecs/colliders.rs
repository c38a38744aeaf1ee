//! The [`Collider`] component.

use std::collections::BTreeMap;

use hecs::{Entity, World};
use rapier3d::math::Pose;
use rapier3d::prelude::{
    self as rapier, ColliderHandle, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle,
};

use super::{BridgeError, Transform, in_order, tag_of};
use crate::collision::Surface;
use crate::engine::Simulation;
use crate::math::Site;

/// Lets particles hit the entity, and events name it.
#[derive(Debug)]
pub struct Collider {
    form: Form,
    layers: Vec<String>,
    team: Option<String>,
    /// The entity that it was last described as.
    described: Option<Entity>,
}

#[derive(Debug)]
enum Form {
    Following(Box<rapier::Collider>, Option<ColliderHandle>),
    Existing(ColliderHandle),
}

impl Collider {
    /// Puts this collider in the rapier world, on a kinematic body that moves to the entity's
    /// transform in each update, pushing what is in its way. It goes with the component; to make it
    /// jump, replace the component.
    pub fn new(collider: impl Into<rapier::Collider>) -> Self {
        Self::of(Form::Following(Box::new(collider.into()), None))
    }

    /// Stands for a collider that is already in the rapier world, such as one on a dynamic body.
    /// The host moves it and removes it, and the entity needs no transform.
    pub fn existing(handle: ColliderHandle) -> Self {
        Self::of(Form::Existing(handle))
    }

    fn of(form: Form) -> Self {
        Self {
            form,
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
        match self.form {
            Form::Following(_, handle) => handle,
            Form::Existing(handle) => Some(handle),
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

/// The bodies made for components, by their collider's handle, and whether each was found in this
/// sync.
#[derive(Debug, Default)]
pub(super) struct Colliders(BTreeMap<(u32, u32), (RigidBodyHandle, bool)>);

impl Colliders {
    pub fn sync<T: Transform>(
        &mut self,
        world: &mut World,
        fx: &mut Simulation,
        physics: &mut PhysicsWorld,
        seconds: f32,
    ) -> Result<(), BridgeError> {
        let rows = world.query_mut::<(Entity, (Option<&T>, &mut Collider))>();
        let outcome = in_order(rows, |entity, (transform, collider)| {
            if let (Form::Following(shape, handle), Some(transform)) =
                (&mut collider.form, transform)
            {
                if let Some((body, seen)) =
                    handle.and_then(|handle| self.0.get_mut(&handle.into_raw_parts()))
                {
                    *seen = true;
                    let site = transform.site().checked();
                    physics
                        .bodies
                        .get_mut(*body)
                        .into_iter()
                        .for_each(|body| steer(body, site.as_ref().ok(), seconds));
                    site?;
                } else {
                    let site = transform.site().checked()?;
                    let pose = Pose::from_parts(site.position, site.rotation);
                    let body = RigidBodyBuilder::kinematic_velocity_based().pose(pose);
                    let (body, made) = physics.insert(body, (**shape).clone());
                    self.0.insert(made.into_raw_parts(), (body, true));
                    (*handle, collider.described) = (Some(made), None);
                }
            }
            collider.describe(entity, fx);
            Ok(())
        });
        self.0.retain(|_, (body, seen)| {
            if !*seen {
                physics.remove_body(*body);
            }
            std::mem::take(seen)
        });
        outcome
    }
}

/// Gives it the velocities that bring it to `site` in `seconds`, however many steps those are. With
/// no site it halts.
fn steer(body: &mut RigidBody, site: Option<&Site>, seconds: f32) {
    if seconds <= 0.0 {
        return;
    }
    let (shift, turn) = site.map_or_else(Default::default, |site| {
        let turn = site.rotation * body.rotation().inverse();
        (
            site.position - body.translation(),
            if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis(),
        )
    });
    // Rounding alone must not keep scenery, and all that rests on it, awake.
    let [linear, angular] = [shift, turn].map(|gap| {
        if gap.length() < 1e-5 {
            glam::Vec3::ZERO
        } else {
            gap / seconds
        }
    });
    if (linear, angular) != (body.linvel(), body.angvel()) {
        body.set_linvel(linear, true);
        body.set_angvel(angular, true);
    }
}
