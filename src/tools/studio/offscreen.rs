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
