//! Pushes whatever kind of body a collider belongs to.
//!
//! Only a free body can simply be given a velocity. rapier works out a multibody link's from its
//! joints, and a soft body's from its particles.

use glam::{Mat3, Vec3};
use rapier3d::na::{DMatrix, Vector3};
use rapier3d::prelude::{MultibodyIndex, PhysicsWorld, RigidBodyHandle, SoftBody, SoftBodyHandle};

use super::ContactBody;

/// A dynamic body, at the point where it is pushed.
pub(crate) struct HostBody {
    pub contact: ContactBody,
    kind: BodyKind,
}

enum BodyKind {
    Free(RigidBodyHandle),
    Link {
        body: RigidBodyHandle,
        multibody: MultibodyIndex,
        /// What a unit impulse along each axis adds to the speed of each joint.
        response: DMatrix<f32>,
    },
    Soft(SoftBodyHandle, Dent),
}

impl HostBody {
    /// `point` is on the body as it stands now. `None` if nothing can push it.
    pub fn at(handle: RigidBodyHandle, point: Vec3, world: &mut PhysicsWorld) -> Option<Self> {
        let body = world.bodies.get(handle).filter(|body| body.is_dynamic())?;
        if let Some(soft) = body.soft_body() {
            let particles = world.soft_bodies.get(soft)?;
            let dent = Dent::new(particles, point);
            return Some(Self {
                contact: dent.contact(particles),
                kind: BodyKind::Soft(soft, dent),
            });
        }
        match world.multibody_joints.rigid_body_link(handle) {
            Some(&link) => Self::link(handle, link.multibody, link.id, point, world),
            None => Some(Self {
                contact: ContactBody::of_body(body, point),
                kind: BodyKind::Free(handle),
            }),
        }
    }

    /// With `J` the point's Jacobian and `M` the joints' mass matrix, an impulse `p` adds
    /// `M⁻¹ Jᵀ p` to the joints' speeds, and so `J M⁻¹ Jᵀ p` to the point's velocity.
    fn link(
        body: RigidBodyHandle,
        index: MultibodyIndex,
        link: usize,
        point: Vec3,
        world: &mut PhysicsWorld,
    ) -> Option<Self> {
        let multibody = world.multibody_joints.get_multibody_mut(index)?;
        // The Jacobians are stale if the host has only just joined it.
        multibody.forward_kinematics(&world.bodies, true);
        let count = multibody.ndofs();
        let mut mass = DMatrix::from_diagonal(&multibody.armature().rows(0, count));
        let mut driven = Vec::new();
        for (id, each) in multibody.links().enumerate() {
            let properties = &world
                .bodies
                .get(each.rigid_body_handle())?
                .mass_properties()
                .local_mprops;
            let rotation = Mat3::from_quat(each.local_to_world().rotation);
            let inertia = rotation * properties.reconstruct_inertia_matrix() * rotation.transpose();
            let linear = multibody.body_jacobian(id).rows(0, 3);
            let angular = multibody.body_jacobian(id).rows(3, 3);
            mass += linear.transpose() * linear * properties.mass();
            mass += angular.transpose()
                * DMatrix::from_column_slice(3, 3, &inertia.to_cols_array())
                * angular;
            if each.joint().kinematic {
                driven.extend(each.assembly_id()..each.assembly_id() + each.joint().ndofs());
            }
        }
        let arm = point - world.bodies.get(body)?.center_of_mass();
        let own = multibody.body_jacobian(link);
        let across = Vector3::from(arm.to_array()).cross_matrix();
        let mut jacobian = DMatrix::from_iterator(
            3,
            count,
            (own.fixed_rows::<3>(0) - across * own.fixed_rows::<3>(3))
                .iter()
                .copied(),
        );
        let velocity = Vec3::from_slice((&jacobian * multibody.generalized_velocity()).as_slice());
        // A kinematic joint takes no part.
        for joint in driven {
            jacobian.column_mut(joint).fill(0.0);
            mass.column_mut(joint).fill(0.0);
            mass.row_mut(joint).fill(0.0);
            mass[(joint, joint)] = 1.0;
        }
        let response = mass
            .cholesky()
            .filter(|_| count > 0)?
            .solve(&jacobian.transpose());
        let inverse_mass = Mat3::from_cols_slice((&jacobian * &response).as_slice());
        Some(Self {
            contact: ContactBody {
                inverse_mass,
                ..ContactBody::unyielding(velocity)
            },
            kind: BodyKind::Link {
                body,
                multibody: index,
                response,
            },
        })
    }

