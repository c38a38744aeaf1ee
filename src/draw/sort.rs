//! Sorts instances back to front.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::Camera;
use super::pool::at_least;
use crate::math::{Lanes, Words, with_simd};

/// Fewer entries than this are sorted by comparison.
const FEW: usize = 96;

#[derive(Debug, Default)]
pub(super) struct Sorter {
    /// Entries for [`sort_entries`].
    order: Vec<u64>,
    spare: Vec<u64>,
}

impl Sorter {
    /// Finds the order for [`arrange`](Self::arrange). At equal depth the older comes first, so the
    /// order holds from frame to frame however the store is shuffled.
    pub fn sort(
        &mut self,
        positions: impl Iterator<Item = [f32; 3]>,
        camera: &Camera,
        age: impl Fn(usize) -> f32,
    ) {
        self.order.clear();
        self.order
            .extend(positions.zip(0..).map(|(position, index)| {
                // Adding 0 turns -0 into 0, which has other bits.
                let nearness = (camera.position - Vec3::from(position)).dot(camera.forward) + 0.0;
                u64::from(ordered_bits(nearness)) << 32 | index
            }));
        sort_entries(&mut self.order, &mut self.spare, &|index| {
            !ordered_bits(age(index))
        });
    }

    /// Puts `instances` in the order that was last found, by way of `spare`.
    pub fn arrange<T: Copy>(&self, instances: &mut [T], spare: &mut Vec<T>) {
        spare.clear();
        spare.extend_from_slice(instances);
        instances
            .iter_mut()
            .zip(&self.order)
            .for_each(|(instance, &entry)| *instance = spare[entry as u32 as usize]);
    }
}

/// With the sign flipped, and the rest too if it was set, floats are in the order of their bits.
#[inline(always)]
pub(super) fn ordered_bits(number: f32) -> u32 {
    number.to_bits() ^ ((number.to_bits() as i32 >> 31) as u32 | 1 << 31)
}

