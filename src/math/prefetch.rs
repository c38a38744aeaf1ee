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
