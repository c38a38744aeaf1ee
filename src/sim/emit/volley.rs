//! The positions, velocities and tints of one volley.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::defs::{Aim, Pattern, Region, Spawn};
use crate::math::{Key, Random, Site, TOP_SPEED, look_along};
use crate::sim::plays::ActionContext;

/// Tints multiply down a chain, so they are held to this to stay finite.
const BRIGHTEST_TINT: f32 = 1e6;
/// The golden angle as a share of a turn, which is 2 - φ.
const GOLDEN_TURN: f64 = 0.381_966_011_250_105;

/// One particle of a volley, ready for its store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Newborn {
    pub position: Vec3,
    pub velocity: Vec3,
    /// The unit direction that it was sent in, which it has even at rest.
    pub aim: Vec3,
    pub tint: Vec4,
    pub scale: f32,
    pub key: Key,
}

/// The particles that one run of a `Spawn` makes.
pub(crate) struct Volley<'a> {
    spawn: &'a Spawn,
    context: &'a ActionContext,
    key: Key,
    pub count: u32,
    scale: f32,
    /// The metres that a newborn needs between it and the surface that was hit.
    clearance: f32,
    aim: Vec3,
    /// Two unit vectors across `aim`, if there is a spread.
    across: (Vec3, Vec3),
    /// The radians by which the pattern has turned so far.
    twist: f32,
    /// The depth of the cap of the unit sphere that `spread` covers.
    spread: f32,
}

impl<'a> Volley<'a> {
    /// `target` is where the site's target is, if it has one.
    #[inline(always)]
    pub fn new(
        spawn: &'a Spawn,
        context: &'a ActionContext,
        key: Key,
        scale: f32,
        clearance: f32,
        target: Option<Vec3>,
    ) -> Self {
        let fewest = spawn.count.min as u32;
        let most = spawn.count.max as u32;
        let count = if fewest >= most {
            fewest
        } else {
            fewest + key.random().below(most - fewest + 1)
        };
        let Site {
            position,
            rotation,
            velocity,
        } = context.site;
        let forward = context.site.direction();
        let aim = match spawn.aim {
            Aim::Forward | Aim::Outward => forward,
            Aim::Back => -forward,
            Aim::Reflect => context
                .surface
                .map_or(velocity, |plane| velocity.reflect(plane.normal))
                .normalize_or(forward),
            Aim::Target => target.map_or(forward, |target| {
                (target - position - rotation * spawn.offset * scale).normalize_or(forward)
            }),
            Aim::Local { direction } => (rotation * direction).normalize_or(forward),
            Aim::World { direction } => direction.normalize_or(forward),
        };
        let seconds = context.time - context.began - spawn.timing.delay;
        let twist = if spawn.twist == 0.0 {
            0.0
        } else {
            (f64::from(spawn.twist) * seconds % 360.0).to_radians() as f32
        };
        let (spread, across) = if spawn.spread == 0.0 {
            Default::default()
        } else {
            (
                2.0 * (spawn.spread.to_radians() / 2.0).sin().powi(2),
                aim.any_orthonormal_pair(),
            )
        };
        Self {
            spawn,
            context,
            key,
            count,
            scale,
            clearance,
            aim,
            across,
            twist,
            spread,
        }
    }

    #[inline(always)]
    pub fn newborn(&self, index: u32) -> Newborn {
        let spawn = self.spawn;
        let site = &self.context.site;
        let key = self.key.with(index.into());
        let mut random = key.random();
        let place = place_in(spawn.from, &mut random);
        let mut position = site.position + site.rotation * ((spawn.offset + place) * self.scale);
        if let Some(plane) = self.context.surface {
            // A place under the surface is mirrored in it, so that a region that is half in the
            // surface stays evenly filled.
            let height = (position - plane.point).dot(plane.normal);
            position += plane.normal * (height.abs().max(self.clearance) - height);
        }
        let mut aim = if spawn.aim == Aim::Outward {
            (site.rotation * place).normalize_or(self.aim)
        } else {
            self.aim
        };
        if spawn.pattern.is_some() || self.twist != 0.0 {
            aim = self.in_pattern(aim, index);
        }
        if self.spread > 0.0 {
            let stray = random.on_cap(self.spread);
            let (u, v) = if aim == self.aim {
                self.across
            } else {
                aim.any_orthonormal_pair()
            };
            aim = u * stray.x + v * stray.y + aim * stray.z;
        }
        let velocity = (aim * (spawn.speed.sample(&mut random) * self.scale)
            + site.velocity * spawn.inherit)
            .clamp_length_max(TOP_SPEED);
        let tint = random.pick(&spawn.tint).map_or(self.context.tint, |tint| {
            (self.context.tint * *tint).clamp(Vec4::ZERO, Vec4::splat(BRIGHTEST_TINT))
        });
        Newborn {
            position,
            velocity,
            aim,
            tint,
            scale: self.scale,
            key,
        }
    }

    fn in_pattern(&self, aim: Vec3, index: u32) -> Vec3 {
        let up = self.context.site.rotation * Vec3::Y;
        let place = index as f32;
        let count = self.count as f32;
        let about_up = |angle: f32| Quat::from_axis_angle(up, angle + self.twist) * aim;
        match self.spawn.pattern {
            Some(Pattern::Fan { angle }) if angle >= 360.0 => about_up(TAU * place / count),
            Some(Pattern::Fan { angle }) if self.count > 1 => {
                about_up(angle.to_radians() * (0.5 - place / (count - 1.0)))
            }
            Some(Pattern::Fan { .. }) | None => about_up(0.0),
            Some(Pattern::Cone { half_angle }) => {
                let (sine, cosine) = half_angle.to_radians().sin_cos();
                look_along(aim, up)
                    * (Vec2::from_angle(TAU * place / count + self.twist) * sine).extend(-cosine)
            }
            Some(Pattern::Sphere) => {
                // A Fibonacci spiral: equal bands of height, each turned on by the golden angle.
                let height = 1.0 - (2.0 * place + 1.0) / count;
                let turn = (f64::from(index) * GOLDEN_TURN).fract() as f32 * TAU + self.twist;
                let round = Vec2::from_angle(turn) * (1.0 - height * height).max(0.0).sqrt();
                look_along(aim, up) * Vec3::new(-round.y, height, -round.x)
            }
        }
    }
}

/// A point of a region, in the site's frame.
#[inline(always)]
fn place_in(region: Region, random: &mut Random) -> Vec3 {
    match region {
        Region::Point => Vec3::ZERO,
        Region::Ball { radius } => random.on_sphere() * (radius * random.unit().cbrt()),
        Region::Shell { radius } => random.on_sphere() * radius,
        Region::Box { size } => {
            (Vec3::new(random.unit(), random.unit(), random.unit()) - 0.5) * size
        }
        Region::Disc { radius } => {
            (random.on_circle() * (radius * random.unit().sqrt())).extend(0.0)
        }
        Region::Ring { radius } => (random.on_circle() * radius).extend(0.0),
    }
}
