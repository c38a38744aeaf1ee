//! Makes a texture's mipmaps.
//!
//! They are premultiplied and averaged in linear light, so that the colour of clear pixels never
//! shows as a fringe.

use std::sync::LazyLock;

use glam::Vec4;

use crate::assets::Texture;

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        dark if dark <= 0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    })
});

pub(super) struct MipLevel<Pixel> {
    pub size: [u32; 2],
    pub pixels: Vec<Pixel>,
}

fn decode([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    Vec4::new(
        LINEAR[red as usize],
        LINEAR[green as usize],
        LINEAR[blue as usize],
        f32::from(alpha) / 255.0,
    )
}

/// A texture's pixel in linear light, times its alpha.
fn premultiplied(pixel: [u8; 4]) -> Vec4 {
    let color = decode(pixel);
    (color * color.w).with_w(color.w)
}

fn encode(color: Vec4) -> [u8; 4] {
    let srgb = |part: f32| {
        if part <= 0.003_130_8 {
            part * 12.92
        } else {
            1.055 * part.powf(1.0 / 2.4) - 0.055
        }
    };
    [srgb(color.x), srgb(color.y), srgb(color.z), color.w].map(|part| (part * 255.0 + 0.5) as u8)
}

impl<Pixel: Copy> MipLevel<Pixel> {
    fn halved(&self, mean: impl Fn([Pixel; 4]) -> Pixel) -> Self {
        let [width, height] = self.size;
        let size = self.size.map(|side| (side / 2).max(1));
        let at =
            |x: u32, y: u32| self.pixels[(y.min(height - 1) * width + x.min(width - 1)) as usize];
        let square = |x, y| [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)];
        let pixels = (0..size[1])
            .flat_map(|y| (0..size[0]).map(move |x| square(2 * x, 2 * y)))
            .map(mean)
            .collect();
        Self { size, pixels }
    }

    /// Returns at least one level, and none with a side over `max_side`. A flipbook's chain stops
    /// before its frames would merge.
    fn chain(
        mut self,
        frames: [u32; 2],
        max_side: u32,
        mean: impl Fn([Pixel; 4]) -> Pixel,
    ) -> Vec<Self> {
        while self.size.iter().any(|&side| side > max_side) {
            self = self.halved(&mean);
        }
        let can_halve = |[width, height]: [u32; 2]| match frames {
            [1, 1] => width.max(height) > 1,
            [columns, rows] => (width / columns).min(height / rows) >= 16,
        };
        std::iter::successors(Some(self), |level| {
            can_halve(level.size).then(|| level.halved(&mean))
        })
        .collect()
    }
}

fn first_level<Pixel>(texture: &Texture, convert: impl Fn(&[u8; 4]) -> Pixel) -> MipLevel<Pixel> {
    MipLevel {
        size: [texture.width(), texture.height()],
        pixels: texture.rgba().as_chunks().0.iter().map(convert).collect(),
    }
}

/// The mipmaps of a texture, as sRGB pixels with premultiplied alpha.
pub(super) fn chain(texture: &Texture, frames: [u32; 2], max_side: u32) -> Vec<MipLevel<[u8; 4]>> {
    let convert = |&pixel: &[u8; 4]| {
        if pixel[3] == 255 {
            pixel
        } else {
            encode(premultiplied(pixel))
        }
    };
    let mean = |square: [[u8; 4]; 4]| encode(square.map(decode).iter().sum::<Vec4>() / 4.0);
    first_level(texture, convert).chain(frames, max_side, mean)
}

/// The mipmaps of one channel, which holds plain numbers and not a colour.
pub(super) fn channel_chain(texture: &Texture, channel: usize, max_side: u32) -> Vec<MipLevel<u8>> {
    let mean = |square: [u8; 4]| ((square.map(u16::from).iter().sum::<u16>() + 2) / 4) as u8;
    first_level(texture, |pixel| pixel[channel]).chain([1, 1], max_side, mean)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_pixels_lend_no_colour() {
        let red_beside_clear_green = Texture::new(2, 1, vec![255, 0, 0, 255, 0, 255, 0, 0]);
        // Half of full light is 188 in sRGB.
        assert_eq!(
            chain(&red_beside_clear_green, [1, 1], 8)[1].pixels,
            [[188, 0, 0, 128]]
        );
    }

    #[test]
    fn a_chain_fits_the_device_and_keeps_frames_apart() {
        let texture = Texture::new(64, 32, vec![255; 64 * 32 * 4]);
        let widths = |frames, side| {
            chain(&texture, frames, side)
                .iter()
                .map(|level| level.size[0])
                .collect::<Vec<_>>()
        };
        assert_eq!(widths([1, 1], 16), [16, 8, 4, 2, 1]);
        assert_eq!(widths([4, 2], 64), [64, 32]);
    }
}
