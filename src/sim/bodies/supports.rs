//! The surfaces that a body rests or slides on, and what they do to its motion.

use glam::Vec3;
use rapier3d::geometry::ColliderHandle;
use smallvec::SmallVec;

use crate::collision::Obstacle;

/// The most surfaces that a body rests on at once, and so the most legs in its path.
pub(super) const MOST_SUPPORTS: usize = 4;
/// In a corner, leaving one surface can mean entering another, so they are gone over this many
/// times.
const CORNER_ROUNDS: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Support<'a> {
    pub obstacle: Obstacle<'a>,
    pub normal: Vec3,
    pub friction: f32,
    /// The metres between the two.
    pub gap: f32,
}

#[derive(Default)]
pub(super) struct Supports<'a>(pub SmallVec<[Support<'a>; MOST_SUPPORTS]>);

/// A velocity for each support.
type SurfaceVelocities = [Vec3; MOST_SUPPORTS];

impl Supports<'_> {
    pub fn include(&self, collider: ColliderHandle) -> bool {
        self.0
            .iter()
            .any(|support| support.obstacle.handle == collider)
    }

    fn velocities(&self, of: impl Fn(&Obstacle<'_>) -> Vec3) -> SurfaceVelocities {
        std::array::from_fn(|index| {
            self.0
                .get(index)
                .map_or(Vec3::ZERO, |support| of(&support.obstacle))
        })
    }

    /// Takes out of a velocity what would go into the surfaces, and returns how much each took.
    fn press(&self, surfaces: &SurfaceVelocities, velocity: &mut Vec3) -> [f32; MOST_SUPPORTS] {
        let mut pressed = [0.0; MOST_SUPPORTS];
        for _ in 0..if self.0.len() > 1 { CORNER_ROUNDS } else { 1 } {
            for ((support, surface), pressed) in self.0.iter().zip(surfaces).zip(&mut pressed) {
                let closing = (*surface - *velocity).dot(support.normal).max(0.0);
                *velocity += support.normal * closing;
                *pressed += closing;
            }
        }
        pressed
    }

    /// Takes out of a leg's travel what would go into the supports.
    pub fn deflect(&self, position: Vec3, span: [f32; 2], mut travel: Vec3) -> Vec3 {
        self.press(
            &self.velocities(|obstacle| obstacle.carry(position, span)),
            &mut travel,
        );
        travel
    }

    /// Takes out of a leg's first and last velocities what would go into the supports, and what
    /// friction stops. Returns the leg's travel.
    pub fn slide(&self, position: Vec3, span: [f32; 2], [first, last]: &mut [Vec3; 2]) -> Vec3 {
        let before = self.velocities(|obstacle| obstacle.velocity_at(position, span[0]));
        let after = self.velocities(|obstacle| {
            obstacle.velocity_at(position + obstacle.carry(position, span), span[1])
        });
        self.press(&before, first);
        let pressed = self.press(&after, last);
        for (index, support) in self.0.iter().enumerate() {
            let slip = (*last - after[index]).reject_from_normalized(support.normal);
            *last -= slip.clamp_length_max((support.friction * pressed[index]).max(0.0));
            // One that ends the leg pressed on a surface has been on it all along, even if that is
            // dropping away ever faster.
            if pressed[index] > 0.0 {
                *first += support.normal * (before[index] - *first).dot(support.normal);
            }
        }
        self.press(&before, first);
        self.press(&after, last);
        // It goes as the first surface does, and then by its own speed over that. So what friction
        // holds on a turning deck follows the arc, and does not creep outward.
        let carried = self
            .0
            .first()
            .map_or(Vec3::ZERO, |support| support.obstacle.carry(position, span));
        carried + (*first - before[0]).midpoint(*last - after[0]) * (span[1] - span[0])
    }
}
