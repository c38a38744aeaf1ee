//! Decoded images.

use std::{fmt, sync::Arc};

/// An image, as 8-bit sRGB with straight (not premultiplied) alpha.
#[derive(Clone)]
pub struct Texture {
    id: u64,
    width: u32,
    height: u32,
    rgba: Arc<[u8]>,
}

impl Texture {
    /// `rgba` holds `width * height * 4` bytes.
    pub(crate) fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { id: super::content_id(&[&width.to_le_bytes(), &rgba]), width, height, rgba: rgba.into() }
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
