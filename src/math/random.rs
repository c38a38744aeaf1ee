//! Counter-based random numbers.
//!
//! There is no shared generator. Each draw follows from a [`Key`], and each key from its parent's
//! and a name or a count, so nothing that happens elsewhere (on another thread, in another effect)
//! can shift it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::Canonical;

/// The identity of something random; also a running hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(pub u64);

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's finaliser.
#[inline]
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Key {
    #[inline]
    pub fn with(self, value: u64) -> Self {
        Self(scramble(
            self.0.rotate_left(23) ^ value.wrapping_add(1).wrapping_mul(GOLDEN),
        ))
    }

    pub fn with_text(self, text: &str) -> Self {
        text.bytes()
            .fold(self.with(text.len() as u64), |key, byte| {
                key.with(byte.into())
            })
    }

    pub fn with_floats(self, values: impl IntoIterator<Item = f32>) -> Self {
        values
            .into_iter()
            .fold(self, |key, value| key.with(value.canonical_bits()))
    }

    pub fn with_vectors(self, vectors: impl IntoIterator<Item = Vec3>) -> Self {
        self.with_floats(vectors.into_iter().flat_map(|vector| vector.to_array()))
    }

    /// Mixes in keys whose order means nothing.
    pub fn with_unordered(self, keys: impl IntoIterator<Item = Self>) -> Self {
        let keys = keys.into_iter();
        self.with(keys.fold(0, |sum: u64, key| sum.wrapping_add(key.with(0).0)))
    }

    pub fn with_optional(self, value: Option<u64>) -> Self {
        value.map_or(self.with(0), |value| self.with(1).with(value))
    }

    /// A short form of the key, by which a particle knows the one that spawned it. It is never 0,
    /// which means none.
    pub fn fingerprint(self) -> u32 {
        (self.0 as u32).max(1)
    }

    #[inline]
    pub fn random(self) -> Random {
        Random(self.0)
    }

    /// More numbers, unrelated to those of [`random`](Self::random).
    #[inline]
    pub fn second_random(self) -> Random {
        Random(!self.0)
    }
}

/// The numbers that follow from one key.
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

impl Random {
    #[inline]
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        scramble(self.0)
    }

    /// From 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as i32 as f32 / (1 << 24) as f32
    }

    /// From 0 up to, but not including, `count`.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(count)) >> 32) as u32
    }

    /// A range of one value still uses up a draw, so that widening it shifts no other.
    #[inline]
    pub fn between(&mut self, min: f32, max: f32) -> f32 {
        if min == max {
            self.0 = self.0.wrapping_add(GOLDEN);
            return min;
        }
        min + (max - min) * self.unit()
    }

    #[inline]
    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len() as u32) as usize)
    }

    #[inline]
    pub fn on_circle(&mut self) -> Vec2 {
        // The series are exact to an `f32` within an eighth of a turn, and doubling the angle twice
        // covers the rest. That is quicker than the maths library, and the same on every platform.
        let angle = (self.unit() - 0.5) * (TAU / 4.0);
        let square = angle * angle;
        let sine =
            angle * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0))));
        let cosine = 1.0
            - square
                * (0.5
                    - square * (1.0 / 24.0 - square * (1.0 / 720.0 - square * (1.0 / 40_320.0))));
        let half = Vec2::new(cosine, sine).rotate(Vec2::new(cosine, sine));
        half.rotate(half)
    }

    /// Evenly over the cap of the unit sphere round +Z that is `height` deep; 2 is the whole
    /// sphere.
    #[inline]
    pub fn on_cap(&mut self, height: f32) -> Vec3 {
        let depth = height * self.unit();
        (self.on_circle() * (depth * (2.0 - depth)).sqrt()).extend(1.0 - depth)
    }

    #[inline]
    pub fn on_sphere(&mut self) -> Vec3 {
        self.on_cap(2.0)
    }
}
