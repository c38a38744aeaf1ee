//! Times several workloads in turns, so that a busy moment on the machine slows them all alike.

use std::time::Instant;

/// The timed steps of one side in a row. Each turn takes one more, untimed.
pub const TURN: usize = 10;

/// Something that takes steps.
pub trait Workload {
    fn step(&mut self);
    /// What it holds and has done, to show that two sides do the same work.
    fn counts(&self) -> String;
}

/// Milliseconds a step.
#[derive(Clone, Copy)]
pub struct Timing {
    pub median: f64,
    pub p99: f64,
}

/// Takes `warm_up` steps of each side, times `steps` more, prints them and returns the medians.
pub fn race<const N: usize>(
    mut sides: [(&str, &mut dyn Workload); N],
    warm_up: usize,
    steps: usize,
) -> [f64; N] {
    let mut times = [(); N].map(|()| Vec::new());
    for (_, side) in &mut sides {
        (0..warm_up).for_each(|_| side.step());
    }
    for _ in 0..steps.div_ceil(TURN) {
        for ((_, side), times) in sides.iter_mut().zip(&mut times) {
            // Untimed, because the other side has just emptied the caches.
            side.step();
            for _ in 0..TURN {
                let start = Instant::now();
                side.step();
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
        }
    }
    let timings = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        Timing {
            median: times[times.len() / 2],
            p99: times[(times.len() * 99).div_ceil(100) - 1],
        }
    });
    for ((name, side), Timing { median, p99 }) in sides.iter().zip(timings) {
        println!(
            "{name:<36} {median:>9.3} ms   p99 {:.2} x median   {}",
            p99 / median,
            side.counts()
        );
    }
    timings.map(|timing| timing.median)
}

pub fn report(what: &str, ratio: f64) {
    println!("  -> {what}: {ratio:.2}");
}

/// Two simulations that share nothing, each on a thread of its own.
pub struct SideBySide<W>(pub [W; 2]);

impl<W: Workload + Send> Workload for SideBySide<W> {
    fn step(&mut self) {
        let [first, second] = &mut self.0;
        std::thread::scope(|scope| {
            scope.spawn(|| first.step());
            second.step();
        });
    }

    fn counts(&self) -> String {
        format!("twice {}", self.0[0].counts())
    }
}
