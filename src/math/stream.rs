//! Writes records one group after another, and past the cache if there are very many.
//!
//! An ordinary store first reads the line that it writes to. For output that is too large to stay in
//! the cache anyway, leaving that read out saves a quarter of the time that memory takes.

use bytemuck::Pod;
use fearless_simd::prelude::*;

use super::{LANES, prefetch_ahead};

/// Fills a slice from its start.
pub(crate) struct Stream<'a, T> {
    rest: &'a mut [T],
    /// If so, `rest` starts at a multiple of 32 bytes.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    skips_cache: bool,
}

impl<'a, T: Pod> Stream<'a, T> {
    /// It skips the cache if it `may`, the processor has AVX2, and `out` starts on a cache line.
    #[inline(always)]
    pub fn new(out: &'a mut [T], may: bool) -> Self {
        const { assert!(size_of::<[T; LANES]>().is_multiple_of(32)) };
        Self {
            skips_cache: may && out.as_ptr().addr().is_multiple_of(64),
            rest: out,
        }
    }

    /// Records for which there is no room are left out.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, records: [T; LANES]) {
        let rest = std::mem::take(&mut self.rest);
        if rest.len() < LANES {
            return copy_some(rest, records);
        }
        let out;
        (out, self.rest) = rest.split_at_mut(LANES);
        #[cfg(target_arch = "x86_64")]
        if self.skips_cache && simd.level().as_avx2().is_some() {
            use std::arch::x86_64::{__m256, _mm256_stream_ps};
            let parts = bytemuck::bytes_of(&records).as_chunks::<32>().0;
            for (index, &part) in parts.iter().enumerate() {
                let place = out.as_mut_ptr().cast::<__m256>().wrapping_add(index);
                // SAFETY: the processor has AVX, and `place` is aligned and within `out`. Any bytes
                // make a `Pod`. Nothing else can touch the slice until `drop` has fenced.
                #[allow(unsafe_code)]
                unsafe {
                    _mm256_stream_ps(place.cast(), bytemuck::cast(part));
                }
            }
            return;
        }
        prefetch_ahead(simd, out);
        out.copy_from_slice(&records);
    }
}

#[inline(always)]
fn copy_some<T: Copy>(out: &mut [T], records: [T; LANES]) {
    // `std::hint::cold_path`, which the Rust that CI falls back on for other platforms lacks.
    #[cold]
    fn cold_path() {}
    cold_path();
    // With fixed indices, the records need not be put in memory for the usual case.
    #[allow(clippy::needless_range_loop)]
    for lane in 0..LANES - 1 {
        if let Some(out) = out.get_mut(lane) {
            *out = records[lane];
        }
    }
}

impl<T> Drop for Stream<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        if self.skips_cache {
            // SAFETY: SSE is part of x86-64.
            #[allow(unsafe_code)]
            unsafe {
                std::arch::x86_64::_mm_sfence();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::with_simd;

    #[test]
    fn a_stream_fills_its_slice_and_nothing_else_wherever_that_starts() {
        for start in 0..16 {
            let mut all = [0_u32; 40];
            let mut stream = Stream::new(&mut all[start..start + 20], true);
            with_simd!(simd => (1..5).for_each(|value| stream.push(simd, [value; LANES])));
            drop(stream);
            let want = [[1; 4], [1; 4], [2; 4], [2; 4], [3; 4], [0; 4]].concat();
            assert_eq!(all[start..start + 24], want);
        }
    }
}
