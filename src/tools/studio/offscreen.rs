//! Pictures taken with no window.

use wgpu::{BufferUsages, Device, Queue};

use super::{Lens, Studio};
use crate::render::bindings;
use crate::tools::scene::Stage;

/// A studio on a device of its own.
pub struct Offscreen {
    device: Device,
    queue: Queue,
    studio: Studio,
    size: [u32; 2],
}

impl Offscreen {
    /// Opens a device for pictures of this size. An error is a sentence to show to the user.
    pub fn new(size: [u32; 2]) -> Result<Self, String> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .map_err(|_| "there is no GPU adapter to draw with; a software one will do, such as Mesa's lavapipe")?;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| format!("cannot open the GPU: {error}"))?;
        let most = device.limits().max_texture_dimension_2d;
        if size.iter().any(|&side| side > most) {
            return Err(format!("this GPU draws at most {most} pixels a side"));
        }
        Ok(Self {
            studio: Studio::new(&adapter, &device, &queue, true),
            device,
            queue,
            size,
        })
    }

    /// The stage from its own camera, as sRGB with four bytes a pixel.
    pub fn picture(&mut self, stage: &mut Stage) -> Result<Vec<u8>, String> {
        let kinds = [
            wgpu::ErrorFilter::Validation,
            wgpu::ErrorFilter::OutOfMemory,
        ];
        let scopes = kinds.map(|kind| self.device.push_error_scope(kind));
        let lens = Lens {
            viewpoint: stage.camera(),
            size: self.size,
        };
        let picture = self.studio.shoot(stage, &lens);
        let pixels = self.read(picture.texture());
        let errors: Vec<_> = scopes
            .into_iter()
            .rev()
            .filter_map(|scope| pollster::block_on(scope.pop()))
            .collect();
        let outcome = errors
            .into_iter()
            .next()
            .map_or(pixels, |error| Err(error.into()));
        outcome.map_err(|error| format!("the GPU could not draw the picture: {error}"))
    }

    fn read(&self, texture: &wgpu::Texture) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let row = self.size[0] as usize * 4;
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let buffer = bindings::buffer(
            &self.device,
            stride * self.size[1] as usize,
            BufferUsages::MAP_READ,
        );
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride as u32),
            ..Default::default()
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);
        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer
            .get_mapped_range(..)?
            .chunks(stride)
            .flat_map(|padded| &padded[..row])
            .copied()
            .collect())
    }
}

#[cfg(feature = "viewer")]
#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::studio::StudioOptions;
    use crate::{Library, Settings};

    /// Four bright discs are stacked in the middle, and a metre is 21.7 pixels there.
    const SCENE: &str = r#"(
        sprites: {"dot": (size: 1, color: (20, 0, 0, 1), blend: Additive)},
        effects: {"go": [Spawn(system: "dot", count: 4)]},
        scene: (camera: (at: (0, 1, 5), look_at: (0, 1, 0)), play: [(effect: "go", at: (0, 1, 0))]),
    )"#;

    #[test]
    fn each_option_changes_its_part_of_the_picture() {
        let mut offscreen = match Offscreen::new([160, 90]) {
            Ok(offscreen) => offscreen,
            Err(reason) => return assert!(std::env::var_os("CI").is_none(), "{reason}"),
        };
        let library = Library::from_ron(SCENE).unwrap();
        let mut stage = Stage::new(library, Settings::default()).unwrap();
        stage.step();
        let mut pixel = |change: fn(&mut StudioOptions), x: usize, y: usize| {
            let mut options = StudioOptions::default();
            change(&mut options);
            offscreen.studio.set_options(options);
            let pixels = offscreen.picture(&mut stage).unwrap();
            pixels.as_chunks::<4>().0[160 * y + x]
        };
        assert!(pixel(|it| it.daylight = true, 150, 5)[2] > pixel(|_| {}, 150, 5)[2] + 100);
        assert!(pixel(|it| it.bloom = false, 80, 28)[0] + 50 < pixel(|_| {}, 80, 28)[0]);
        // The figure's head is 1.5 m to the left and 1.7 m up.
        assert!(pixel(|it| it.figure = true, 47, 30)[1] > pixel(|_| {}, 47, 30)[1] + 30);
        let [red, green, ..] = pixel(|it| it.overdraw = true, 80, 45);
        assert!(red < 40 && green > 180);
        assert_eq!(pixel(|it| it.overdraw = true, 47, 80), [0, 0, 0, 255]);
    }
}
