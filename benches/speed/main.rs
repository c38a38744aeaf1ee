//! flak's speed, as ratios within one run: `cargo bench --bench speed [WORD]`.
//!
//! With a word, it runs only the groups whose names hold it.

mod arena;
mod battle;
mod bullets;
mod campfires;
mod drones;
mod formulas;
mod levels;
mod race;
mod random;
mod rollback;
mod saves;
mod sprite_mixes;
mod sprites;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Group = (&'static str, fn() -> Outcome);

const GROUPS: &[Group] = &[
    ("sprites-million", sprite_mixes::plain_against_copying),
    ("sprites-mixes", sprite_mixes::against_plain),
    ("sprites-threads", sprite_mixes::smoke_on_two_threads),
    ("sprites-out-of-view", sprite_mixes::out_of_view),
    ("sprites-trails", sprite_mixes::trails),
    ("sprites-campfires", campfires::far_away),
    ("sprites-emitters", sprites::many_emitters),
    ("sprites-teleports", sprites::teleports),
    ("bullets-swept", bullets::swept_against_rapier),
    ("bullets-rigid", bullets::rigid_against_rapier),
    ("bullets-scaling", bullets::ten_times_as_many),
    ("bullets-threads", bullets::two_threads),
    ("bullets-rules", bullets::idle_rules),
    ("battle-rigid", battle::swept_against_rigid),
    ("battle-scaling", battle::ten_times_as_many),
    ("bullets-formulas", formulas::against_numbers),
    ("rollback", rollback::with_and_without_sprites),
    ("saves", saves::against_a_step),
    ("pellets", bullets::pellets),
    ("drones-swept", drones::flock_against_rapier),
    ("drones-rigid", drones::rigid_against_rapier),
    ("drones-scaling", drones::ten_times_as_many),
    ("level-bullets-casts", levels::bullets_against_casts),
    ("level-bullets-mesh", levels::bullets_on_a_mesh),
    ("level-bullets-capsule", levels::long_bullets_among_walkers),
    (
        "level-bullets-heightfield",
        levels::bullets_on_a_heightfield,
    ),
    ("level-bullets-indoors", levels::bullets_indoors),
    ("level-bouncing-mesh", levels::sprites_on_a_mesh),
    ("level-drones-avoid", levels::drones_that_avoid),
    ("level-first-step", levels::first_step),
    ("level-10km-mesh", levels::wide_mesh),
    ("level-10km-heightfield", levels::wide_heightfield),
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
