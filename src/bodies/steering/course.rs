//! The velocity that each goal asks for, before flocks, obstacles and limits have their say.

use glam::Vec3;

use crate::guidance::{Limits, arrival_velocity};

/// One guided body at the start of a step, with its limits scaled.
#[derive(Clone, Copy)]
pub(super) struct Craft {
    pub position: Vec3,
    pub velocity: Vec3,
    pub target: Vec3,
    pub target_velocity: Vec3,
    /// Gravity and steady forces.
    pub pull: Vec3,
    pub limits: Limits,
    /// Radians a second; 0 for no limit.
    pub turn_rate: f32,
    /// Seconds that it needs to turn round before it can brake; 0 unless its thrust is `Forward`.
    pub turnaround: f32,
    pub scale: f32,
    pub dt: f32,
}

impl Craft {
    #[inline(always)]
    pub fn arrive(&self) -> Vec3 {
        self.approach(self.target - self.position, self.target_velocity, self.pull, self.limits)
    }

    #[inline(always)]
    fn approach(&self, offset: Vec3, goal_velocity: Vec3, pull: Vec3, limits: Limits) -> Vec3 {
        if self.turnaround == 0.0 {
            return arrival_velocity(offset, goal_velocity, pull, limits, self.dt);
        }
        // It coasts for T as it turns, then brakes: e = v T + v² / 2a.
        let (toward, distance) = offset.normalize_and_length();
        let braking = 0.9 * (limits.max_accel - pull.length()).max(0.1 * limits.max_accel);
        let coasting = braking * self.turnaround;
        let safe = (coasting * coasting + 2.0 * braking * distance).sqrt() - coasting;
        (goal_velocity + toward * safe).clamp_length_max(limits.max_speed)
    }

    /// It arrives at the nearest point of the ring, in a frame that goes round with the ring.
    pub fn orbit(&self, radius: f32, speed: f32) -> Vec3 {
        let from_centre = self.position - self.target;
        let (out, radius) = (from_centre.with_y(0.0).normalize_or(Vec3::X), (radius * self.scale).max(1e-3));
        // No faster than it can hold the circle, with something left to steer by.
        let spare = (self.limits.max_accel.powi(2) - self.pull.length_squared()).max(0.0).sqrt();
        let fastest = (0.8 * spare * radius).sqrt().min(self.limits.max_speed);
        let speed = (speed * self.scale).clamp(-fastest, fastest);
        // A step is a chord, which points half the step's angle inward of the tangent.
        let along = Vec3::Y.cross(out) * speed - out * (speed * speed * self.dt / (2.0 * radius));
        self.approach(
            out * radius - from_centre,
            self.target_velocity + along,
            self.pull + out * (speed * speed / radius),
            self.limits,
        )
    }

    /// Where it will meet its target, if it speeds up all the way there.
    pub fn meeting_point(&self) -> Vec3 {
        let (offset, Limits { max_accel: accel, max_speed: top }) = (self.target - self.position, self.limits);
        if self.target_velocity == Vec3::ZERO {
            return self.target;
        }
        let speed = self.velocity.length().min(top);
        let flown = |seconds: f32| {
            let speeding = seconds.min((top - speed) / accel);
            let last = speed + accel * speeding;
            (speed.midpoint(last) * speeding + last * (seconds - speeding), last)
        };
        // Newton's method on the distance flown less the distance to be flown, from a guess that is too soon.
        let closing = speed + self.target_velocity.length();
        let mut seconds =
            2.0 * offset.length() / (closing + (closing * closing + 2.0 * accel * offset.length()).sqrt());
        for _ in 0..5 {
            let ((distance, last_speed), (toward, needed)) =
                (flown(seconds), (offset + self.target_velocity * seconds).normalize_and_length());
            let gaining = last_speed - toward.dot(self.target_velocity);
            let next = if gaining > 1e-3 { seconds + (needed - distance) / gaining } else { 2.0 * seconds };
            seconds = next.min(4.0 * seconds).max(seconds / 4.0);
        }
        Some(self.target + self.target_velocity * seconds)
            .filter(|point| point.length_squared() < 1e30)
            .unwrap_or(self.target)
    }

    /// Heads for `point`, as fast as it can be going in `horizon` seconds.
    pub fn intercept(&self, point: Vec3, horizon: f32) -> Vec3 {
        let speed = (self.velocity.length() + self.limits.max_accel * horizon).min(self.limits.max_speed);
        (point - self.position).normalize_or(self.velocity.normalize_or_zero()) * speed
    }

    /// Whether `point` is so far inside its turning circle that turning would only orbit it. Once that is so, it
    /// stays so until the point is well outside again.
    pub fn cannot_turn_to(&self, point: Vec3, reach: f32, could_not: bool) -> bool {
        let ((heading, speed), offset) = (self.velocity.normalize_and_length(), point - self.position);
        let Some(inward) = offset.reject_from_normalized(heading).try_normalize().filter(|_| self.turn_rate > 0.0)
        else {
            return could_not;
        };
        let sideways = (self.limits.max_accel - self.pull.length()).max(0.1 * self.limits.max_accel);
        let radius = (speed / self.turn_rate).max(speed * speed / sideways);
        offset.distance(inward * radius) < if could_not { 1.15 * radius } else { radius - 0.8 * reach }
    }
}
