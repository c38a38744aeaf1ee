//! The impulse of a hit.

use glam::{Mat3, Vec3};
use rapier3d::dynamics::RigidBody;

/// One side of a hit, as its contact point feels it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactBody {
    pub velocity: Vec3,
    pub spin: Vec3,
    inverse_mass: Vec3,
    inverse_inertia: Mat3,
    /// From the centre of mass to the contact point.
    pub arm: Vec3,
}

impl ContactBody {
    pub const FIXED: Self = Self {
        velocity: Vec3::ZERO,
        spin: Vec3::ZERO,
        inverse_mass: Vec3::ZERO,
        inverse_inertia: Mat3::ZERO,
        arm: Vec3::ZERO,
    };

    /// A mass that contact never turns.
    pub fn point_mass(mass: f32, velocity: Vec3) -> Self {
        Self {
            velocity,
            inverse_mass: Vec3::splat(1.0 / mass),
            ..Self::FIXED
        }
    }

    /// `point` is where the contact is on the body as it stands now.
    pub fn of_body(body: &RigidBody, point: Vec3) -> Self {
        let side = Self {
            velocity: body.linvel(),
            spin: body.angvel(),
            arm: point - body.center_of_mass(),
            ..Self::FIXED
        };
        if !body.is_dynamic() {
            return side;
        }
        let mass = body.mass_properties();
        let i = &mass.effective_world_inv_inertia;
        let inverse_inertia = Mat3::from_cols_array(&[
            i.m11, i.m12, i.m13, i.m12, i.m22, i.m23, i.m13, i.m23, i.m33,
        ]);
        Self {
            inverse_mass: mass.effective_inv_mass,
            inverse_inertia,
            ..side
        }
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

    fn push(&mut self, impulse: Vec3) {
        self.velocity += self.inverse_mass * impulse;
        self.spin += self.inverse_inertia * self.arm.cross(impulse);
    }
}

/// Bounces `own` off `other`, whose unit `normal` points at it. Two that are not closing are left
/// alone.
pub(crate) fn exchange_impulse(
    own: &mut ContactBody,
    other: &mut ContactBody,
    normal: Vec3,
    restitution: f32,
    friction: f32,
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
pub(crate) fn rebound(velocity: Vec3, normal: Vec3, restitution: f32, friction: f32) -> Vec3 {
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
            let mut floor = ContactBody::FIXED;
            exchange_impulse(&mut own, &mut floor, Vec3::Y, 0.5, friction);
            assert!(own.velocity.distance(wanted) < 1e-6);
            assert!(rebound(velocity, Vec3::Y, 0.5, friction).distance(wanted) < 1e-6);
        }
    }
}
