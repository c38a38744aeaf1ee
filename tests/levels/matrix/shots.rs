//! Straight shots at each collider: no hit is missed, doubled, made up or misplaced.

use flak::glam::{DVec3, Vec3};

use super::colliders::{self, Model, PLACEMENTS};
use super::judge::{Expected, Shot, TOLERANCE};
use crate::oracle::Convex;
use crate::particles::{Kind, System, all_systems};
use crate::random::Random;
use crate::report::{Fault, Report, is_filtered};
use crate::rig::{DT, Rig};

const SHOTS_IN_A_CELL: usize = 24;
/// Speeds in m/s, from walking pace to hitscan, and the steps that each is followed for.
const SPEEDS: [(f64, u32); 4] = [(1.0, 40), (12.0, 12), (250.0, 4), (5000.0, 2)];
/// A particle is born at least this far from the collider, so that it is not yet touching.
const CLEARANCE: f64 = 0.03;

/// How many shots the oracle has expected to hit and to miss, of all that were fired.
#[derive(Default)]
struct Tally {
    hits: usize,
    misses: usize,
    shots: usize,
}

/// A point to shoot through: on the surface, exactly on a corner or a seam, or just off the
/// surface.
fn aim(model: &Model, reach: f64, index: usize, random: &mut Random) -> Option<DVec3> {
    let (part, point) = model
        .parts
        .nearest(model.position + model.rotation * random.in_box(model.extent))?;
    let corner = part.furthest(random.direction());
    Some(match index % 3 {
        0 => point,
        1 if corner.distance(point) < 2.0 => corner.lerp(point, (index % 2) as f64 / 2.0),
        _ => point + random.direction() * random.between(0.0, 2.0 * reach + 0.03),
    })
}

/// A start and a direction. Some go straight down, some along an axis, and some level.
fn line(
    model: &Model,
    reach: f64,
    range: f64,
    index: usize,
    random: &mut Random,
) -> (DVec3, DVec3) {
    for attempt in 0..10_000 {
        let Some(aim) = aim(model, reach, index + attempt / 20, random) else {
            continue;
        };
        let direction = match index / 3 {
            0 | 1 => DVec3::NEG_Y,
            2 if attempt < 100 => [DVec3::X, DVec3::NEG_Z, DVec3::NEG_X][index % 3],
            3 if attempt < 100 => random.level_direction(),
            _ => random.direction(),
        };
        let start = (aim - direction * (reach + range * random.between(0.1, 0.7)))
            .as_vec3()
            .as_dvec3();
        if !model
            .parts
            .is_within(reach + CLEARANCE, &Convex::point(start))
            && !model.covers(start)
        {
            return (start, direction);
        }
    }
    panic!("there is no room to start a shot")
}

fn run_cell(
    model: &Model,
    system: System,
    (speed, steps): (f64, u32),
    name: &str,
    tally: &mut Tally,
) -> Vec<Fault> {
    let mut random = Random::new(name);
    // A sprite collides as a ball of 1 mm.
    let shape = system.convex().rounded(if system.kind == Kind::Sprite {
        0.001
    } else {
        0.0
    });
    let reach = shape.centre().length() + shape.reach();
    let range = speed * DT * f64::from(steps);
    let lines: Vec<_> = (0..SHOTS_IN_A_CELL)
        .map(|index| line(model, reach, range, index, &mut random))
        .collect();

    // The second hit ends it, so a doubled hit is seen, but no time goes on later bounces.
    let library = system.library(
        "restitution: 1, friction: 0",
        r#"(on: Collide("p"), skip: 1, then: [Destroy])"#,
    );
    let fire = || {
        let mut rig = Rig::with_library(library.clone());
        let launch = |(start, direction): &(DVec3, DVec3)| {
            rig.launch(start.as_vec3(), (direction * speed).as_vec3())
        };
        let launches: Vec<_> = lines.iter().map(launch).collect();
        (rig, launches)
    };
    // The roll that a body is born with is flak's to choose, so it is read from an empty world.
    let (mut empty, unhindered) = fire();
    empty.run(1);
    let (mut rig, launches) = fire();
    rig.add(model.collider.clone().friction(0.0));
    rig.run(steps);

    let mut faults = Vec::new();
    for (index, &(start, direction)) in lines.iter().enumerate() {
        let rotation = empty.particle(unhindered[index]).rotation;
        assert!(
            system.kind == Kind::Sprite
                || (rotation * Vec3::NEG_Z).distance(direction.as_vec3()) < 1e-4
        );
        let shape = shape.turned(rotation.as_dquat()).shifted(start);
        let shot = Shot {
            shape,
            start,
            direction,
            speed,
            range,
            tolerance: TOLERANCE,
            tumbles: system.tumbles(),
        };
        let expected = shot.expect(model);
        tally.shots += 1;
        tally.hits += usize::from(matches!(expected, Expected::Hit { .. }));
        tally.misses += usize::from(matches!(expected, Expected::Miss));
        faults.extend(shot.judge(model, &expected, &rig.hits_of(launches[index])));
    }
    faults
}

fn shoot(collider: &str, model: fn() -> Model) {
    let mut report = Report::default();
    let mut tally = Tally::default();
    for (placement, position, turn) in PLACEMENTS {
        let model = model().placed(position, turn);
        for (particle, system) in all_systems() {
            for speed in SPEEDS {
                let name = format!("{collider} {placement} {particle} {}m/s", speed.0);
                report.cell(name.clone(), || {
                    run_cell(&model, system, speed, &name, &mut tally)
                });
            }
        }
    }
    let Tally {
        hits,
        misses,
        shots,
    } = tally;
    println!("{collider}: of {shots} shots, {hits} should hit and {misses} should miss");
    // The cells would also pass if the oracle left their shots unjudged.
    assert!(
        is_filtered() || (hits > shots / 4 && misses > shots / 100 && hits + misses > shots / 2)
    );
    report.finish();
}

macro_rules! tests {
    ($($collider:ident)+) => {
        $(#[test]
        fn $collider() {
            shoot(stringify!($collider), colliders::$collider);
        })+
    };
}

tests! {
    ball cuboid thin_cuboid round_cuboid capsule cylinder round_cylinder cone round_cone
    triangle round_triangle segment polyline hull round_hull large_hull half_space compound voxels
    flat_heightfield hilly_heightfield heightfield_with_fixed_edges
    flat_mesh hilly_mesh two_sided_mesh mesh_with_fixed_edges oriented_mesh closed_oriented_mesh
}
