//! Writes to memory past the cache.
//!
//! An ordinary store first reads the line that it writes to. For output that is too large to stay in
//! the cache anyway, leaving that read out takes a quarter off the time of a million plain sprites.

use bytemuck::Pod;

use super::LANES;

/// Whether a slice starts at a multiple of 16 bytes.
#[inline(always)]
pub(crate) fn can_stream<T>(out: &[T]) -> bool {
    out.as_ptr().addr().is_multiple_of(16)
}

/// Fills a slice from its start, eight records at a time.
pub(crate) struct Stream<'a, T> {
    rest: &'a mut [[T; LANES]],
}

impl<'a, T: Pod> Stream<'a, T> {
    /// # Panics
    /// Unless [`can_stream`] allows it.
    #[inline(always)]
    pub fn new(out: &'a mut [T]) -> Self {
        const { assert!(size_of::<[T; LANES]>().is_multiple_of(16)) };
        assert!(can_stream(out));
        Self {
            rest: out.as_chunks_mut().0,
        }
    }

    /// It does nothing once the slice is full.
    #[inline(always)]
    pub fn push(&mut self, records: &[T; LANES]) {
        let Some(out) = self.rest.split_off_first_mut() else {
            return;
        };
        #[cfg(target_arch = "x86_64")]
        for (index, bytes) in bytemuck::bytes_of(records)
            .as_chunks::<16>()
            .0
            .iter()
            .enumerate()
        {
            use std::arch::x86_64::{__m128, _mm_stream_ps};
            let place = out.as_mut_ptr().cast::<__m128>().wrapping_add(index);
            // SAFETY: `place` is within `out`, and `new` has checked its alignment. Any bytes make a
            // `Pod`. Nothing else can touch the slice until `drop` has fenced.
            #[allow(unsafe_code)]
            unsafe {
                _mm_stream_ps(place.cast(), bytemuck::cast(*bytes));
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        out.copy_from_slice(records);
    }
}

impl<T> Drop for Stream<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: SSE is part of x86-64.
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_fills_whole_groups_of_an_aligned_slice_and_nothing_else() {
        let mut all = [0_u32; 40];
        let start = all.as_ptr().align_offset(16);
        assert!(!can_stream(&all[start + 1..]));
        let mut stream = Stream::new(&mut all[start..start + 20]);
        (1..4).for_each(|value| stream.push(&[value; LANES]));
        drop(stream);
        assert_eq!(all[start..start + 24], [[1; 8], [2; 8], [0; 8]].concat());
    }
}
