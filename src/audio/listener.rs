//! The listener, and the gain of a sound in each of its ears.

use glam::{Quat, Vec3};

use super::AudioError;
use crate::defs::Viewpoint;
use crate::math::Site;

/// Sounds nearer than this many metres drift to the middle, so that one passing through the head
/// does not flip.
const HEAD_RADIUS: f32 = 0.1;
/// At this pan a sound at one side is 4.4 times as loud in that ear, and the other still hears it.
const WIDEST_PAN: f32 = 0.9;

/// Where sounds are heard from. The default is the origin, facing -Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Listener {
    /// In metres.
    pub position: Vec3,
    /// It faces -Z, and its right ear is on +X.
    pub rotation: Quat,
}

impl Listener {
    /// A listener at `position`, facing -Z.
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY,
        }
    }

    /// Faces along `direction`, with +Y as near up as it can be. Zero leaves it as it is.
    #[must_use]
    pub fn facing(self, direction: Vec3) -> Self {
        Site::at(self.position)
            .rotated(self.rotation)
            .facing(direction)
            .into()
    }

    /// As [`facing`](Self::facing), in a world whose [`up`](crate::Settings::up) is not +Y.
    #[must_use]
    pub fn facing_with_up(self, direction: Vec3, up: Vec3) -> Self {
        Site::at(self.position)
            .rotated(self.rotation)
            .facing_with_up(direction, up.normalize_or(Vec3::Y))
            .into()
    }

    /// Takes a whole rotation, for a listener that can roll.
    #[must_use]
    pub fn rotated(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    pub(super) fn checked(self) -> Result<Self, AudioError> {
        if !self.position.is_finite() {
            return Err(AudioError::NotFinite("listener.position"));
        }
        if !self.rotation.is_finite() {
            return Err(AudioError::NotFinite("listener.rotation"));
        }
        Ok(self.rotated(Quat::from_vec4(
            glam::Vec4::from(self.rotation).normalize_or(glam::Vec4::W),
        )))
    }

    /// The left and right gains of a source, at equal power. Straight ahead and within `near`, both
    /// are its amplitude.
    pub(super) fn gains(&self, source: &Emitter) -> [f32; 2] {
        let offset = source.position - self.position;
        let distance = offset.length();
        let falloff = if distance <= source.near {
            1.0
        } else if distance < source.far {
            ((source.far - distance) / (source.far - source.near)).powi(2)
        } else {
            return [0.0; 2];
        };
        let side = offset.dot(self.rotation * Vec3::X) / distance.max(HEAD_RADIUS);
        let pan = WIDEST_PAN * side.clamp(-1.0, 1.0);
        [1.0 - pan, 1.0 + pan].map(|power| source.amplitude * falloff * power.sqrt())
    }
}

impl From<Site> for Listener {
    fn from(site: Site) -> Self {
        Self::at(site.position).rotated(site.rotation)
    }
}

impl From<Viewpoint> for Listener {
    fn from(camera: Viewpoint) -> Self {
        Self::at(camera.at).facing(camera.look_at - camera.at)
    }
}

/// A point that makes a sound.
#[derive(Clone, Copy)]
pub(super) struct Emitter {
    pub position: Vec3,
    pub amplitude: f32,
    pub near: f32,
    pub far: f32,
}
