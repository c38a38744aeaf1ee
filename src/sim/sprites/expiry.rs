//! Finds the sprites whose time has run out.
//!
//! Each sprite has one byte that names the step in which it is next looked at, so a step reads
//! nothing else of those that live on.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::store::{Moment, VelocityAndLife};
use crate::collections::Column;
use crate::math::{Clock, each_bit, prefetch};

/// Seconds that cover the rounding of an age, so that a life of whole steps gets no extra one.
const TIME_EPSILON: f32 = 2e-6;

/// The columns of one block that say when its sprites end.
pub(super) struct Lifetimes<'a> {
    /// The row in the store of the first of them.
    pub first: usize,
    pub born: &'a [f32],
    pub velocities: &'a [VelocityAndLife],
    pub faded_at: &'a Column<Moment>,
    /// The seconds for which one that has faded out is kept.
    pub linger: f32,
    /// The end of the step, on the clock of `born`.
    pub now: f32,
    pub clock: &'a Clock,
}

impl Lifetimes<'_> {
    /// Lists the indices in the block of those that are due to be looked at in this step.
    #[inline(always)]
    pub fn find_due<S: Simd>(&self, simd: S, due: &[u8], found: &mut Vec<u32>) {
        let step = self.clock.step as u8;
        let (whole, rest) = due.as_chunks::<64>();
        for (start, due) in (0..).step_by(64).zip(whole) {
            let low = u8x32::from_slice(simd, &due[..32]).simd_eq(step);
            let high = u8x32::from_slice(simd, &due[32..]).simd_eq(step);
            each_bit(low.to_bitmask() | high.to_bitmask() << 32, |bit| {
                prefetch(self.born.get(start + bit));
                prefetch(self.velocities.get(start + bit));
                found.push((start + bit) as u32);
            });
        }
        let rest = rest.iter().zip(64 * whole.len() as u32..);
        found.extend(
            rest.filter(|(due, _)| **due == step)
                .map(|(_, index)| index),
        );
    }

    /// Turns indices in the block into the rows of those that have expired, and notes when the
    /// others are next due.
    pub fn keep_expired(&self, indices: &mut Vec<u32>, due: &mut [u8]) {
        let now = self.now + TIME_EPSILON;
        let steps_a_second = 1.0 / self.clock.dt;
        indices.retain_mut(|entry| {
            let index = *entry as usize;
            *entry += self.first as u32;
            let age = now - self.born[index];
            let inverse_lifetime = self.velocities[index].inverse_lifetime;
            let until_faded = self.faded_at.get(self.first + index).0 + self.linger - now;
            // One that has ended has an age of minus infinity.
            if age * inverse_lifetime >= 1.0 || (until_faded <= 0.0 && age.is_finite()) {
                return true;
            }
            // Too early is harmless, so this errs that way by more than any rounding.
            let left =
                (1.0 / inverse_lifetime * (1.0 - 1e-6) - age).min(until_faded) - TIME_EPSILON;
            let steps = ((left * steps_a_second) as u8).saturating_add(1);
            due[index] = (self.clock.step as u8).wrapping_add(steps);
            false
        });
    }
}
