//! Picks the instructions for a hot loop when the program runs, so that nobody needs `target-cpu`.

/// Evaluates `work` with a [`Simd`](fearless_simd::Simd) token, compiled for AVX2 if the processor
/// has it.
///
/// Mark all that it calls `#[inline(always)]`, or that part is compiled without. Use no `mul_add`
/// and no approximate operation, so that the results are the same either way.
macro_rules! with_simd {
    ($simd:pat => $work:expr) => {{
        let level = fearless_simd::Level::new();
        // Two copies are enough. `dispatch!` would compile four.
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx2(), level.as_sse2()) {
            (Some(token @ $simd), _) => fearless_simd::Simd::vectorize(
                token,
                #[inline(always)]
                || $work,
            ),
            (None, Some($simd)) => $work,
            (None, None) => unreachable!("SSE2 is part of x86-64"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $work);
        result
    }};
}
pub(crate) use with_simd;
