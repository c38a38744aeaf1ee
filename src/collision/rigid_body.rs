//! The rapier body and collider of a `Rigid` particle.

use glam::Vec3;
use rapier3d::prelude::{
    ActiveHooks, Collider, ColliderBuilder, ColliderHandle, LockedAxes, MassProperties,
    PhysicsWorld, Pose, RigidBody, RigidBodyActivation, RigidBodyBuilder, RigidBodyHandle,
    ShapeType, SharedShape,
};

use super::Coefficients;

use crate::program::BodySystem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RigidHandles {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
}

/// What rapier is told of a particle's system, at the particle's scale.
pub(crate) struct RigidSetup<'a> {
    pub system: &'a BodySystem,
    pub shape: &'a SharedShape,
    pub scale: f32,
}

impl RigidSetup<'_> {
    pub fn insert(
        &self,
        pose: Pose,
        velocity: Vec3,
        spin: Vec3,
        world: &mut PhysicsWorld,
    ) -> RigidHandles {
        let common = &self.system.system;
        let is_guided = self.system.guidance.is_some();
        let is_still = velocity == Vec3::ZERO && spin == Vec3::ZERO && common.gravity == 0.0;
        let body = RigidBodyBuilder::dynamic()
            .user_data(common.host.user_data)
            .pose(pose)
            .linvel(velocity)
            .angvel(spin)
            .gravity_scale(common.gravity * self.scale)
            // The mass is on the body, since a disabled collider has none.
            .additional_mass_properties(self.mass_properties())
            .allow_fast_rotation(true)
            .locked_axes(self.locked_axes())
            // Gyroscopic forces make a guided body overshoot its bearing.
            .gyroscopic_forces_enabled(!is_guided)
            // rapier would freeze a slow drift in mid-air, so one that moves may sleep only once it
            // has landed.
            .can_sleep(is_still && !is_guided);
        let collider = ColliderBuilder::new(self.shape.clone())
            .user_data(common.host.user_data)
            .density(0.0)
            .friction(common.friction)
            .restitution(common.restitution)
            .friction_combine_rule(Coefficients::FRICTION_RULE)
            .restitution_combine_rule(Coefficients::RESTITUTION_RULE)
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS);
        let (body, collider) = world.insert(body, collider);
        RigidHandles { body, collider }
    }

    /// Applies a reloaded system to a body that is already in the world.
    pub fn update(&self, handles: RigidHandles, world: &mut PhysicsWorld) {
        let Some(body) = world.bodies.get_mut(handles.body) else {
            return;
        };
        let Some(collider) = world.colliders.get_mut(handles.collider) else {
            return;
        };
        let common = &self.system.system;
        body.set_gravity_scale(common.gravity * self.scale, true);
        body.enable_gyroscopic_forces(self.system.guidance.is_none());
        body.set_locked_axes(self.locked_axes(), true);
        body.set_additional_mass_properties(self.mass_properties(), true);
        collider.set_shape(self.shape.clone());
        collider.set_friction(common.friction);
        collider.set_restitution(common.restitution);
    }

    /// rapier can itself hold a body in a plane that is square to an axis, which steadies piles.
    fn locked_axes(&self) -> LockedAxes {
        match self
            .system
            .plane
            .map(|normal| normal.cmpne(Vec3::ZERO).bitmask())
        {
            Some(0b001) => LockedAxes::TRANSLATION_LOCKED_X,
            Some(0b010) => LockedAxes::TRANSLATION_LOCKED_Y,
            Some(0b100) => LockedAxes::TRANSLATION_LOCKED_Z,
            _ => LockedAxes::empty(),
        }
    }

    fn mass_properties(&self) -> MassProperties {
        let mut properties = self.shape.mass_properties(1.0);
        properties.set_mass(self.system.mass, true);
        properties
    }
}

/// The speed under which it falls asleep grows with its `scale`, as all its speeds do.
pub(crate) fn set_may_sleep(body: &mut RigidBody, may_sleep: bool, scale: f32) {
    let usual = if may_sleep {
        RigidBodyActivation::active()
    } else {
        RigidBodyActivation::cannot_sleep()
    };
    body.activation_mut().normalized_linear_threshold = usual.normalized_linear_threshold * scale;
    body.activation_mut().angular_threshold = usual.angular_threshold;
}

/// rapier loses track of the contacts between a ball and voxels, and then panics.
pub(super) fn would_upset_rapier(one: &Collider, other: &Collider) -> bool {
    let types = [one, other].map(|collider| collider.shape().shape_type());
    matches!(
        types,
        [ShapeType::Ball, ShapeType::Voxels] | [ShapeType::Voxels, ShapeType::Ball]
    )
}

/// Whether it is so small that rapier merges all of its contacts with a mesh into one.
pub(super) fn is_grain(collider: &Collider) -> bool {
    const LARGEST_RADIUS: f32 = 0.005;
    collider.shape().compute_local_bounding_sphere().radius < LARGEST_RADIUS
}

/// Readies a particle for rapier to hold it on a collider that it has just hit.
pub(crate) fn fit_for_contact(own: RigidHandles, met: ColliderHandle, world: &mut PhysicsWorld) {
    /// It stops a grain's spin within a fraction of a second, as its corners would have.
    const GRAIN_SPIN_DAMPING: f32 = 30.0;
    let Some((collider, met)) = world
        .colliders
        .get(own.collider)
        .zip(world.colliders.get(met))
    else {
        return;
    };
    match collider.shape().as_ball() {
        // A capsule of no length is the same shape, and takes another path through rapier.
        Some(ball) if would_upset_rapier(collider, met) => {
            let capsule = SharedShape::capsule_z(0.0, ball.radius);
            world.colliders[own.collider].set_shape(capsule);
        }
        None if !met.shape().is_convex() && is_grain(collider) => {
            world
                .bodies
                .get_mut(own.body)
                .into_iter()
                .for_each(|body| body.set_angular_damping(GRAIN_SPIN_DAMPING));
        }
        _ => {}
    }
}
