//! Delayed and lasting actions.

use crate::defs::Timing;
use crate::math::{Canonical, Clock, Key};
use crate::program::{ActionId, CompiledAction, Program};
use crate::sim::plays::{ActionContext, Anchor, AnchorId, Plays, Renumbering};

/// Seconds that cover the rounding of a time, so that a repeat due exactly at a boundary falls
/// after it.
const TIME_EPSILON: f64 = 1e-9;
/// An action that is due this many seconds after its particle ends, and this share of its wait,
/// runs at that end. A lifetime is an `f32`, so it cannot be made to equal a delay.
const END_TOLERANCE: f64 = 1e-6;
const END_TOLERANCE_SHARE: f64 = 2e-7;
/// Repeats are counted no further than this, so that adding to the count cannot overflow.
const MOST_REPEATS: u64 = 1 << 62;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timer {
    pub action: ActionId,
    /// The action's key, by which it is found again after a reload.
    pub key: Key,
    pub context: ActionContext,
    pub repeats: Repeats,
    /// What formulas gave for `times` and `duration` as it started.
    pub times: Option<u32>,
    pub duration: Option<f64>,
    /// It has let go of its play's own anchor so as to stay put, but still ends when that does.
    pub is_at_its_play: bool,
}

impl Timer {
    pub fn new(
        program: &Program,
        action: ActionId,
        context: ActionContext,
        repeats: Repeats,
    ) -> Self {
        Self {
            action,
            key: program.action(action).key,
            context: ActionContext {
                depth: 0,
                ..context
            },
            repeats,
            times: None,
            duration: None,
            is_at_its_play: false,
        }
    }

    /// The timing of its action, with the results of its formulas.
    #[inline]
    pub fn timing(&self, action: &CompiledAction) -> Timing {
        let mut timing = action.timing;
        // A reload may have put a number in the place of a formula.
        if let Some(formulas) = &action.timing_formulas {
            timing.times = formulas.times.as_ref().map_or(timing.times, |_| self.times);
            timing.duration = formulas
                .duration
                .as_ref()
                .map_or(timing.duration, |_| self.duration);
        }
        timing
    }

    pub fn release(&self, plays: &mut Plays) {
        plays.release(self.context.play);
        for anchor in self.context.anchors() {
            plays.anchors.release(anchor);
        }
    }
}

/// When the repeats fall. Repeat `k` is made when `phase` reaches `k`, and `phase` grows at `rate`
/// from `since`. So the rate can change, with intensity, a reload or the site's speed, and no
/// repeat is lost or doubled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Repeats {
    /// When it was set off, and when its delay is over.
    pub(super) began: f64,
    pub(super) start: f64,
    /// How many repeats have been made or passed over.
    pub made: u64,
    pub(super) phase: f64,
    pub(super) since: f64,
    pub(super) rate: f64,
    /// It is due at the moment that set it off, even if that is the very end of a step.
    pub is_prompt: bool,
    /// It waits for the step that holds this time, though it is due earlier.
    pub(super) not_before: f64,
    /// Nobody was near when it was last looked at, so it is behind with its repeats.
    pub is_dormant: bool,
}

impl Repeats {
    pub fn new(start: f64, is_prompt: bool) -> Self {
        Self {
            began: start,
            start,
            made: 0,
            phase: 0.0,
            since: start,
            rate: f64::NAN,
            is_prompt,
            not_before: start,
            is_dormant: false,
        }
    }

    /// For an action that is set off at `time`, and then waits.
    pub fn after(time: f64, delay: f64) -> Self {
        Self {
            began: time,
            ..Self::new(time + delay, delay == 0.0)
        }
    }

    /// The middle of the part of this step that it runs in, where a rate that changes evenly has its
    /// average. `None` if it has yet to start.
    pub fn middle_of_step(&self, clock: &Clock) -> Option<f64> {
        (self.start <= clock.end).then(|| self.start.max(clock.start).midpoint(clock.end))
    }

    pub fn mix_into(&self, key: Key) -> Key {
        key.with(self.made)
            .with(self.start.canonical_bits())
            .with(self.phase.canonical_bits())
    }

    /// When it was set off.
    pub fn began(&self) -> f64 {
        self.began
    }

    pub fn not_before(self, not_before: f64) -> Self {
        Self { not_before, ..self }
    }

