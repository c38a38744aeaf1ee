//! Asks for memory before it is needed.

use fearless_simd::Simd;

/// Starts to bring `value` into the cache, on processors that can be asked to. It changes no
/// result.
#[inline(always)]
pub(crate) fn prefetch<T>(value: Option<&T>) {
    #[cfg(target_arch = "x86_64")]
    value.into_iter().for_each(safe_arch::prefetch_t1);
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// The same for a value that may lie across several cache lines.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(value: Option<&T>) {
    #[cfg(target_arch = "x86_64")]
    if let Some((value, sse2)) = value.zip(fearless_simd::Level::baseline().as_sse2()) {
        let start = std::ptr::from_ref(value).addr();
        prefetch_bytes(sse2, start, size_of::<T>());
        prefetch_address(sse2, start + size_of::<T>().saturating_sub(1));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// How many groups of rows ahead a pass over a column asks for memory.
const GROUPS_AHEAD: usize = super::CHUNK_GROUPS;

/// Asks for the group of rows that a pass over a column will come to a while after this one.
#[inline(always)]
pub(crate) fn prefetch_ahead<S: Simd, T>(simd: S, group: &[T]) {
    let ahead = group.as_ptr().wrapping_add(GROUPS_AHEAD * group.len());
    prefetch_bytes(simd, ahead.addr(), size_of_val(group));
}

/// Asks for `LEN` records from `first` on, unless there are none at all.
#[inline(always)]
pub(crate) fn prefetch_part<S: Simd, T, const LEN: usize>(simd: S, records: &[T], first: usize) {
    if !records.is_empty() {
        prefetch_bytes(
            simd,
            records.as_ptr().wrapping_add(first).addr(),
            size_of::<[T; LEN]>(),
        );
    }
}

/// It is harmless to ask for memory that is not there, so this needs no test of bounds.
#[inline(always)]
fn prefetch_bytes<S: Simd>(simd: S, start: usize, len: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        for line in 0..len.div_ceil(64) {
            prefetch_address(sse2, start.wrapping_add(64 * line));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, start, len);
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_address(_sse2: Sse2, address: usize) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address));
    }
);
