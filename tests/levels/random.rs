//! Seeded random numbers.

use flak::glam::DVec3;

/// The environment's `SEED`, or 0.
pub fn seed() -> u64 {
    std::env::var("SEED").map_or(0, |text| text.parse().unwrap())
}

/// A SplitMix64 generator.
pub struct Random(u64);

impl Random {
    /// The numbers follow from the seed and the name, so a cell is the same when it runs alone.
    pub fn new(name: &str) -> Self {
        Self(
            name.bytes()
                .fold(seed(), |state, byte| Self(state ^ u64::from(byte)).bits()),
        )
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A point of the box that reaches `half` each way from the origin.
    pub fn in_box(&mut self, half: DVec3) -> DVec3 {
        DVec3::from(half.to_array().map(|side| self.between(-side, side)))
    }

    pub fn direction(&mut self) -> DVec3 {
        let y = self.between(-1.0, 1.0);
        self.level_direction() * (1.0 - y * y).sqrt() + DVec3::Y * y
    }

    /// A direction whose `y` is exactly 0.
    pub fn level_direction(&mut self) -> DVec3 {
        let angle = self.between(0.0, std::f64::consts::TAU);
        DVec3::new(angle.cos(), 0.0, angle.sin())
    }
}
