//! The shapes of bodies and props.

use glam::Vec3;

use super::schema::limits::{SHAPE_SIZE, between};
use super::schema::macros::choice;

choice! {
    /// The solid form of a body or a prop.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Shape as "a shape" {
        /// A sphere.
        Ball {
            /// The sphere's radius.
            radius: f32 ["m"], limits(SHAPE_SIZE);
        },
        /// A box.
        Box {
            /// Its whole sides.
            size: Vec3 ["m"], limits(SHAPE_SIZE);
        },
        /// A rod along Z, with round ends.
        Capsule {
            /// The rod's radius.
            radius: f32 ["m"], limits(SHAPE_SIZE);
            /// Its length without the round ends.
            length: f32 ["m"], limits(between(0.0, SHAPE_SIZE.max));
        },
        /// The convex hull of `model`, which needs some volume and at most 20,000 vertices.
        Hull,
        /// The triangles of `model`. This is only for props with no `mass`.
        Mesh,
    }
}
