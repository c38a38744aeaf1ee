//! Simulated time.

/// The step under way or, between steps, the last one taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    hz: f64,
    pub step: u64,
    pub dt: f32,
    pub start: f64,
    pub end: f64,
}

impl Clock {
    /// A clock that has taken no steps.
    pub fn new(hz: f64) -> Self {
        Self {
            hz,
            step: 0,
            dt: (1.0 / hz) as f32,
            start: 0.0,
            end: 0.0,
        }
    }

    /// A clock that has taken so many steps.
    pub fn after(hz: f64, steps: u64) -> Self {
        Self {
            step: steps,
            start: steps.saturating_sub(1) as f64 / hz,
            end: steps as f64 / hz,
            ..Self::new(hz)
        }
    }

    pub fn hz(&self) -> f64 {
        self.hz
    }

    /// Times come from the count, so no rounding builds up.
    pub fn tick(&mut self) {
        self.step += 1;
        self.start = self.end;
        self.end = self.step as f64 / self.hz;
    }

    /// A body that is born or set off late catches up by one step at most, so nothing that it does
    /// is earlier than this.
    pub fn previous_start(&self) -> f64 {
        self.start - f64::from(self.dt)
    }

    /// How many seconds into the step `time` is.
    pub fn offset(&self, time: f64) -> f32 {
        (time - self.start) as f32
    }

    /// The time that is `offset` seconds into the step, held within it.
    pub fn time_at(&self, offset: f32) -> f64 {
        (self.start + f64::from(offset)).clamp(self.start, self.end)
    }
}
