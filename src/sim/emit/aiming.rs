//! Turns an [`Aim`] into a direction.

use glam::{Quat, Vec3};

use crate::defs::Aim;
use crate::guidance::meeting_point;
use crate::sim::plays::ActionContext;

/// What is being aimed.
#[derive(Clone, Copy)]
pub(crate) struct Shooter {
    /// Where it leaves from.
    pub position: Vec3,
    /// Its own speed, and the velocity that is added to that.
    pub speed: f32,
    pub inherited: Vec3,
}

/// The unit direction. `target` is where the site's target is, if it has one.
#[inline(always)]
pub(crate) fn direction_of(
    aim: Aim,
    shooter: Shooter,
    context: &ActionContext,
    target: Option<Vec3>,
) -> Vec3 {
    let site = &context.site;
    let forward = site.direction();
    let toward = |point: Vec3| (point - shooter.position).normalize_or(forward);
    match aim {
        Aim::Forward | Aim::Outward => forward,
        Aim::Back => -forward,
        Aim::Reflect => match context.surface {
            // One that was caught up with from behind is already on its way out.
            Some(struck) if struck.incoming.dot(struck.normal) > 0.0 => {
                struck.incoming.normalize_or(struck.normal)
            }
            Some(struck) => struck
                .incoming
                .reflect(struck.normal)
                .normalize_or(struck.normal),
            None => site.velocity.normalize_or(forward),
        },
        Aim::Target => target.map_or(forward, toward),
        Aim::Local { direction } => (site.rotation * direction).normalize_or(forward),
        Aim::World { direction } => direction.normalize_or(forward),
        Aim::Nearest { .. } => context.target.map_or(forward, |found| {
            // It is led as seen from what carries the shot along.
            let velocity = context.target_velocity - shooter.inherited;
            let meeting = meeting_point(shooter.position, shooter.speed, found, velocity);
            toward(meeting.map_or(found, |meeting| meeting.point))
        }),
    }
}

/// The rotation that takes `aim` to the right by `turn` degrees about the up of `site`, and then
/// upward by `pitch`.
pub(crate) fn turn_and_pitch(aim: Vec3, site: Quat, turn: f32, pitch: f32) -> Quat {
    let up = site * Vec3::Y;
    let turn = Quat::from_axis_angle(up, -(turn % 360.0).to_radians());
    if pitch == 0.0 {
        return turn;
    }
    // An aim straight up or down has no right of its own.
    let right = Some(aim.cross(up))
        .filter(|right| right.length_squared() > 1e-10)
        .map_or(site * Vec3::X, Vec3::normalize);
    turn * Quat::from_axis_angle(right, (pitch % 360.0).to_radians())
}
