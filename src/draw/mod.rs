//! What to draw, as plain data for any renderer.
//!
//! [`Simulation::draw`](crate::Simulation::draw) gives one [`Batch`] for each system that has
//! something to show, and one more each for its trails and its lights. Draw them in the order
//! given. Colours are linear, with straight alpha, and may exceed 1.

mod batch;
mod bodies;
mod camera;
mod canvas;
mod depth_sort;
mod instances;

mod placing;
mod pool;
mod quad;
mod quad_lanes;
mod ribbons;
mod selection;
mod sort;
mod sprite_view;
mod sprites;

pub use batch::{Batch, Bounds, Geometry, Lights, MeshSprites, Meshes, Ribbons, Sprites};
pub(crate) use bodies::BodyInstances;
pub use camera::Camera;
pub(crate) use canvas::Canvas;
pub use instances::{
    MaterialState, MeshInstance, PointLight, RibbonVertex, SpriteInstance, SpriteShape,
};
pub(crate) use quad::DrawMoment;
pub(crate) use sprite_view::SpriteView;

pub use crate::program::{Erosion, Material};
