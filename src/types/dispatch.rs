//! Picks the instructions for a hot loop when the program runs, so that nobody needs `target-cpu`.

/// Runs `work`, compiled for AVX2 if the processor has it. Mark the closure, and all that it should take in,
/// `#[inline(always)]`. Fused multiply-add is left out, so the results are the same either way.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(crate) fn with_best_instructions<R, F: FnOnce() -> R>(work: F) -> R {
    work()
}
