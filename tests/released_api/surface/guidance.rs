//! `flak::guidance`.

use std::fmt::Debug;

use flak::glam::{Mat3, Quat, Vec3};
use flak::guidance::{Limits, Meeting};

use super::any;

fn meeting() {
    implements! { Meeting: Clone, Copy, Debug, PartialEq, Send, Sync }
    fields! { Meeting =>
        point: Vec3, seconds: f32,
    }
}

fn limits() {
    implements! { Limits: Clone, Copy, Debug, PartialEq, Send, Sync }
    fields! { Limits =>
        max_accel: f32, max_speed: f32,
    }
    let _: Limits = Limits::new(any::<f32>());
    let _: Limits = any::<Limits>().with_max_speed(any::<f32>());
}

fn other_items() {
    let _: Vec3 = flak::guidance::arrive_acceleration(
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Limits>(),
        any::<f32>(),
    );
    let _: Vec3 = flak::guidance::arrive_force(
        any::<f32>(),
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Limits>(),
        any::<f32>(),
    );
    let _: Option<Meeting> =
        flak::guidance::meeting_point(any::<Vec3>(), any::<f32>(), any::<Vec3>(), any::<Vec3>());
    let _: f32 = flak::guidance::stopping_speed(any::<f32>(), any::<f32>(), any::<f32>());
    let _: (Vec3, Quat) =
        flak::guidance::limit_turn(any::<Vec3>(), any::<Vec3>(), any::<f32>(), any::<f32>());
    let _: Vec3 = flak::guidance::turn_acceleration(
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Limits>(),
        any::<f32>(),
    );
    let _: Vec3 = flak::guidance::turn_torque(
        any::<Mat3>(),
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Vec3>(),
        any::<Limits>(),
        any::<f32>(),
    );
}
