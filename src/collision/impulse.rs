//! The impulse of a hit.

use glam::{Mat3, Vec3};
use rapier3d::prelude::{CoefficientCombineRule, Collider, RigidBody};

use crate::program::CompiledSystem;

/// The friction and restitution between a particle and a collider.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coefficients {
    pub friction: f32,
    pub restitution: f32,
}

impl Coefficients {
    /// A particle's own rules. As between two colliders, the rule that rapier ranks higher holds.
    pub(super) const FRICTION_RULE: CoefficientCombineRule = CoefficientCombineRule::Average;
    pub(super) const RESTITUTION_RULE: CoefficientCombineRule = CoefficientCombineRule::Max;

    pub fn between_bodies(one: &CompiledSystem, other: &CompiledSystem) -> Self {
        Self {
            friction: one.friction.midpoint(other.friction),
            restitution: one.restitution.max(other.restitution),
        }
    }

    #[inline]
    pub fn between(system: &CompiledSystem, collider: &Collider) -> Self {
        let combine = CoefficientCombineRule::combine;
        Self {
            friction: combine(
                system.friction,
                collider.friction(),
                Self::FRICTION_RULE,
                collider.friction_combine_rule(),
            ),
            restitution: combine(
                system.restitution,
                collider.restitution(),
                Self::RESTITUTION_RULE,
                collider.restitution_combine_rule(),
            ),
        }
    }
}

/// One side of a hit, as its contact point feels it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactBody {
    pub velocity: Vec3,
    pub spin: Vec3,
    pub(super) inverse_mass: Mat3,
    pub(super) inverse_inertia: Mat3,
    /// From the centre of mass to the contact point.
    pub arm: Vec3,
    /// All that it has been given.
    pub impulse: Vec3,
}

impl ContactBody {
    /// Something that no impulse changes.
    pub fn unyielding(velocity: Vec3) -> Self {
        Self {
            velocity,
            spin: Vec3::ZERO,
            inverse_mass: Mat3::ZERO,
            inverse_inertia: Mat3::ZERO,
            arm: Vec3::ZERO,
            impulse: Vec3::ZERO,
        }
    }

    /// A mass that contact never turns.
    pub fn point_mass(mass: f32, velocity: Vec3) -> Self {
        Self {
            inverse_mass: Mat3::from_diagonal(Vec3::splat(1.0 / mass)),
            ..Self::unyielding(velocity)
        }
    }

    /// A free dynamic body. `point` is where the contact is on it as it stands now.
    pub fn of_body(body: &RigidBody, point: Vec3) -> Self {
        let mass = body.mass_properties();
        Self {
            spin: body.angvel(),
            inverse_mass: Mat3::from_diagonal(mass.effective_inv_mass),
            inverse_inertia: inverse_inertia_of(body),
            arm: point - body.center_of_mass(),
            ..Self::unyielding(body.linvel())
        }
    }

    /// The same, where only the part of an impulse that lies in a plane can move it.
    pub fn kept_to(mut self, plane: Option<Vec3>) -> Self {
        if let Some(normal) = plane {
            let across = Mat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
            let within = Mat3::IDENTITY - across;
            self.inverse_mass = within * self.inverse_mass * within;
        }
        self
    }

    pub fn apply_to(&self, body: &mut RigidBody) {
        if body.is_dynamic() && self.velocity.is_finite() && self.spin.is_finite() {
            body.set_linvel(self.velocity, true);
            body.set_angvel(self.spin, true);
        }
    }

    pub fn point_velocity(&self) -> Vec3 {
        self.velocity + self.spin.cross(self.arm)
    }

    /// The speed that the point gains along a unit `direction` from a unit impulse along it.
    fn give(&self, direction: Vec3) -> f32 {
        let lever = self.arm.cross(direction);
        direction.dot(self.inverse_mass * direction) + lever.dot(self.inverse_inertia * lever)
    }

