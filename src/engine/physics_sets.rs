//! For hosts that hold rapier's sets separately.

use std::mem::swap;
use std::ops::{Deref, DerefMut};

use glam::Vec3;
use rapier3d::prelude::{
    BroadPhaseBvh, ColliderSet, ImpulseJointSet, IntegrationParameters, IslandManager,
    MultibodyJointSet, NarrowPhase, PhysicsPipeline, PhysicsWorld, RigidBodySet, SoftBodySet,
};

/// rapier's sets, borrowed from wherever you keep them. Its [`world`](Self::world) goes wherever
/// flak takes a `PhysicsWorld`.
///
/// ```
/// # use flak::{PhysicsSets, Simulation, rapier3d::prelude::CCDSolver};
/// fn step(fx: &mut Simulation, mut sets: PhysicsSets<'_>, ccd: &mut CCDSolver) {
///     fx.before_physics(&mut sets.world());
///     sets.pipeline.step(
///         sets.gravity, sets.integration_parameters, sets.islands, sets.broad_phase,
///         sets.narrow_phase, sets.bodies, sets.colliders, sets.impulse_joints,
///         sets.multibody_joints, sets.soft_bodies, ccd, &fx.hooks(&()), &(),
///     );
///     fx.after_physics(&mut sets.world());
/// }
/// ```
#[allow(
    missing_docs,
    reason = "the fields are those of rapier's `PhysicsWorld`"
)]
pub struct PhysicsSets<'a> {
    pub gravity: Vec3,
    pub integration_parameters: &'a IntegrationParameters,
    /// flak never steps it, but asks it which bodies it has put in quarantine.
    pub pipeline: &'a mut PhysicsPipeline,
    pub islands: &'a mut IslandManager,
    pub broad_phase: &'a mut BroadPhaseBvh,
    pub narrow_phase: &'a mut NarrowPhase,
    pub bodies: &'a mut RigidBodySet,
    pub colliders: &'a mut ColliderSet,
    pub impulse_joints: &'a mut ImpulseJointSet,
    pub multibody_joints: &'a mut MultibodyJointSet,
    pub soft_bodies: &'a mut SoftBodySet,
}

impl<'a> PhysicsSets<'a> {
    /// The sets as one world, until it is dropped. Nothing in them is copied, so the cost does not
    /// depend on their size.
    pub fn world(&mut self) -> impl DerefMut<Target = PhysicsWorld> + use<'_, 'a> {
        let mut world = PhysicsWorld {
            gravity: self.gravity,
            integration_parameters: *self.integration_parameters,
            ..PhysicsWorld::new()
        };
        self.swap_with(&mut world);
        Lent { sets: self, world }
    }

    fn swap_with(&mut self, world: &mut PhysicsWorld) {
        swap(self.pipeline, &mut world.physics_pipeline);
        swap(self.islands, &mut world.islands);
        swap(self.broad_phase, &mut world.broad_phase);
        swap(self.narrow_phase, &mut world.narrow_phase);
        swap(self.bodies, &mut world.bodies);
        swap(self.colliders, &mut world.colliders);
        swap(self.impulse_joints, &mut world.impulse_joints);
        swap(self.multibody_joints, &mut world.multibody_joints);
        swap(self.soft_bodies, &mut world.soft_bodies);
    }
}

impl std::fmt::Debug for PhysicsSets<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PhysicsSets").finish_non_exhaustive()
    }
}

/// It gives the sets back when it is dropped, even in a panic.
struct Lent<'s, 'a> {
    sets: &'s mut PhysicsSets<'a>,
    world: PhysicsWorld,
}

impl Deref for Lent<'_, '_> {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.world
    }
}

impl DerefMut for Lent<'_, '_> {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.world
    }
}

impl Drop for Lent<'_, '_> {
    fn drop(&mut self) {
        self.sets.swap_with(&mut self.world);
    }
}
