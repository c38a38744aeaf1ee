//! Cases that are calculated by hand. Gravity is 0, or 10 m/s² where a rig is `falling`.

mod births;
mod changing;
mod custom_shape;
mod decks;
#[cfg(feature = "hecs")]
mod far_and_tiled;
mod host_rules;
mod piercing;
mod pushes;
mod rooms;
mod turning;