#[inline(always)]
pub(super) fn ordered_lanes<S: Simd>(numbers: Lanes<S>) -> Words<S> {
    let bits: Words<S> = numbers.bitcast();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// Each entry has a key in its high 32 bits and an index in its low 32. They go in the order of
/// their keys, then of what `tie_break` gives for their indices, and then of the indices, which must
/// be ascending to start with. The keys are lost.
pub(super) fn sort_entries(
    entries: &mut [u64],
    spare: &mut Vec<u64>,
    tie_break: &dyn Fn(usize) -> u32,
) {
    sort_run(entries, at_least(spare, entries.len()), Some(tie_break));
}

/// A radix sort on the highest bits in which the keys differ, which is done again for the few
/// entries that those leave equal.
fn sort_run(entries: &mut [u64], spare: &mut [u64], tie_break: Option<&dyn Fn(usize) -> u32>) {
    let unsorted_bits = match entries.len() {
        2 => {
            (entries[0], entries[1]) = (entries[0].min(entries[1]), entries[0].max(entries[1]));
            0
        }
        ..FEW => {
            entries.sort_unstable();
            0
        }
        FEW..16_384 => with_simd!(_simd => sort_by_two_digits::<256>(entries, spare)),
        _ => with_simd!(_simd => sort_by_two_digits::<2048>(entries, spare)),
    };
    if unsorted_bits == 0 && tie_break.is_none() {
        return;
    }
    let are_tied = |a: u64, b: u64| (a ^ b) >> (32 + unsorted_bits) == 0;
    let mut start = 0;
    while let Some(found) = first_tie(&entries[start..], 32 + unsorted_bits) {
        let rest = &mut entries[start + found..];
        let len = 2 + rest[2..]
            .iter()
            .take_while(|&&entry| are_tied(entry, rest[0]))
            .count();
        let run = &mut rest[..len];
        if let [first, second] = run
            && let Some(tie_break) = tie_break
        {
            // Nearly all ties are between two.
            let rank = |entry: u64| {
                u128::from(entry >> 32) << 64
                    | u128::from(tie_break(entry as u32 as usize)) << 32
                    | u128::from(entry as u32)
            };
            let is_in_order = rank(*first) < rank(*second);
            (*first, *second) =
                std::hint::select_unpredictable(is_in_order, (*first, *second), (*second, *first));
        } else if unsorted_bits > 0 {
            sort_run(run, spare, tie_break);
        } else if let Some(tie_break) = tie_break {
            for entry in &mut *run {
                let index = *entry as u32;
                *entry = u64::from(tie_break(index as usize)) << 32 | u64::from(index);
            }
            sort_run(run, spare, None);
        }
        start += found + len;
    }
}

/// The first entry that differs from the next only in so many low bits.
#[inline(always)]
fn first_tie(entries: &[u64], low_bits: u32) -> Option<usize> {
    let high_bits = u64::MAX << low_bits;
    let next = entries.get(1..)?;
    entries
        .iter()
        .zip(next)
        .position(|(a, b)| (a ^ b) & high_bits == 0)
}

/// Returns how many low bits of each key it has not looked at. The keys change, but not their order.
#[inline(always)]
fn sort_by_two_digits<const BASE: usize>(entries: &mut [u64], spare: &mut [u64]) -> u32 {
    let (least, most) = entries.iter().fold((u32::MAX, 0), |(least, most), &entry| {
        let key = (entry >> 32) as u32;
        (key.min(least), key.max(most))
    });
    if least == most {
        return 0;
    }
    // The keys are spread over all 32 bits, so that the digits are at fixed places.
    let unused_bits = (most - least).leading_zeros();
    for entry in &mut *entries {
        let key = (*entry >> 32) - u64::from(least);
        *entry = key << (32 + unused_bits) | u64::from(*entry as u32);
    }
    let digit_bits = BASE.ilog2();
    let high_digit = |entry: u64| (entry >> (64 - digit_bits)) as usize;
    let low_digit = |entry: u64| (entry >> (64 - 2 * digit_bits)) as usize % BASE;
    let mut low = [0_u32; BASE];
    let mut high = [0_u32; BASE];
    for &entry in &*entries {
        low[low_digit(entry)] += 1;
        high[high_digit(entry)] += 1;
    }
    let mut totals = [0; 2];
    for (low, high) in low.iter_mut().zip(&mut high) {
        totals[0] += std::mem::replace(low, totals[0]);
        totals[1] += std::mem::replace(high, totals[1]);
    }
    let spare = &mut spare[..entries.len()];
    distribute(entries, spare, &mut low, low_digit);
    distribute(spare, entries, &mut high, high_digit);
    if unused_bits + 2 * digit_bits >= 32 {
        0
    } else {
        32 - 2 * digit_bits
    }
}

/// One pass of a radix sort. `next` has the first place for each digit.
#[inline(always)]
fn distribute<const BASE: usize>(
    from: &[u64],
    to: &mut [u64],
    next: &mut [u32; BASE],
    digit: impl Fn(u64) -> usize,
) {
    for &entry in from {
        let next = &mut next[digit(entry)];
        to[std::mem::replace(next, *next + 1) as usize] = entry;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Key;

    #[test]
    fn entries_go_in_exact_order_however_their_keys_cluster() {
        let mut random = Key(1).random();
        for len in [0, 1, 2, 95, 96, 3000, 40_000] {
            for (clusters, width) in [(1, 1), (1, 40), (3, 500), (1, u32::MAX), (200, 3)] {
                let mut key =
                    || (random.below(clusters) * 20_000_000).wrapping_add(random.below(width));
                let keys: Vec<u32> = (0..len).map(|_| key()).collect();
                let ties: Vec<u32> = (0..len).map(|_| random.below(9) << 28).collect();
                let entry = |index: usize| u64::from(keys[index]) << 32 | index as u64;
                let mut entries: Vec<u64> = (0..len).map(entry).collect();
                sort_entries(&mut entries, &mut Vec::new(), &|index| ties[index]);

                let mut want: Vec<usize> = (0..len).collect();
                want.sort_by_key(|&index| (keys[index], ties[index]));
                assert!(entries.iter().map(|&entry| entry as u32 as usize).eq(want));
            }
        }
    }
}
