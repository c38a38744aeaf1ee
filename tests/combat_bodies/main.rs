//! Bodies that fight: health, steering by rule, sticking, and hitting each other.

#![allow(clippy::panic, clippy::unwrap_used)]

#[allow(dead_code, reason = "the engine's tests use the rest of it")]
#[path = "../engine/rig.rs"]
mod rig;

mod health;
mod hittable;
mod plane;
mod ray_cast;
mod recipes;
mod spread;
mod steer;
mod stick;
mod triangles;
