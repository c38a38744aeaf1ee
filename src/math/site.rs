//! Where actions run.

use glam::{Quat, Vec3, Vec4};

use super::Key;

/// Where an effect plays: a position, a rotation whose -Z is its direction, and a velocity.
///
/// One that has been given no whole rotation is kept level by the simulation that takes it, whatever
/// its [`up`](crate::Settings::up).
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Site {
    /// In metres. Default: the origin.
    pub position: Vec3,
    /// Default: facing -Z, with +Y up.
    pub rotation: Quat,
    /// What `inherit` takes its share of, in m/s. It does not move the site. Default: zero.
    pub velocity: Vec3,
    chosen: Chosen,
}

/// How much of a site's rotation the host has chosen. The rest follows from which way is up.
#[derive(Clone, Copy, Default)]
enum Chosen {
    #[default]
    Nothing,
    Direction,
    Rotation,
}

impl PartialEq for Site {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
            && self.rotation == other.rotation
            && self.velocity == other.velocity
    }
}

impl std::fmt::Debug for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Site")
            .field("position", &self.position)
            .field("rotation", &self.rotation)
            .field("velocity", &self.velocity)
            .finish()
    }
}

impl Site {
    pub(crate) fn mix_into(&self, key: Key) -> Key {
        key.with_vectors([self.position, self.velocity])
            .with_floats(self.rotation.to_array())
    }

    /// A site at rest that faces -Z.
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }

    /// Turns it to a direction of any length, with its +Y as near up as it can be. Zero leaves it as
    /// it is.
    #[must_use]
    pub fn facing(self, direction: Vec3) -> Self {
        self.facing_with_up(direction, Vec3::Y)
    }

    pub(crate) fn facing_with_up(self, direction: Vec3, up: Vec3) -> Self {
        match direction.try_normalize() {
            Some(direction) => Self {
                rotation: look_along(direction, up),
                chosen: Chosen::Direction,
                ..self
            },
            None if direction.is_finite() => self,
            // Kept, so that the call that takes this site can refuse it.
            None => self.rotated(Quat::NAN),
        }
    }

    /// Sets its whole rotation, where [`facing`](Self::facing) sets only the direction.
    #[must_use]
    pub fn rotated(self, rotation: Quat) -> Self {
        Self {
            rotation,
            chosen: Chosen::Rotation,
            ..self
        }
    }

    /// The host's site in a world with this unit `up`, which it could not know when it was made.
    pub(crate) fn levelled(self, up: Vec3) -> Self {
        // The host may also have written to `rotation` directly.
        match self.chosen {
            _ if up == Vec3::Y => self,
            Chosen::Nothing if self.rotation == Quat::IDENTITY => self.rotated(upright(up)),
            Chosen::Direction if (self.rotation * Vec3::X).y.abs() < 1e-5 => {
                self.rotated(look_along(self.direction().normalize(), up))
            }
            _ => self,
        }
    }

    /// Sets its velocity, in m/s.
    #[must_use]
    pub fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// The unit direction that it faces.
    pub fn direction(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Where a point of the world is in the site's own frame.
    #[inline]
    pub(crate) fn to_local(self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position)
    }

    /// Undoes [`to_local`](Self::to_local).
    #[inline]
    pub(crate) fn to_world(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    pub(crate) fn lerp(&self, other: &Self, share: f32) -> Self {
        let same = self.rotation == other.rotation;
        Self {
            position: self.position + (other.position - self.position) * share,
            rotation: if same {
                self.rotation
            } else {
                self.rotation.slerp(other.rotation, share)
            },
            velocity: self.velocity + (other.velocity - self.velocity) * share,
            chosen: Chosen::Rotation,
        }
    }
}

/// The least turn that stands a thing along the unit vector `up`.
pub(crate) fn upright(up: Vec3) -> Quat {
    Quat::from_vec4(Vec3::Y.cross(up).extend(1.0 + up.y).normalize_or(Vec4::X))
}

/// The rotation that takes -Z to the unit vector `forward`, and +Y as near to `up` as it can.
#[inline]
pub(crate) fn look_along(forward: Vec3, up: Vec3) -> Quat {
    let mut right = forward.cross(up);
    if right.length_squared() < 1e-10 {
        let side = if forward.x.abs() < 0.9 {
            Vec3::X
        } else {
            Vec3::Z
        };
        right = side.reject_from_normalized(forward);
    }
    let y = right.cross(forward).normalize();
    let x = forward.cross(y);
    let z = -forward;
    // Each row is the quaternion times one of its own parts. The longest is the most exact, and
    // picking it from a table needs no branch.
    let sums = Vec3::new(y.z + z.y, z.x + x.z, x.y + y.x);
    let spin = Vec3::new(y.z - z.y, z.x - x.z, x.y - y.x);
    let rows = [
        Vec4::new(1.0 + x.x - y.y - z.z, sums.z, sums.y, spin.x),
        Vec4::new(sums.z, 1.0 - x.x + y.y - z.z, sums.x, spin.y),
        Vec4::new(sums.y, sums.x, 1.0 - x.x - y.y + z.z, spin.z),
        spin.extend(1.0 + x.x + y.y + z.z),
    ];
    let row = if z.z <= 0.0 {
        usize::from(y.y > x.x)
    } else {
        2 + usize::from(x.x + y.y > 0.0)
    };
    Quat::from_vec4(rows[row].normalize())
}

/// Turns of up to the root of this many radians are made by a series.
pub(crate) const SMALL_TURN_SQUARED: f32 = 0.1;

/// `rotation`, turned on about `turn` by its length in radians.
#[inline]
pub(crate) fn turned(rotation: Quat, turn: Vec3) -> Quat {
    let square = turn.length_squared();
    if square > SMALL_TURN_SQUARED {
        return (Quat::from_scaled_axis(turn) * rotation).normalize();
    }
    // For the small turn of one step, these series and one step of Newton's method on the length
    // are as exact.
    let sine = 0.5 - square * (1.0 / 48.0 - square * (1.0 / 3840.0));
    let cosine = 1.0 - square * (0.125 - square * (1.0 / 384.0));
    let product = Quat::from_vec4((turn * sine).extend(cosine)) * rotation;
    product * (1.5 - 0.5 * product.length_squared())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_faces_any_direction_with_its_right_hand_level() {
        for direction in [
            Vec3::X,
            Vec3::Y,
            Vec3::NEG_Y,
            Vec3::Z,
            Vec3::new(1.0, 2.0, -3.0),
            Vec3::new(1e-4, 1.0, 0.0),
        ] {
            let site = Site::default().facing(direction * 7.0);
            assert!(site.direction().distance(direction.normalize()) < 1e-5);
            assert!((site.rotation * Vec3::X).y.abs() < 1e-5);
            assert!((site.rotation * Vec3::Y).y > -1e-5);
        }
    }
}
