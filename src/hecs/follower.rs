//! The kinematic body that carries a [`Collider`](super::Collider) after its entity.
//!
//! It moves by velocity, and not by being placed. That lets it push what is in its way, and spreads
//! a frame's motion over all of that frame's steps.

use glam::{Quat, Vec3};
use rapier3d::prelude::{
    Collider, ColliderHandle, IntegrationParameters, MassProperties, PhysicsWorld, Pose, RigidBody,
    RigidBodyBuilder, RigidBodyHandle,
};

use crate::math::Site;

/// A smaller gap, in metres or radians, is taken for rounding error. Chasing it would keep the
/// body awake, with all that rests on it.
const MIN_GAP: f32 = 1e-5;
/// The largest turn asked of one substep, in radians. Half a turn would take an infinite spin.
const MAX_SUBSTEP_TURN: f32 = 3.0;

/// The steps that an update is about to take.
#[derive(Clone, Copy)]
pub(super) struct FrameTime {
    pub steps: u32,
    pub seconds: f32,
}

/// Adds a body at `site`, with a copy of `collider` on it.
pub(super) fn insert(
    physics: &mut PhysicsWorld,
    collider: &Collider,
    site: &Site,
) -> (RigidBodyHandle, ColliderHandle) {
    // A body turns about its centre of mass. With that on the entity's origin, a collider that is
    // offset swings along its arc. The mass itself has no effect on a kinematic body.
    let offset = collider
        .position_wrt_parent()
        .unwrap_or(collider.position());
    let origin = offset.inverse().translation;
    let mut collider = collider.clone();
    collider.set_mass_properties(MassProperties::new(origin, 1.0, Vec3::ONE));
    let body = RigidBodyBuilder::kinematic_velocity_based()
        .pose(Pose::from_parts(site.position, site.rotation))
        .allow_fast_rotation(true);
    physics.insert(body, collider)
}

/// Gives `body` the velocities that bring it to `site` by the end of the frame. With no site, it
/// halts.
pub(super) fn steer(
    body: &mut RigidBody,
    site: Option<&Site>,
    frame: FrameTime,
    parameters: &IntegrationParameters,
) {
    if frame.steps == 0 {
        return;
    }
    let mut linear = Vec3::ZERO;
    let mut angular = Vec3::ZERO;
    if let Some(site) = site {
        // The host may have moved the centre of mass, by changing the collider or adding another.
        let centre = body.local_center_of_mass();
        let gap = site.position - body.translation()
            + (site.rotation * centre - *body.rotation() * centre);
        // rapier caps the speed of every body, so this one jumps the part that it could not travel.
        let travel = gap.clamp_length_max(parameters.max_linear_velocity() * frame.seconds);
        if travel != gap {
            body.set_translation(body.translation() + gap - travel, true);
        }
        if travel.length() >= MIN_GAP {
            linear = travel / frame.seconds;
        }
        let substeps = frame.steps as f32 * parameters.num_solver_iterations.max(1) as f32;
        angular = spin_for(
            site.rotation * body.rotation().inverse(),
            substeps,
            frame.seconds,
        );
    }
    if linear != body.linvel() || angular != body.angvel() {
        body.set_linvel(linear, true);
        body.set_angvel(angular, true);
    }
}

/// The angular velocity with which rapier makes `turn`, the short way, in so many substeps.
fn spin_for(turn: Quat, substeps: f32, seconds: f32) -> Vec3 {
    let (axis, angle) = if turn.w < 0.0 { -turn } else { turn }.to_axis_angle();
    if angle < MIN_GAP {
        return Vec3::ZERO;
    }
    // In a substep of length h, rapier multiplies the rotation by the quaternion (w h / 2, 1) and
    // normalises it. That turns it by 2 atan(w h / 2), a little less than w h. This solves for w.
    let substep_turn = (angle / substeps).min(MAX_SUBSTEP_TURN);
    axis * (2.0 * libm::tanf(substep_turn / 2.0) * substeps / seconds)
}
