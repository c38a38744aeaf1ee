//! Saves timers.

use super::{Repeats, Timer, Timers};
use crate::math::Key;
use crate::save;
use crate::sim::plays::Plays;
use crate::sim::saving::{Loaded, Persist, Reader, Writer, persist_fields};

persist_fields! {
    Repeats as save::Repeats {
        began, start, made, phase, since, rate, is_prompt, not_before, is_dormant,
    }
}

impl Timer {
    /// Gives it with the time at which it is to wake, or `None` if its action is gone.
    pub fn load(saved: save::Timer, reader: &mut Reader<'_>) -> Loaded<Option<(Self, f64)>> {
        let key = Key(saved.action);
        let Some(action) = reader.program.find_action(key) else {
            reader.is_edited = true;
            return Ok(None);
        };
        let mut repeats: Repeats = reader.load(saved.repeats)?;
        // A prompt one runs in the next step, and nothing may happen later than its step.
        repeats.is_prompt &= repeats.start <= reader.clock.end;
        let timer = Self {
            action,
            key,
            context: reader.load(saved.context)?,
            repeats,
            times: saved.times,
            duration: reader.load(saved.duration)?,
            is_at_its_play: saved.is_at_its_play,
        };
        Ok(Some((timer, saved.wake.into())))
    }
}

impl Timers {
    pub fn save(&self, writer: &mut Writer<'_>, saved: &mut Vec<save::Timer>) {
        let Self {
            timers,
            wake,
            // It follows from each timer.
            dormant: _,
            // These last only through a step.
            next: _,
            over: _,
        } = self;
        for (timer, &wake) in timers.iter().zip(wake) {
            let Timer {
                action: _,
                key,
                context,
                repeats,
                times,
                duration,
                is_at_its_play,
            } = timer;
            saved.push(save::Timer {
                action: key.0,
                context: context.save(writer),
                repeats: repeats.save(writer),
                times: *times,
                duration: duration.save(writer),
                is_at_its_play: *is_at_its_play,
                wake: wake.into(),
            });
        }
    }

    /// Adds a timer that has been loaded, whose holds are counted already.
    pub fn resume(&mut self, timer: Timer, wake: f64, plays: &Plays) {
        let dormant_in = (timer.repeats.is_dormant).then(|| plays[timer.context.play].anchor);
        self.push(timer);
        self.sleep(self.timers.len() - 1, Some(wake), dormant_in);
    }
}
