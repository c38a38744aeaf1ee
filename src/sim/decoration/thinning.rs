//! Keeps an even share of the sprites of each emitter.

use super::DecorationRules;
use crate::math::Key;
use crate::program::{CompiledAction, ParticleRef, SpriteSystemId};
use crate::sim::plays::ActionContext;

/// Which of a volley's sprites are born.
///
/// All that an emitter makes are numbered in a row, and evenly spaced numbers are kept. So a ring
/// stays a ring, a stream has no clumps, and those that are kept are just as they would have been.
#[derive(Clone, Copy, Debug)]
pub(super) struct Selection {
    pub count: u32,
    /// The place in the volley of the first that is kept, and the places from one to the next.
    first: f64,
    stride: f64,
    last: u32,
}

impl Selection {
    /// Keeps `share` of a volley of `count`, which comes after `before` others. `phase` is from 0
    /// to 1.
    fn new(count: u32, before: f64, share: f64, phase: f64) -> Self {
        let kept_before = |number: f64| (number * share - phase).ceil();
        Self {
            count: (kept_before(before + f64::from(count)) - kept_before(before)) as u32,
            first: (kept_before(before) + phase) / share - before,
            stride: 1.0 / share,
            last: count.saturating_sub(1),
        }
    }

    #[inline]
    fn all(count: u32) -> Self {
        Self {
            count,
            first: 0.0,
            stride: 1.0,
            last: u32::MAX,
        }
    }

    /// The place in the volley of one of those that are kept.
    #[inline(always)]
    pub fn place(&self, kept: u32) -> u32 {
        if self.stride == 1.0 {
            kept
        } else {
            ((self.first + self.stride * f64::from(kept)) as u32).min(self.last)
        }
    }
}

impl DecorationRules<'_> {
    /// `key` is for this one run of `action`, which spawns `count` sprites of `system`.
    #[inline]
    pub(super) fn select(
        &mut self,
        (system, count): (SpriteSystemId, u32),
        action: &CompiledAction,
        context: &ActionContext,
        key: Key,
    ) -> Selection {
        let wanted = self.state.audience.share();
        if wanted == 1.0 {
            return Selection::all(count);
        }
        // The children of sprites that have been thinned are fewer already.
        let inherited = match context.subject {
            Some(ParticleRef::Sprite(parent)) => *self.state.kept.get(parent.system.into()),
            _ => 1.0,
        };
        let fewest = 1.0 / (f64::from(count) * volleys_at_once(action));
        let share = f64::from(wanted / inherited).max(fewest).min(1.0);
        self.state.kept.set(system.into(), inherited * share as f32);
        if share == 1.0 {
            Selection::all(count)
        } else if action.timing.is_lasting() {
            let phase = context.key.with(action.key.0).random().unit();
            let before = f64::from(context.repeat) * f64::from(count);
            Selection::new(count, before, share, phase.into())
        } else {
            Selection::new(count, 0.0, share, key.second_random().unit().into())
        }
    }
}

/// About how many of an action's volleys are alive at a time, and at least 1.
fn volleys_at_once(action: &CompiledAction) -> f64 {
    let timing = &action.timing;
    if !timing.is_lasting() {
        return 1.0;
    }
    if action.timing_formulas.is_some() {
        return f64::INFINITY;
    }
    let seconds = f64::from(action.notice.seconds).min(timing.duration.unwrap_or(f64::INFINITY));
    let by_rate = timing.rate.map_or(f64::INFINITY, |rate| rate * seconds);
    by_rate
        .min(timing.times.map_or(f64::INFINITY, f64::from))
        .max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kept_are_evenly_spaced_across_volleys() {
        let kept = (0..4).flat_map(|volley| {
            let selection = Selection::new(3, f64::from(3 * volley), 0.25, 0.3);
            (0..selection.count).map(move |kept| 3 * volley + selection.place(kept))
        });
        assert_eq!(kept.collect::<Vec<_>>(), [1, 5, 9]);
    }
}
