//! Animated GIFs, which store only what changes from frame to frame.

use std::io::Write;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

/// A pixel that is within this many levels of its last drawn value is left as it is.
const TOLERANCE: u8 = 3;
/// The transparent index of the palette, which lets the frame before show through.
const CLEAR: u8 = 255;

pub struct Animation<W: Write> {
    encoder: Encoder<W>,
    size: [u16; 2],
    fps: u64,
    frames: u64,
    /// What each pixel was when it was last drawn.
    shown: Vec<Option<[u8; 4]>>,
}

impl<W: Write> Animation<W> {
    pub fn new(out: W, size: [u16; 2], fps: u8) -> Result<Self, EncodingError> {
        let mut encoder = Encoder::new(out, size[0], size[1], &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        let shown = vec![None; usize::from(size[0]) * usize::from(size[1])];
        Ok(Self {
            encoder,
            size,
            fps: fps.into(),
            frames: 0,
            shown,
        })
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn add(&mut self, rgba: Vec<u8>) -> Result<(), EncodingError> {
        let changes = rgba
            .as_chunks::<4>()
            .0
            .iter()
            .zip(&mut self.shown)
            .map(|(pixel, shown)| {
                let same = shown.is_some_and(|old| {
                    old.iter()
                        .zip(pixel)
                        .all(|(old, new)| old.abs_diff(*new) <= TOLERANCE)
                });
                (!same).then(|| *shown.insert(*pixel))
            });
        let changes: Vec<Option<[u8; 4]>> = changes.collect();
        let palette = palette(&changes);
        let indices = changes
            .iter()
            .map(|change| change.map_or(CLEAR, |pixel| palette.index_of(&pixel) as u8));
        // A GIF counts in hundredths of a second. Rounding the total keeps it from drifting.
        let clock = |frames: u64| (frames * 100 + self.fps / 2) / self.fps;
        let frame = Frame {
            width: self.size[0],
            height: self.size[1],
            delay: (clock(self.frames + 1) - clock(self.frames)) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(CLEAR),
            palette: Some([palette.color_map_rgb(), vec![0; 3]].concat()),
            buffer: indices.collect(),
            ..Frame::default()
        };
        self.frames += 1;
        self.encoder.write_frame(&frame)
    }

    /// Ends the file, and returns the number of frames.
    pub fn finish(self) -> Result<u64, EncodingError> {
        self.encoder.into_inner()?;
        Ok(self.frames)
    }
}

/// The quantiser learns from a fixed number of pixels, so a small change is shown to it many times
/// over.
fn palette(changes: &[Option<[u8; 4]>]) -> NeuQuant {
    const LESSONS: usize = 40_000;
    let mut colors: Vec<[u8; 4]> = changes.iter().flatten().copied().collect();
    colors.push([0, 0, 0, 255]);
    let colors = colors.repeat(LESSONS.div_ceil(colors.len()));
    NeuQuant::new(
        (colors.len() / LESSONS).min(30) as i32,
        CLEAR.into(),
        colors.as_flattened(),
    )
}
