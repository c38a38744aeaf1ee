//! Asks for memory before it is needed.

/// Starts to bring `value` into the cache, on processors that can be asked to. It changes no result.
#[inline(always)]
pub(crate) fn prefetch<T>(value: Option<&T>) {
    #[cfg(target_arch = "x86_64")]
    value.into_iter().for_each(safe_arch::prefetch_t1);
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
