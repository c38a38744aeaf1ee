//! The impulses on colliders that stand for objects of another physics engine.

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, ContactManifold, FrictionModel, PhysicsWorld};

use super::{Surfaces, pose_of};

/// A push that a [mirrored](crate::Surface::mirrored) collider was given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impulse {
    /// What was pushed.
    pub collider: ColliderHandle,
    /// The tag of its [`Surface`](crate::Surface), if it has one.
    pub tag: Option<u64>,
    /// Where, in metres. For a `Blast` it is the centre of mass.
    pub point: Vec3,
    /// In N·s, along the world's axes.
    pub impulse: Vec3,
}

impl Surfaces {
    /// Adds an impulse to `list`, if it is on a mirrored collider.
    #[inline]
    pub fn report_impulse(
        &self,
        collider: ColliderHandle,
        point: Vec3,
        impulse: Vec3,
        list: &mut Vec<Impulse>,
    ) {
        if let Some(tag) = self.tag_of_mirror(collider)
            && impulse != Vec3::ZERO
            && impulse.is_finite()
        {
            list.push(Impulse {
                collider,
                tag,
                point,
                impulse,
            });
        }
    }

    /// Adds what the `Rigid` particles that are awake have pressed on mirrored colliders with, in
    /// the step that rapier has just taken.
    pub fn report_solved_impulses(&self, world: &PhysicsWorld, list: &mut Vec<Impulse>) {
        if !self.has_mirrors() {
            return;
        }
        for particle in self.particles() {
            let body = world.bodies.get(particle.body);
            if body.is_none_or(|body| body.is_sleeping()) {
                continue;
            }
            for pair in world.narrow_phase.contact_pairs_with(particle.handle) {
                let (other, sign) = match pair.collider1 == particle.handle {
                    true => (pair.collider2, -1.0),
                    false => (pair.collider1, 1.0),
                };
                let manifolds = pair.solver_manifolds().iter();
                for (point, impulse) in manifolds.filter_map(|each| solved(each, world)) {
                    self.report_impulse(other, point, impulse * sign, list);
                }
            }
        }
    }
}

/// The centre of pressure of a manifold, and the impulse on its first collider.
fn solved(manifold: &ContactManifold, world: &PhysicsWorld) -> Option<(Vec3, Vec3)> {
    let is_per_point = world.integration_parameters.friction_model == FrictionModel::Coulomb;
    let mut pressed = 0.0;
    let mut moment = Vec3::ZERO;
    let mut last_pressed = 0.0;
    let mut last_friction = Vec3::ZERO;
    for contact in &manifold.data.solver_contacts {
        let [index] = contact.contact_indices();
        let solved = &manifold.points.get(index as usize)?.data;
        let (point, _) = manifold
            .data
            .solver_contact_world_points(contact, &world.bodies);
        pressed += solved.impulse;
        moment += point * solved.impulse;
        last_pressed += solved.warmstart_impulse;
        // Otherwise each point has a copy of the whole.
        last_friction *= f32::from(is_per_point);
        last_friction += solved.warmstart_tangent_world;
    }
    // rapier keeps only its last substep's friction, so all are taken to have had that share.
    let grip = last_friction / last_pressed.max(f32::MIN_POSITIVE);
    (pressed > 0.0).then(|| (moment / pressed, (grip - manifold.data.normal) * pressed))
}

/// Where a blast pushes a collider, and the mass that it has there. That is 0 if it has none.
pub(crate) fn centre_and_mass(handle: ColliderHandle, world: &PhysicsWorld) -> Option<(Vec3, f32)> {
    let collider = world.colliders.get(handle)?;
    let parent = collider.parent().and_then(|body| world.bodies.get(body));
    let (pose, properties) = match parent {
        Some(body) => (*body.position(), body.mass_properties().local_mprops),
        None => (pose_of(collider, world), collider.mass_properties()),
    };
    Some((pose * properties.local_com, properties.mass()))
}