    pub(super) fn push(&mut self, impulse: Vec3) {
        self.impulse += impulse;
        self.velocity += self.inverse_mass * impulse;
        self.spin += self.inverse_inertia * self.arm.cross(impulse);
    }
}

fn inverse_inertia_of(body: &RigidBody) -> Mat3 {
    let i = &body.mass_properties().effective_world_inv_inertia;
    Mat3::from_cols_array(&[
        i.m11, i.m12, i.m13, i.m12, i.m22, i.m23, i.m13, i.m23, i.m33,
    ])
}

/// Bounces `own` off `other`, whose unit `normal` points at it. Two that are not closing are left
/// alone.
pub(crate) fn exchange_impulse(
    own: &mut ContactBody,
    other: &mut ContactBody,
    normal: Vec3,
    Coefficients {
        restitution,
        friction,
    }: Coefficients,
) {
    let closing = (other.point_velocity() - own.point_velocity()).dot(normal);
    if closing <= 0.0 {
        return;
    }
    let pressed = push_apart(
        own,
        other,
        normal,
        (1.0 + restitution) * closing,
        f32::INFINITY,
    );
    let tangent_velocity =
        (other.point_velocity() - own.point_velocity()).reject_from_normalized(normal);
    let (along, speed) = tangent_velocity.normalize_and_length();
    push_apart(own, other, along, speed, friction * pressed);
    // Off the centre, friction can drive the point back in.
    let closing = (other.point_velocity() - own.point_velocity()).dot(normal);
    push_apart(own, other, normal, closing, f32::INFINITY);
}

/// The velocity that [`exchange_impulse`] leaves a point mass with, off something that cannot move.
pub(crate) fn rebound(
    velocity: Vec3,
    normal: Vec3,
    Coefficients {
        restitution,
        friction,
    }: Coefficients,
) -> Vec3 {
    let closing = -velocity.dot(normal);
    if closing <= 0.0 {
        return velocity;
    }
    let tangent_velocity = velocity + normal * closing;
    let lost =
        (friction * (1.0 + restitution) * closing / tangent_velocity.length().max(1e-20)).min(1.0);
    tangent_velocity * (1.0 - lost) + normal * (restitution * closing)
}

/// Gives `own` up to `speed` along `direction` relative to `other`, with an impulse of at most
/// `most`. Returns it.
fn push_apart(
    own: &mut ContactBody,
    other: &mut ContactBody,
    direction: Vec3,
    speed: f32,
    most: f32,
) -> f32 {
    if speed <= 0.0 {
        return 0.0;
    }
    let impulse = (speed / (own.give(direction) + other.give(direction))).min(most);
    if !impulse.is_finite() {
        return 0.0;
    }
    own.push(direction * impulse);
    other.push(direction * -impulse);
    impulse
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_bounce_a_point_mass_off_a_floor_as_coulomb_says() {
        // The floor gives 1.5 * 4 m/s, so friction takes up to 6 times its coefficient off the 3
        // m/s of slip.
        for (friction, tangent_velocity) in [(0.0, 3.0), (0.25, 1.5), (2.0, 0.0)] {
            let velocity = Vec3::new(3.0, -4.0, 0.0);
            let wanted = Vec3::new(tangent_velocity, 2.0, 0.0);
            let mut own = ContactBody::point_mass(7.0, velocity);
            let mut floor = ContactBody::unyielding(Vec3::ZERO);
            exchange_impulse(
                &mut own,
                &mut floor,
                Vec3::Y,
                Coefficients {
                    friction,
                    restitution: 0.5,
                },
            );
            assert!(own.velocity.distance(wanted) < 1e-6);
            assert!(
                rebound(
                    velocity,
                    Vec3::Y,
                    Coefficients {
                        friction,
                        restitution: 0.5
                    }
                )
                .distance(wanted)
                    < 1e-6
            );
        }
    }
}
