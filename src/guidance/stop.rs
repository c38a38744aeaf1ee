//! The law that turns and arrivals share: the fastest speed from which one can still stop.

/// How hard and how fast something may move or turn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// In m/s² or radians/s².
    pub max_accel: f32,
    /// In m/s or radians/s. Default: infinite.
    pub max_speed: f32,
}

impl Limits {
    /// A limit on acceleration alone.
    pub fn new(max_accel: f32) -> Self {
        Self {
            max_accel,
            max_speed: f32::INFINITY,
        }
    }

    /// Adds a limit on speed.
    #[must_use]
    pub fn with_max_speed(self, max_speed: f32) -> Self {
        Self { max_speed, ..self }
    }
}

/// The fastest speed to hold for this step, from which steps of `dt` can still stop at exactly
/// `distance`.
///
/// It approaches `sqrt(2 * max_accel * distance)` as steps get short, but unlike that it never
/// overshoots. It serves for angles as for lengths.
#[inline]
pub fn stopping_speed(distance: f32, max_accel: f32, dt: f32) -> f32 {
    if !(distance > 0.0 && max_accel > 0.0 && dt > 0.0) {
        return 0.0;
    }
    if distance <= max_accel * dt * dt {
        return distance / dt;
    }
    // Speed falls by u = a dt a step. From u (n + r), with n whole and r under 1, this step and the
    // n after it cover u dt (n + 1) (r + n / 2). Set that equal to the distance, D u dt: n is the
    // largest with n (n + 1) / 2 <= D.
    let change = f64::from(max_accel) * f64::from(dt);
    let units = f64::from(distance) / (change * f64::from(dt));
    let steps = (((1.0 + 8.0 * units).sqrt() - 1.0) / 2.0) as i64 as f64;
    (change * (units / (steps + 1.0) + steps / 2.0)) as f32
}
