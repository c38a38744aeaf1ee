//! Asks for memory before it is needed.

/// Starts to bring `value` into the cache, on processors that can be asked to. It changes no
/// result.
#[inline(always)]
pub(crate) fn prefetch<T>(value: Option<&T>) {
    #[cfg(target_arch = "x86_64")]
    value.into_iter().for_each(safe_arch::prefetch_t1);
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// The same for a value that may lie across two cache lines.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(value: Option<&T>) {
    // An empty slice at its end has the address of its end.
    value
        .into_iter()
        .for_each(|value| prefetch(std::slice::from_ref(value)[1..].as_array::<0>()));
    prefetch(value);
}

/// The same for all of a slice.
#[inline(always)]
pub(crate) fn prefetch_all<T>(values: &[T]) {
    let step = (64 / size_of::<T>()).max(1);
    values
        .iter()
        .step_by(step)
        .for_each(|value| prefetch(Some(value)));
}

/// How many groups of rows ahead a pass over a column asks for memory.
const GROUPS_AHEAD: usize = 12;

/// Asks for the group of rows that a pass over a column will come to a while after this one. That
/// may be past the end of the column, which is harmless.
#[inline(always)]
pub(crate) fn prefetch_ahead<S: fearless_simd::Simd, T>(simd: S, group: &[T]) {
    let ahead = group
        .as_ptr()
        .wrapping_add(GROUPS_AHEAD * group.len())
        .cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        for line in 0..size_of_val(group).div_ceil(64) {
            prefetch_address(sse2, ahead.wrapping_add(64 * line).addr());
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, ahead);
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_address(_sse2: Sse2, address: usize) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address));
    }
);
