//! Decoded images.

use std::{fmt, io::Cursor, sync::Arc};

use image::{DynamicImage, ImageDecoder, Limits, codecs::png::PngDecoder};

/// The longest side, in pixels. Every GPU that wgpu supports by default takes this much.
const MAX_SIDE: u32 = 8192;

/// An image, as 8-bit sRGB with straight (not premultiplied) alpha.
#[derive(Clone)]
pub struct Texture {
    id: u64,
    width: u32,
    height: u32,
    rgba: Arc<[u8]>,
}

impl Texture {
    /// `rgba` must hold `width * height * 4` bytes.
    pub(crate) fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        debug_assert_eq!(rgba.len(), width as usize * height as usize * 4);
        Self {
            id: super::content_id(&[&width.to_le_bytes(), &rgba]),
            width,
            height,
            rgba: rgba.into(),
        }
    }

    /// Decodes a PNG file, or says in a designer's words why it cannot be.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, String> {
        if !bytes.starts_with(b"\x89PNG") {
            return Err("it is not a PNG file".into());
        }
        let damaged = |_| "the PNG file is damaged or cut short".to_owned();
        // This bounds what the decoder spends on text and colour profiles. The pixels are bounded
        // below.
        let mut limits = Limits::default();
        limits.max_alloc = Some(64 << 20);
        let decoder = PngDecoder::with_limits(Cursor::new(bytes), limits).map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > MAX_SIDE {
            return Err(format!(
                "it is {width} by {height} pixels, and the limit is {MAX_SIDE} a side"
            ));
        }
        Ok(Self::new(
            width,
            height,
            DynamicImage::from_decoder(decoder)
                .map_err(damaged)?
                .into_rgba8()
                .into_raw(),
        ))
    }

    /// A number that changes with the contents: the key for a renderer's cache.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Four bytes a pixel, in rows from the top.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({}x{})", self.width, self.height)
    }
}
