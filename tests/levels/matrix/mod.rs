//! Every collider against every particle.

mod colliders;
mod judge;
mod resting;
mod shots;
