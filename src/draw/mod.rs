//! What to draw, as plain data for any renderer.
//!
//! [`Simulation::draw`](crate::Simulation::draw) gives one [`Batch`] for each system that has
//! something to show, and one more for its trails. Draw them in the order given. Colours are
//! linear, with straight alpha, and may exceed 1.

mod batch;
mod bodies;
mod canvas;
mod instances;
mod plain;
mod quad;
mod ribbons;
mod sort;
mod sprites;

pub use batch::{Batch, Bounds, Camera, Geometry, Lights, MeshSprites, Meshes, Ribbons, Sprites};
pub(crate) use bodies::BodyInstances;
pub(crate) use canvas::Canvas;
pub use instances::{
    MaterialState, MeshInstance, PointLight, RibbonVertex, SpriteInstance, SpriteShape,
};
pub(crate) use quad::DrawMoment;

pub use crate::program::{Erosion, Material};
