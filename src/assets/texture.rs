//! Decoded images.

use std::{fmt, io::Cursor, sync::Arc};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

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

    /// Whether `bytes` begin as one of the kinds of file that can be decoded.
    pub(super) fn has_known_format(bytes: &[u8]) -> bool {
        format_of(bytes).is_some()
    }

    /// Decodes an image file, or says in a designer's words why it cannot be.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, String> {
        let (format, name) = format_of(bytes).ok_or("it is not a PNG, JPEG, TGA or WebP file")?;
        let damaged = format!("the {name} file is damaged or cut short");
        let explain = |error: ImageError| match error {
            ImageError::Unsupported(_) | ImageError::Limits(_) => {
                super::refusal(&format!("this kind of {name} file cannot be read"), error)
            }
            _ => super::refusal(&damaged, error),
        };
        let decode = || {
            // This bounds what the decoder spends on text and colour profiles. The pixels are
            // bounded below.
            let mut limits = Limits::default();
            limits.max_alloc = Some(64 << 20);
            let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
            reader.limits(limits);
            let decoder = reader.into_decoder().map_err(explain)?;
            let (width, height) = decoder.dimensions();
            if width.max(height) > MAX_SIDE || width.min(height) == 0 {
                return Err(format!(
                    "it is {width} by {height} pixels, and the limit is {MAX_SIDE} a side"
                ));
            }
            if format == ImageFormat::Jpeg && !jpeg_has_end(bytes) {
                return Err(super::refusal(&damaged, "it has no end marker"));
            }
            let image = DynamicImage::from_decoder(decoder).map_err(explain)?;
            Ok(Self::new(width, height, image.into_rgba8().into_raw()))
        };
        super::unless_it_panics(decode).ok_or(&damaged)?
    }

    pub(super) fn has_alpha(&self) -> bool {
        self.rgba.chunks_exact(4).any(|pixel| pixel[3] < 255)
    }

    pub(super) fn without_alpha(&self) -> Self {
        let mut rgba = self.rgba.to_vec();
        rgba.chunks_exact_mut(4).for_each(|pixel| pixel[3] = 255);
        Self::new(self.width, self.height, rgba)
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

/// The format that a file's first bytes show, and its name.
fn format_of(bytes: &[u8]) -> Option<(ImageFormat, &'static str)> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some((ImageFormat::Png, "PNG")),
        [0xff, 0xd8, 0xff, ..] => Some((ImageFormat::Jpeg, "JPEG")),
        [
            b'R',
            b'I',
            b'F',
            b'F',
            _,
            _,
            _,
            _,
            b'W',
            b'E',
            b'B',
            b'P',
            ..,
        ] => Some((ImageFormat::WebP, "WebP")),
        // TGA has no signature, so it is known by its kinds of palette and image, and its depth.
        [_, 0 | 1, 1..=3 | 9..=11, ..] if matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32)) => {
            Some((ImageFormat::Tga, "TGA"))
        }
        _ => None,
    }
}

/// The decoder fills a JPEG that is cut short with grey, and says nothing.
fn jpeg_has_end(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the picture are skipped, since a thumbnail in one has an end of its own.
    let mut rest = &bytes[2..];
    while let &[0xff, kind @ ..=0xfe, high, low, ..] = rest
        && kind != START_OF_SCAN
    {
        let length = usize::from(u16::from_be_bytes([high, low]));
        rest = rest.get(2 + length..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == END_OF_IMAGE)
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({}x{})", self.width, self.height)
    }
}