    /// Hands the world what `contact` has been given.
    pub fn apply(&self, world: &mut PhysicsWorld) {
        let impulse = self.contact.impulse;
        if !impulse.is_finite() {
            return;
        }
        match &self.kind {
            BodyKind::Free(body) => world
                .bodies
                .get_mut(*body)
                .into_iter()
                .for_each(|body| self.contact.apply_to(body)),
            BodyKind::Link {
                body,
                multibody,
                response,
            } => {
                if let Some(multibody) = world.multibody_joints.get_multibody_mut(*multibody) {
                    let mut speeds = multibody.generalized_velocity_mut();
                    speeds += response * Vector3::from(impulse.to_array());
                }
                world
                    .bodies
                    .get_mut(*body)
                    .into_iter()
                    .for_each(|body| body.wake_up(true));
            }
            BodyKind::Soft(soft, dent) => {
                let Some(soft) = world.soft_bodies.get_mut(*soft) else {
                    return;
                };
                for index in 0..soft.num_particles() {
                    soft.apply_particle_impulse(index, impulse * dent.share(soft, index), true);
                }
            }
        }
    }
}

/// How an impulse at a point is shared among a soft body's particles: the nearer take more.
struct Dent {
    point: Vec3,
    /// A particle that is this far off takes half as much for its mass.
    radius: f32,
    total_weight: f32,
}

impl Dent {
    fn new(soft: &SoftBody, point: Vec3) -> Self {
        let mean = soft
            .particle_positions()
            .map(|position| position.distance(point))
            .sum::<f32>()
            / soft.num_particles() as f32;
        let unscaled = Self {
            point,
            radius: (mean / 2.0).max(1e-6),
            total_weight: 1.0,
        };
        Self {
            total_weight: (0..soft.num_particles())
                .map(|index| unscaled.share(soft, index))
                .sum(),
            ..unscaled
        }
    }

    fn share(&self, soft: &SoftBody, index: usize) -> f32 {
        let particle = &soft.particles()[index];
        particle.mass()
            / (1.0 + particle.position().distance_squared(self.point) / (self.radius * self.radius))
            / self.total_weight
    }

    /// The point moves as its particles do, by their shares, so a hit adds no energy.
    fn contact(&self, soft: &SoftBody) -> ContactBody {
        let mut velocity = Vec3::ZERO;
        let mut inverse_mass = 0.0;
        for (index, particle) in soft.particles().iter().enumerate() {
            let share = self.share(soft, index);
            velocity += particle.velocity() * share;
            inverse_mass += particle.inv_mass() * share * share;
        }
        ContactBody::point_mass(1.0 / inverse_mass, velocity)
    }
}

/// Gives a body the impulse that `impulse_at` has for its centre, as long as that gains it no more
/// than `max_speed`. Each particle of a soft body takes its share of the impulse at its own place.
pub(crate) fn blast_host_body(
    handle: RigidBodyHandle,
    impulse_at: impl Fn(Vec3) -> Option<Vec3>,
    max_speed: f32,
    world: &mut PhysicsWorld,
) {
    let Some(body) = world.bodies.get(handle) else {
        return;
    };
    let limited = |impulse: Vec3, inverse_mass: Mat3| {
        let gain = (inverse_mass.as_dmat3() * impulse.as_dvec3()).length();
        impulse * (f64::from(max_speed) / gain).min(1.0) as f32
    };
    if let Some(soft) = body
        .soft_body()
        .and_then(|soft| world.soft_bodies.get_mut(soft))
    {
        let inverse_mass = Mat3::IDENTITY / soft.mass();
        for index in 0..soft.num_particles() {
            if let Some(impulse) =
                impulse_at(soft.particle_position(index)).filter(|_| inverse_mass.is_finite())
            {
                let gain = inverse_mass * limited(impulse, inverse_mass);
                soft.apply_particle_impulse(index, gain * soft.particles()[index].mass(), true);
            }
        }
        return;
    }
    let centre = body.center_of_mass();
    if let Some(impulse) = impulse_at(centre)
        && let Some(mut pushed) = HostBody::at(handle, centre, world)
    {
        pushed
            .contact
            .push(limited(impulse, pushed.contact.inverse_mass));
        pushed.apply(world);
    }
}

/// The body itself, unless it is one of the several that stand for a soft body: then the first of
/// those.
pub(crate) fn whole_body(handle: RigidBodyHandle, world: &PhysicsWorld) -> RigidBodyHandle {
    let soft = world
        .bodies
        .get(handle)
        .and_then(|body| world.soft_bodies.get(body.soft_body()?));
    soft.map_or(handle, SoftBody::root_body)
}
