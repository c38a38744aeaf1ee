//! Ranges and curves.

use crate::math::Random;

/// A number drawn uniformly between two ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Range {
    /// The lower end.
    pub min: f32,
    /// The upper end.
    pub max: f32,
}

impl Range {
    #[inline]
    pub(crate) fn sample(self, random: &mut Random) -> f32 {
        random.between(self.min, self.max)
    }
}

impl From<f32> for Range {
    fn from(value: f32) -> Self {
        Self {
            min: value,
            max: value,
        }
    }
}

impl From<(f32, f32)> for Range {
    fn from((min, max): (f32, f32)) -> Self {
        Self { min, max }
    }
}

/// A value that changes over a life from 0 to 1, linearly between keys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve<T> {
    /// At least one `(life, value)`, in order of life. The first and last values hold beyond their
    /// keys.
    pub keys: Vec<(f32, T)>,
}

impl<T> Curve<T> {
    /// A curve through `(life, value)` keys.
    pub fn new(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        Self {
            keys: keys.into_iter().collect(),
        }
    }

    /// A curve through evenly spaced values.
    pub fn even(values: impl IntoIterator<Item = T>) -> Self {
        let values: Vec<T> = values.into_iter().collect();
        let last = values.len().saturating_sub(1).max(1) as f32;
        Self::new(
            values
                .into_iter()
                .enumerate()
                .map(|(i, value)| (i as f32 / last, value)),
        )
    }
}

impl<T> From<T> for Curve<T> {
    fn from(value: T) -> Self {
        Self {
            keys: vec![(0.0, value)],
        }
    }
}

/// A [`Curve`] of numbers that is `Copy`, and so has at most [`MAX_KEYS`](Self::MAX_KEYS) keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShortCurve {
    keys: [(f32, f32); Self::MAX_KEYS],
    len: u8,
}

impl ShortCurve {
    /// The most keys that it holds.
    pub const MAX_KEYS: usize = 8;

    /// A curve through `(life, value)` keys, unless there are too many.
    pub fn new(keys: &[(f32, f32)]) -> Option<Self> {
        let mut all = [(0.0, 0.0); Self::MAX_KEYS];
        all.get_mut(..keys.len())?.copy_from_slice(keys);
        Some(Self {
            keys: all,
            len: keys.len() as u8,
        })
    }

    /// Its `(life, value)` keys, as in [`Curve::keys`].
    #[inline]
    pub fn keys(&self) -> &[(f32, f32)] {
        &self.keys[..self.len.into()]
    }
}

impl From<f32> for ShortCurve {
    fn from(value: f32) -> Self {
        let mut keys = [(0.0, 0.0); Self::MAX_KEYS];
        keys[0].1 = value;
        Self { keys, len: 1 }
    }
}

impl From<ShortCurve> for Curve<f32> {
    fn from(curve: ShortCurve) -> Self {
        Self::new(curve.keys().iter().copied())
    }
}
