//! Where to aim at something that moves.

use glam::Vec3;

/// Where and when a shot meets its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Meeting {
    /// The point to aim at, in metres.
    pub point: Vec3,
    /// Seconds until they meet.
    pub seconds: f32,
}

/// The earliest meeting of a shot that leaves `from` now, at `speed`, with a target that keeps its
/// velocity.
///
/// `None` if the shot can never catch it; aim at the target itself then.
pub fn meeting_point(
    from: Vec3,
    speed: f32,
    target: Vec3,
    target_velocity: Vec3,
) -> Option<Meeting> {
    // |offset + v t| = speed t is a t² + 2 b t + c = 0. This form of its earliest positive root holds as `a` passes
    // through 0, where the two are equally fast.
    let offset = (target - from).as_dvec3();
    let velocity = target_velocity.as_dvec3();
    let own_speed = f64::from(speed.max(0.0));
    let a = velocity.length_squared() - own_speed * own_speed;
    let b = offset.dot(velocity);
    let c = offset.length_squared();
    let seconds = if c == 0.0 {
        0.0
    } else {
        (c / ((b * b - a * c).sqrt() - b)) as f32
    };
    let point = target + target_velocity * seconds;
    (seconds >= 0.0 && point.is_finite()).then_some(Meeting { point, seconds })
}
