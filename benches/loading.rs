//! Loading 1,000 and 10,000 definitions: ten times the file should take about ten times as long.

use std::time::{Duration, Instant};

use flak::Library;

/// Equal numbers of sprites, bodies, effects and rules. Each rule spawns the `spark` of this name.
fn file(definitions: usize, spark: &str) -> String {
    let section = |entry: &dyn Fn(usize) -> String| {
        (0..definitions / 4)
            .map(entry)
            .collect::<Vec<_>>()
            .join(",\n")
    };
    let sprites = section(&|i| {
        format!(
            r##""spark{i}": (lifetime: (0.2, 0.5), size: 0.04, drag: 2, color: ["#fff2b0", "#ff7a1a00"], grow: [1, 0])"##
        )
    });
    let bodies = section(&|i| {
        format!(
            r#""bullet{i}": (physics: Swept, shape: Ball(radius: 0.02), mass: 0.01, lifetime: 3, layer: "shot{i}")"#
        )
    });
    let effects = section(&|i| {
        format!(
            r#""gun{i}": [Spawn(system: "bullet{i}", rate: 12, speed: 300, spread: 1), Signal("fired")]"#
        )
    });
    let rules = section(&|i| {
        format!(
            r#"(on: Collide("bullet{i}"), without: "shot{i}", then: [Spawn(system: "{spark}{i}", count: 30), Destroy])"#
        )
    });
    format!(
        "(sprites: {{{sprites}}}, bodies: {{{bodies}}}, effects: {{{effects}}}, rules: [{rules}])"
    )
}

fn median_time(text: &str, loads: bool) -> Duration {
    let mut times = [(); 11].map(|()| {
        let start = Instant::now();
        assert_eq!(Library::from_ron(text).is_ok(), loads);
        start.elapsed()
    });
    times.sort();
    times[times.len() / 2]
}

fn main() {
    for (title, spark) in [
        ("valid", "spark"),
        ("a misspelt name in every rule", "sprak"),
    ] {
        let [small, large] =
            [1_000, 10_000].map(|count| median_time(&file(count, spark), spark == "spark"));
        let ratio = large.as_secs_f64() / small.as_secs_f64();
        println!(
            "{title}: 1,000 definitions in {small:.1?}, 10,000 in {large:.1?}, {ratio:.1} times as long"
        );
    }
}
