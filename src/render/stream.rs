//! Buffer space for data that is written anew each frame.

use std::ops::Range;

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages, Device, Queue};

use super::{bindings, cache::GRACE_FRAMES};

const SMALLEST_PAGE: usize = 1 << 20;
const LARGEST_PAGE: u64 = 1 << 28;

/// A range of bytes in a buffer.
#[derive(Clone)]
pub(super) struct BufferRange {
    buffer: Buffer,
    bytes: Range<u64>,
}

impl BufferRange {
    pub fn whole(buffer: Buffer) -> Self {
        Self {
            bytes: 0..buffer.size(),
            buffer,
        }
    }

    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer.slice(self.bytes.clone())
    }
}

/// A few large buffers, filled from their start in each frame.
pub(super) struct StreamBuffer {
    device: Device,
    queue: Queue,
    usage: BufferUsages,
    page_limit: usize,
    pages: Vec<BufferPage>,
}

struct BufferPage {
    buffer: Buffer,
    used: u64,
    idle_frames: u32,
}

impl StreamBuffer {
    pub fn new(device: &Device, queue: &Queue, usage: BufferUsages) -> Self {
        let page_limit = (device.limits().max_buffer_size.min(LARGEST_PAGE) & !3) as usize;
        Self {
            device: device.clone(),
            queue: queue.clone(),
            usage,
            page_limit,
            pages: Vec::new(),
        }
    }

    /// The most of `T` that one [`push`](Self::push) can take.
    pub fn limit<T>(&self) -> usize {
        self.page_limit / size_of::<T>()
    }

    pub fn begin_frame(&mut self) {
        self.pages.retain_mut(|page| {
            page.idle_frames = if std::mem::take(&mut page.used) == 0 {
                page.idle_frames + 1
            } else {
                0
            };
            page.idle_frames <= GRACE_FRAMES
        });
    }

    pub fn push<T: Pod>(&mut self, items: &[T]) -> BufferRange {
        let data: &[u8] = bytemuck::cast_slice(items);
        debug_assert!(data.len() <= self.page_limit);
        let length = data.len() as u64;
        let index = self
            .pages
            .iter()
            .position(|page| page.used + length <= page.buffer.size())
            .unwrap_or_else(|| {
                let size = data
                    .len()
                    .next_power_of_two()
                    .max(SMALLEST_PAGE)
                    .min(self.page_limit);
                self.pages.push(BufferPage {
                    buffer: bindings::buffer(&self.device, size, self.usage),
                    used: 0,
                    idle_frames: 0,
                });
                self.pages.len() - 1
            });
        let page = &mut self.pages[index];
        self.queue.write_buffer(&page.buffer, page.used, data);
        page.used += length;
        BufferRange {
            buffer: page.buffer.clone(),
            bytes: page.used - length..page.used,
        }
    }
}
