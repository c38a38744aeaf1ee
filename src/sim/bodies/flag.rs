//! The bits of a body's state. One that is only `ALIVE` takes the quickest path through a step.

use crate::math::LANES;

pub const ALIVE: u8 = 1;
/// It has not flown yet, so its path starts at its birth and not at the start of the step.
pub const FRESH: u8 = 2;
/// It was born after this step's sweeps.
pub const LATE: u8 = 4;
pub const TOUCHING: u8 = 8;
/// Guidance has set its velocity for this step, with gravity and drag in it.
pub const STEERED: u8 = 16;
/// It may reach its target, for the first time, in this step.
pub const SEEKING: u8 = 32;
/// It stands at the moment of a hit or a timeout, not at the end of the step.
pub const HALTED: u8 = 64;
/// Its collider is disabled until it has room; see [`CrowdGrid`](crate::collision::CrowdGrid).
pub const CROWDED: u8 = 128;

const LOW_BITS: u64 = u64::from_le_bytes([1; LANES]);

/// A bit for each lane that has any of `wanted`.
#[inline(always)]
pub fn lanes_with(flags: &[u8; LANES], wanted: u8) -> u64 {
    // The product holds a copy of each byte's low bit in its top byte.
    ones_where_set(u64::from_le_bytes(*flags) & (u64::from(wanted) * LOW_BITS))
        .wrapping_mul(0x0102_0408_1020_4080)
        >> 56
}

/// Gives `flag` to the lanes that have a bit in `lanes`, and takes it from the rest.
#[inline(always)]
pub fn set_lanes(flags: &mut [u8; LANES], flag: u8, lanes: u64) {
    // Each byte keeps its own bit of a copy of `lanes`.
    let spread = ones_where_set((lanes * LOW_BITS) & 0x8040_2010_0804_0201);
    *flags = (u64::from_le_bytes(*flags) & !(u64::from(flag) * LOW_BITS)
        | (spread * u64::from(flag)))
    .to_le_bytes();
}

/// 1 in each byte that is not 0. The sum carries any lower bit to the top of its byte.
#[inline(always)]
fn ones_where_set(bytes: u64) -> u64 {
    (((bytes & (0x7f * LOW_BITS)) + 0x7f * LOW_BITS) | bytes) >> 7 & LOW_BITS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_turn_into_lane_bits_and_back() {
        for lanes in 0..256 {
            let mut flags = [ALIVE | STEERED, CROWDED, 0, STEERED, 255, 1, 2, 3];
            let others = flags.map(|flags| flags & !STEERED);
            set_lanes(&mut flags, STEERED, lanes);
            assert_eq!(
                flags,
                std::array::from_fn(|lane| others[lane] | (STEERED * (lanes >> lane & 1) as u8))
            );
            assert_eq!(
                (
                    lanes_with(&flags, STEERED),
                    lanes_with(&flags, CROWDED | FRESH)
                ),
                (lanes, 0b1101_0010)
            );
        }
    }
}