    /// Takes up the rate for this step. `density` multiplies `per_meter`, as `intensity` does both.
    pub fn prepare(
        &mut self,
        timing: &Timing,
        anchor: Option<&Anchor>,
        intensity: f64,
        density: f64,
        clock: &Clock,
    ) {
        let (rate, from) = match (timing.rate, timing.per_meter, anchor) {
            (Some(rate), ..) => (rate * intensity, clock.start),
            (_, Some(per_meter), Some(anchor)) if anchor.moved_in == clock.step => (
                per_meter * intensity * density * f64::from(anchor.path_velocity().length()),
                anchor.from.1,
            ),
            _ => (0.0, clock.start),
        };
        if self.rate.is_nan() {
            self.rate = rate;
        } else if rate != self.rate {
            self.phase += (from - self.since).max(0.0) * self.rate;
            self.since = self.since.max(from);
            self.rate = rate;
        }
    }

    /// When the next repeat is due, at the present rate.
    #[inline]
    fn next(&self, timing: &Timing) -> f64 {
        if !timing.is_lasting() {
            return self.start;
        }
        // The first repeat of a rate is at once; the first by distance needs that distance.
        let needed = (self.made + u64::from(timing.per_meter.is_some())) as f64 - self.phase;
        if self.rate > 0.0 {
            self.since + needed.max(0.0) / self.rate
        } else {
            f64::INFINITY
        }
    }

    /// The same, but the end of the particle that it follows if it is due just then. That holds only
    /// for a repeat that was asked for by number, so a `rate` of 10 makes 10 in a life of 1 s.
    #[inline]
    fn next_in_life(&self, timing: &Timing, anchor: Option<&Anchor>) -> f64 {
        let next = self.next(timing);
        match anchor.filter(|anchor| anchor.has_ended() && !anchor.is_hosts()) {
            Some(anchor) if self.is_counted(timing) => {
                let wait = next - self.began;
                let is_at_end = next <= anchor.ends_at + END_TOLERANCE + END_TOLERANCE_SHARE * wait;
                if is_at_end && next.is_finite() {
                    next.min(anchor.ends_at)
                } else {
                    next
                }
            }
            _ => next,
        }
    }

    #[inline]
    fn is_counted(&self, timing: &Timing) -> bool {
        self.made == 0 || timing.times.is_some()
    }

    /// The time after which nothing repeats.
    #[inline]
    fn last_moment(&self, timing: &Timing, anchor: Option<&Anchor>) -> f64 {
        let duration = timing.duration.filter(|_| timing.is_lasting());
        let own = duration.map_or(f64::INFINITY, |duration| {
            self.start + duration - TIME_EPSILON
        });
        // What is due just as its site ends is made only if it is the first, so a tap of the
        // trigger fires one shot.
        anchor.map_or(own, |anchor| {
            own.min(
                anchor.ends_at
                    + if self.made == 0 || (self.is_counted(timing) && !anchor.is_hosts()) {
                        TIME_EPSILON
                    } else {
                        -TIME_EPSILON
                    },
            )
        })
    }

    #[inline]
    fn repeats_left(&self, timing: &Timing) -> u64 {
        let all = if timing.is_lasting() {
            timing.times.map_or(u64::MAX, u64::from)
        } else {
            1
        };
        all.saturating_sub(self.made)
    }

    /// The time of the next repeat, if it is to be made in this step.
    #[inline]
    pub fn due(&self, timing: &Timing, anchor: Option<&Anchor>, clock: &Clock) -> Option<f64> {
        let next = self.next_in_life(timing, anchor);
        let known = anchor.map_or(f64::INFINITY, Anchor::known_until);
        // What was brought forward to its particle's end cannot wait for the next step.
        let in_step = next.max(self.not_before) < clock.end - TIME_EPSILON
            || anchor.is_some_and(|anchor| next == anchor.ends_at && !anchor.is_hosts())
            || (self.is_prompt && self.made == 0 && next == self.start);
        (in_step
            && next <= known
            && next <= self.last_moment(timing, anchor)
            && self.repeats_left(timing) > 0)
            .then_some(next)
    }

    /// Passes over the repeats that are due before `time`, and returns how many there were.
    pub fn skip_until(&mut self, timing: &Timing, time: f64) -> u64 {
        let skipped = (((time - TIME_EPSILON - self.next(timing)) * self.rate).ceil() as u64)
            .min(self.repeats_left(timing));
        self.made = self.made.saturating_add(skipped).min(MOST_REPEATS);
        skipped
    }

    /// For one that is behind: passes over the repeats that were due before `time`, and spreads the
    /// rest over the past at the present rate.
    pub fn forget_before(&mut self, timing: &Timing, time: f64) {
        if !timing.is_lasting() {
            self.made += u64::from(self.start < time);
            return;
        }
        let behind = self.phase - self.made as f64;
        if behind > 0.0 && self.rate > 0.0 {
            self.since -= behind / self.rate;
            self.phase = self.made as f64;
        } else if behind > 0.0 {
            self.made = (self.phase as u64).min(MOST_REPEATS);
        }
        self.skip_until(timing, time);
    }

