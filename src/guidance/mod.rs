//! Time-optimal steering, as plain functions for your own turrets, cameras and ships.
//!
//! The laws are exact for steps in which the velocity changes first and the position follows.
//! Lengths are in metres and times in seconds. As in glam and rapier, and unlike in effect files,
//! **angles are in radians**. Zero, parallel and opposite vectors all give finite answers, and a
//! limit or step that is not positive gives no acceleration.
//!
//! ```
//! use flak::glam::{Quat, Vec3};
//! use flak::guidance::{Limits, turn_acceleration};
//!
//! let (mut rotation, mut spin, dt) = (Quat::IDENTITY, Vec3::ZERO, 1.0 / 60.0);
//! let limits = Limits::new(360_f32.to_radians());
//! for _ in 0..60 {
//!     spin += turn_acceleration(rotation * Vec3::NEG_Z, spin, Vec3::X, Vec3::ZERO, limits, dt) * dt;
//!     rotation = Quat::from_scaled_axis(spin * dt) * rotation;
//! }
//! // A quarter turn in one second, which is the least that the limit allows.
//! assert!((rotation * Vec3::NEG_Z).distance(Vec3::X) < 1e-3);
//! ```

mod arrive;
mod meeting;
mod stop;
mod turn;

#[cfg(test)]
pub(crate) use arrive::{arrival_velocity, spend};
pub use arrive::{arrive_acceleration, arrive_force};
pub use meeting::{Meeting, meeting_point};
pub use stop::{Limits, stopping_speed};
pub(crate) use turn::turn_between;
pub use turn::{limit_turn, turn_acceleration, turn_torque};
