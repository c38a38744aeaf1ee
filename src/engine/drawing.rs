//! Asking what to draw.

use super::Simulation;
use crate::draw::{Batch, Camera};

impl Simulation {
    /// Sets the moment that [`draw`](Self::draw) shows: 0 is the start of the last step and 1, the
    /// default, its end. Anything else is held to that range.
    /// [`Engine::update`](crate::Engine::update) sets it for you.
    pub fn set_interpolation(&mut self, share: f32) {
        self.canvas.lag = if share.is_nan() {
            self.canvas.lag
        } else {
            1.0 - share.clamp(0.0, 1.0)
        };
    }

    /// The share that was last [set](Self::set_interpolation), to draw your own bodies at the same
    /// moment.
    pub fn interpolation(&self) -> f32 {
        1.0 - self.canvas.lag
    }

    /// Works out what to draw, and gives the batches in the order to draw them in. It changes
    /// nothing that a step reads, so call it for as many cameras and frames as you like.
    pub fn draw(
        &mut self,
        camera: &Camera,
    ) -> impl ExactSizeIterator<Item = Batch<'_>> + Clone + use<'_> {
        self.canvas
            .fill(&self.program, &self.state, camera, &self.workers);
        self.canvas.batches(&self.program, &self.names)
    }
}
