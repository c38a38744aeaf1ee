//! What a run came to, as a table or as JSON.

use std::{collections::BTreeMap, time::Duration};

use flak::{Engine, Warning, audio::Audio};
use serde_json::{Map, json};

use super::console::{counted, grouped};

/// Step times, counted in bins under 1% wide so that memory does not grow with the run.
#[derive(Default)]
pub struct StepTimes {
    /// The key is the top half of the bits of the milliseconds, which sort as the numbers do.
    bins: BTreeMap<u32, u64>,
    max: f32,
}

impl StepTimes {
    pub fn add(&mut self, time: Duration) {
        let milliseconds = time.as_secs_f32() * 1000.0;
        *self.bins.entry(milliseconds.to_bits() >> 16).or_default() += 1;
        self.max = self.max.max(milliseconds);
    }

    /// The milliseconds that this share of the steps took no more than.
    fn quantile(&self, share: f64) -> f32 {
        let mut left = (self.bins.values().sum::<u64>() as f64 * share).ceil() as u64;
        let bin = self.bins.iter().find(|&(_, &count)| {
            left = left.saturating_sub(count);
            left == 0
        });
        bin.map_or(0.0, |(bin, _)| f32::from_bits(bin << 16))
    }
}

pub struct Summary<'a> {
    engine: &'a Engine,
    stats: flak::Stats,
    /// Name, requested and played.
    sounds: Vec<(&'a str, [u64; 2])>,
    /// Median, 99th percentile and maximum.
    step_ms: [f64; 3],
}

impl<'a> Summary<'a> {
    pub fn new(engine: &'a Engine, audio: &Audio, times: &StepTimes) -> Self {
        let sounds = engine.library().defs().sounds.keys().map(|name| {
            let counts = engine
                .find_name(name)
                .map(|name| audio.counts(name))
                .unwrap_or_default();
            (name.as_str(), [counts.requested, counts.played])
        });
        let step_ms = [times.quantile(0.5), times.quantile(0.99), times.max];
        let step_ms = step_ms.map(|milliseconds| (f64::from(milliseconds) * 1e4).round() / 1e4);
        Self {
            engine,
            stats: engine.stats(),
            sounds: sounds.collect(),
            step_ms,
        }
    }

    /// The hash is given as text, because many JSON readers would round a 64-bit number.
    fn hash(&self) -> String {
        format!("{:016x}", self.engine.state_hash())
    }

    pub fn json(&self) -> String {
        let systems = (self.stats.systems.iter()).map(|it| {
            (
                it.name.clone(),
                json!({"born": it.born, "alive": it.alive, "dropped": it.dropped}),
            )
        });
        let sounds = (self.sounds.iter()).map(|&(name, [requested, played])| {
            (
                name.to_owned(),
                json!({"requested": requested, "played": played}),
            )
        });
        let warnings: Vec<_> = self
            .engine
            .warnings()
            .iter()
            .map(Warning::to_string)
            .collect();
        let [median, p99, max] = self.step_ms;
        json!({
            "steps": self.engine.steps(),
            "hash": self.hash(),
            "gameplay_hash": format!("{:016x}", self.engine.gameplay_hash()),
            "rapier_bodies": self.stats.rapier_bodies,
            "effects_alive": self.stats.effects_alive,
            "systems": systems.collect::<Map<_, _>>(),
            "sounds": sounds.collect::<Map<_, _>>(),
            "step_ms": {"median": median, "p99": p99, "max": max},
            "warnings": warnings,
        })
        .to_string()
    }

    pub fn table(&self) -> String {
        let systems = self.stats.systems.iter().map(|it| {
            let advice = format!("raise its `capacity`, now {}", grouped(it.capacity.into()));
            let was_full = |warning: &_| matches!(warning, Warning::Capacity { system, .. } if *system == it.name);
            let advice = (it.dropped > 0 && self.engine.warnings().iter().any(was_full)).then_some(advice);
            (it.name.as_str(), vec![it.born, it.alive.into(), it.dropped], advice)
        });
        let sounds = self.sounds.iter().map(|&(name, [requested, played])| {
            let advice =
                "the rest were held back by its `voices`, `cooldown` or `range`".to_owned();
            (
                name,
                vec![requested, played],
                (played < requested).then_some(advice),
            )
        });
        let rows: [Vec<Row>; 2] = [systems.collect(), sounds.collect()];
        let width = rows
            .iter()
            .flatten()
            .filter(|row| is_used(row))
            .map(|row| row.0.chars().count())
            .fold(6, usize::max);
        let [median, p99, max] = self.step_ms;
        let ending = format!(
            "{} in {:.2} s; at the end, {} playing and {} in rapier\n\
             step time: median {median:.3} ms, 99% within {p99:.3} ms, longest {max:.3} ms\n\
             state hash: {}",
            counted(self.engine.steps(), "step"),
            self.engine.time(),
            counted(self.stats.effects_alive as u64, "effect"),
            counted(self.stats.rapier_bodies as u64, "particle"),
            self.hash(),
        );
        section("system", &["born", "alive", "dropped"], &rows[0], width)
            + &section("sound", &["requested", "played"], &rows[1], width)
            + &ending
    }
}

/// A name, its numbers, and what to do about them.
type Row<'a> = (&'a str, Vec<u64>, Option<String>);

fn is_used(row: &Row) -> bool {
    row.1.iter().any(|&number| number > 0)
}

/// Included files define much that a scene does not use, so those rows are only counted.
fn section(noun: &str, headings: &[&str], rows: &[Row], width: usize) -> String {
    let line = |name: &str, cells: Vec<String>, advice: Option<&str>| {
        let cells: String = cells.iter().map(|cell| format!(" {cell:>11}")).collect();
        format!(
            "{name:width$}{cells}{}\n",
            advice
                .map(|advice| format!("   {advice}"))
                .unwrap_or_default()
        )
    };
    let used: Vec<_> = rows.iter().filter(|row| is_used(row)).collect();
    let mut text = String::new();
    if !used.is_empty() {
        text += &line(
            noun,
            headings.iter().map(|&heading| heading.to_owned()).collect(),
            None,
        );
    }
    for (name, numbers, advice) in &used {
        text += &line(
            name,
            numbers.iter().copied().map(grouped).collect(),
            advice.as_deref(),
        );
    }
    if used.len() < rows.len() {
        text += &format!(
            "({} not used)\n",
            counted((rows.len() - used.len()) as u64, noun)
        );
    }
    if text.is_empty() { text } else { text + "\n" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_within_a_percent() {
        let mut times = StepTimes::default();
        assert_eq!(times.quantile(0.5), 0.0);
        (1..=200)
            .rev()
            .for_each(|milliseconds| times.add(Duration::from_millis(milliseconds)));
        assert!((times.quantile(0.5) - 100.0).abs() < 1.0);
        assert!((times.quantile(0.99) - 198.0).abs() < 1.98);
        assert!((times.max - 200.0).abs() < 1e-3);
    }
}
