//! The transparent calls, cut where the scene's colour has to be copied afresh.

use wgpu::RenderPass;

use super::Renderer;
use super::renderer::DrawCall;

/// Each layer costs the host a pass and a copy of the whole picture.
const MAX_LAYERS: usize = 4;

/// A part of [`Renderer::draw_transparent`], from [`Renderer::layers`].
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    renderer: &'a Renderer,
    calls: &'a [DrawCall],
}

impl<'a> Layer<'a> {
    pub(super) fn new(renderer: &'a Renderer, calls: &'a [DrawCall]) -> Self {
        Self { renderer, calls }
    }

    /// Cuts it before each run of distortions, or before the nearest ones if there are too many.
    pub(super) fn split(self) -> impl ExactSizeIterator<Item = Self> {
        let Self { renderer, calls } = self;
        let mut starts: smallvec::SmallVec<[usize; MAX_LAYERS + 1]> = (1..calls.len())
            .rev()
            .filter(|&index| calls[index].distorts() && !calls[index - 1].distorts())
            .take(MAX_LAYERS - 1)
            .chain([0])
            .collect();
        starts.reverse();
        starts.push(calls.len());
        (1..starts.len()).map(move |end| Self::new(renderer, &calls[starts[end - 1]..starts[end]]))
    }

    /// Whether it reads the scene's colour, which must then hold all that has been drawn so far.
    pub fn distorts(&self) -> bool {
        self.calls.iter().any(DrawCall::distorts)
    }

    /// Draws it, in a pass like that of [`Renderer::draw_transparent`].
    pub fn draw(&self, pass: &mut RenderPass) {
        // A distortion would paint the copy over whatever has been drawn since it was made.
        for distorts in [true, false] {
            let calls = self.calls.iter().filter(|call| call.distorts() == distorts);
            self.renderer.replay(calls, pass);
        }
    }
}

impl std::fmt::Debug for Layer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Layer({} draw calls)", self.calls.len())
    }
}
