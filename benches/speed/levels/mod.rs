//! Particles in levels that are made of meshes and heightfields.

mod geometry;
mod workloads;

use std::time::Instant;

use flak::Site;
use flak::glam::vec3;

use crate::Outcome;
use crate::race::{Workload, race, report};
use crate::random::Random;
use geometry::{Level, WIDE, add_walkers, wide_height};
use workloads::{BALL, Casts, MUZZLE, Scene};

/// The longest lifetime is 3 s, so after this many steps the counts are steady.
const WARM_UP: usize = 180;
const STEPS: usize = 80;
/// After this many more, the index of a million triangles has been filled wherever bullets go.
const FILLING: usize = 900;

/// Reports how many times as long the first takes as the second.
fn compare(first: (&str, &mut dyn Workload), second: (&str, &mut dyn Workload)) {
    let [measured, baseline] = race([(first.0, first.1), (second.0, second.1)], WARM_UP, STEPS);
    report(
        &format!("{} over {}", first.0, second.0),
        measured / baseline,
    );
}

fn against_boxes(name: &str, mut scene: Scene) -> Outcome {
    compare(
        (name, &mut scene),
        (
            "balls among boxes",
            &mut Scene::bullets(BALL, Level::Boxes)?,
        ),
    );
    Ok(())
}

fn against_casts(name: &str, level: Level) -> Outcome {
    compare(
        (name, &mut Scene::bullets(BALL, level)?),
        ("a shape cast for each", &mut Casts::new(level)?),
    );
    Ok(())
}

pub fn bullets_against_casts() -> Outcome {
    against_casts("balls on a mesh", Level::Mesh)
}

pub fn bullets_on_a_mesh() -> Outcome {
    against_boxes("balls on a mesh", Scene::bullets(BALL, Level::Mesh)?)
}

pub fn long_bullets_among_walkers() -> Outcome {
    let mut scene = Scene::bullets("Capsule(radius: 0.03, length: 0.5)", Level::Mesh)?;
    add_walkers(scene.engine.physics_mut(), 500);
    against_boxes("capsules on a mesh with 500 walkers", scene)
}

pub fn bullets_on_a_heightfield() -> Outcome {
    against_boxes(
        "balls on a heightfield",
        Scene::bullets(BALL, Level::Heightfield)?,
    )
}

/// Bullets live far less long indoors, so the baseline is in the same rooms.
pub fn bullets_indoors() -> Outcome {
    against_casts("balls indoors", Level::Indoors)
}

pub fn sprites_on_a_mesh() -> Outcome {
    let mut bouncing = Scene::sprites(50_000, "collide: true, restitution: 0.4", Level::Mesh)?;
    let mut plain = Scene::sprites(200_000, "", Level::Empty)?;
    compare(
        ("50,000 sprites on a mesh", &mut bouncing),
        ("200,000 plain sprites", &mut plain),
    );
    Ok(())
}

pub fn drones_that_avoid() -> Outcome {
    let mut avoiding = Scene::drones(5.0, Level::Mesh)?;
    let mut flocking = Scene::drones(0.0, Level::Boxes)?;
    compare(
        ("avoiding over a mesh", &mut avoiding),
        ("flocking among boxes", &mut flocking),
    );
    Ok(())
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// An index may be built at once or bit by bit, so this gives the longest step as well as the
/// first.
pub fn first_step() -> Outcome {
    let mut scene = Scene::bullets(BALL, Level::FineMesh)?;
    let warming: Vec<f64> = (0..WARM_UP)
        .map(|_| milliseconds(|| scene.step()))
        .collect();
    let first = warming[0];
    let longest = warming.into_iter().fold(0.0, f64::max);
    println!(
        "a million triangles: the first step takes {first:.3} ms, and the longest of {WARM_UP} takes {longest:.3}"
    );
    let [warm] = race([("a warm step", &mut scene)], FILLING, STEPS);
    report("the first step over a warm one", first / warm);
    report("the longest step over a warm one", longest / warm);
    Ok(())
}

/// The process's resident megabytes, where the system tells them. A counting allocator would be
/// exact, but would slow every other row.
fn resident_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status
        .split_once("VmRSS:")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

/// 170 guns stand all over the terrain, and each fires one bullet in a step. Run the row alone for
/// its memory, because the allocator uses again what earlier rows have freed.
fn wide_terrain(name: &str, level: Level) -> Outcome {
    let empty = resident_megabytes();
    let mut scene = Scene::gun(BALL, level, 1, vec3(20.0, 5.0, 20.0))?;
    let built = resident_megabytes();
    let mut random = Random(7);
    for _ in 0..170 {
        let [x, z] = [(); 2].map(|()| random.between(-0.45, 0.45) * WIDE);
        let place = vec3(x, wide_height(x, z), z) + MUZZLE;
        scene
            .engine
            .play("go", Site::at(place).facing(vec3(z, 0.0, -x)))?;
    }
    let longest = (0..WARM_UP)
        .map(|_| milliseconds(|| scene.step()))
        .fold(0.0, f64::max);
    println!("the longest of the first {WARM_UP} steps takes {longest:.3} ms");
    if let [Some(empty), Some(built), Some(warm)] = [empty, built, resident_megabytes()] {
        println!(
            "the level takes {:.1} MB, and those steps add {:.1} MB",
            built - empty,
            warm - built
        );
        report(
            "memory added over the level's own",
            (warm - built) / (built - empty),
        );
    }
    against_boxes(name, scene)
}

pub fn wide_mesh() -> Outcome {
    wide_terrain("balls on a 10 km mesh", Level::WideMesh)
}

pub fn wide_heightfield() -> Outcome {
    wide_terrain("balls on a 10 km heightfield", Level::WideHeightfield)
}