    /// Passes over the repeats that are left in this step, and returns how many there were.
    pub fn skip_step(&mut self, timing: &Timing, anchor: Option<&Anchor>, clock: &Clock) -> u64 {
        self.skip_until(
            timing,
            clock
                .end
                .min(self.last_moment(timing, anchor) + 2.0 * TIME_EPSILON),
        )
    }

    /// When it must next be looked at, or `None` if it is over.
    pub fn wake_time(
        &self,
        timing: &Timing,
        anchor: Option<&Anchor>,
        clock: &Clock,
    ) -> Option<f64> {
        let next = self.next_in_life(timing, anchor);
        let last = self.last_moment(timing, anchor);
        let never_moves = timing.per_meter.is_some() && anchor.is_none();
        let site_ended = anchor.is_some_and(|anchor| anchor.has_ended());
        if self.repeats_left(timing) == 0
            || never_moves
            || (next > last && (site_ended || last <= clock.end))
        {
            return None;
        }
        let on_particle = anchor.is_some_and(|anchor| anchor.known_until() < f64::INFINITY);
        Some(if on_particle || timing.per_meter.is_some() {
            f64::NEG_INFINITY
        } else {
            next.min(last)
        })
    }
}

/// Timers that run in the same phase. Those with nothing to do in a step cost one comparison.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    pub timers: Vec<Timer>,
    /// For each timer, when it must next be looked at.
    pub(super) wake: Vec<f64>,
    /// For each that is dormant, the anchor of its play.
    pub(super) dormant: Vec<Option<AnchorId>>,
    /// Those before this one have been run in this step.
    pub(super) next: usize,
    /// The indices of those that have run out in this step, in ascending order.
    pub(super) over: Vec<usize>,
}

impl Timers {
    pub fn push(&mut self, timer: Timer) {
        self.timers.push(timer);
        self.wake.push(f64::NEG_INFINITY);
        self.dormant.push(None);
    }

    /// The next timer that needs looking at in this step, including any added since the last call.
    #[inline]
    pub fn next_awake(&mut self, clock: &Clock) -> Option<usize> {
        let is_due = |&wake: &f64| wake <= clock.end;
        // With no branch for each, the compiler compares a whole group at once.
        let groups = self.wake[self.next..].as_chunks::<16>().0.iter();
        self.next += 16
            * groups
                .take_while(|group| {
                    !is_due(&group[0]) && !group.iter().fold(false, |any, wake| any | is_due(wake))
                })
                .count();
        let found = self.wake[self.next..]
            .iter()
            .position(is_due)
            .map(|found| self.next + found);
        self.next = found.map_or(self.wake.len(), |found| found + 1);
        found
    }

    /// Notes when a timer is next needed. With `None` it is removed at the end of the step.
    #[inline]
    pub fn sleep(&mut self, index: usize, until: Option<f64>, dormant_in: Option<AnchorId>) {
        self.dormant[index] = dormant_in;
        match until {
            Some(time) => self.wake[index] = time,
            None => self.over.push(index),
        }
    }

    /// Wakes each timer that passes a test, which is given the anchor of a dormant one's play.
    pub fn wake_if(&mut self, test: impl Fn(Option<AnchorId>) -> bool) {
        for (wake, &dormant_in) in self.wake.iter_mut().zip(&self.dormant) {
            if test(dormant_in) {
                *wake = f64::NEG_INFINITY;
            }
        }
    }

    /// Makes those that pass a test over. None may be so already.
    pub fn cancel_if(&mut self, test: impl Fn(&Timer) -> bool) {
        debug_assert!(self.over.is_empty());
        let all = 0..self.timers.len();
        self.over
            .extend(all.filter(|&index| test(&self.timers[index])));
    }

    pub fn renumber(&mut self, ids: &Renumbering<'_>) {
        for timer in &mut self.timers {
            ids.context(&mut timer.context);
        }
        self.dormant
            .iter_mut()
            .flatten()
            .for_each(|id| ids.anchor(id));
    }

    /// Removes those that are over, and hands each to `release`.
    pub fn finish_step(&mut self, mut release: impl FnMut(&Timer)) {
        debug_assert!(self.over.is_sorted());
        for index in self.over.drain(..).rev() {
            self.wake.swap_remove(index);
            self.dormant.swap_remove(index);
            release(&self.timers.swap_remove(index));
        }
        self.next = 0;
    }
}
