//! flak's speed, as ratios within one run: `cargo bench --bench speed [WORD]`.
//!
//! With a word, it runs only the groups whose names hold it.

mod arena;
mod bullets;
mod drones;
mod race;
mod sprites;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Group = (&'static str, fn() -> Outcome);

const GROUPS: [Group; 11] = [
    ("sprites-million", sprites::against_copying),
    ("sprites-emitters", sprites::many_emitters),
    ("bullets-swept", bullets::swept_against_rapier),
    ("bullets-rigid", bullets::rigid_against_rapier),
    ("bullets-scaling", bullets::ten_times_as_many),
    ("bullets-threads", bullets::two_threads),
    ("bullets-rules", bullets::idle_rules),
    ("pellets", bullets::pellets),
    ("drones-swept", drones::flock_against_rapier),
    ("drones-rigid", drones::rigid_against_rapier),
    ("drones-scaling", drones::ten_times_as_many),
];

fn main() -> Outcome {
    let word = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    for (name, run) in GROUPS.iter().filter(|group| group.0.contains(&word)) {
        println!("\n== {name}");
        run()?;
    }
    Ok(())
}
