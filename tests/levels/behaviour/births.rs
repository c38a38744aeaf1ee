//! Particles that are born on or in a collider.

use std::collections::{BTreeMap, BTreeSet};

use flak::glam::{IVec3, Vec3, vec3};
use flak::rapier3d::prelude::{ColliderBuilder, Pose, SharedShape};
use flak::scene::Stage;
use flak::{EventKind, Library, PlayOptions, Settings, Site, Surface};

use crate::floors::{COMMON_FLOORS, corners};
use crate::particles::{BALL, BODIES, KINDS, TILE};
use crate::report::{each, pairs};
use crate::rig::{END_ON_HIT, Rig, close, near};

/// A wall whose faces are at z = ±0.25.
#[derive(Clone, Copy, Debug)]
enum Wall {
    Cuboid,
    Hull,
    Cylinder,
    Compound,
    Voxels,
}

const WALLS: [Wall; 5] = [
    Wall::Cuboid,
    Wall::Hull,
    Wall::Cylinder,
    Wall::Compound,
    Wall::Voxels,
];

impl Wall {
    fn collider(self) -> ColliderBuilder {
        match self {
            Self::Cuboid => ColliderBuilder::cuboid(3.0, 3.0, 0.25),
            Self::Hull => ColliderBuilder::convex_hull(&corners(vec3(3.0, 3.0, 0.25))).unwrap(),
            Self::Cylinder => {
                ColliderBuilder::cylinder(0.25, 3.0).rotation(Vec3::X * std::f32::consts::FRAC_PI_2)
            }
            Self::Compound => {
                let half = |x| {
                    (
                        Pose::translation(x, 0.0, 0.0),
                        SharedShape::cuboid(1.5, 3.0, 0.25),
                    )
                };
                ColliderBuilder::compound(vec![half(-1.5), half(1.5)])
            }
            Self::Voxels => {
                let cells = pairs(pairs(-3..3, [-3, -2, -1, 0, 1, 2]), [-1, 0]);
                let cells: Vec<_> = cells
                    .into_iter()
                    .map(|((x, y), z)| IVec3::new(x, y, z))
                    .collect();
                ColliderBuilder::voxels(vec3(1.0, 1.0, 0.25), &cells)
            }
        }
    }
}

#[test]
fn a_bullet_born_inside_a_wall_hits_the_wall_and_not_what_is_behind_it() {
    each(
        pairs(pairs(BODIES, WALLS), [0.15_f32, 0.0, -0.15]),
        |((kind, wall), z)| {
            let mut rig = Rig::new(kind.of(BALL), "", END_ON_HIT);
            let wall = rig.add(wall.collider());
            rig.add(ColliderBuilder::ball(1.0).translation(Vec3::NEG_Z * 5.0));
            let muzzle = vec3(0.4, 0.3, z);
            rig.launch(muzzle, Vec3::NEG_Z * 200.0);
            let hit = rig.run(10).only_hit();
            assert!(hit.is_on(wall), "expected the wall, got {hit:?}");
            near("time", hit.time, 0.0, 1e-4);
            close("point", hit.point, muzzle, 0.41);
        },
    );
}

#[test]
fn a_bullet_born_inside_its_owner_flies_out_and_hits_what_is_beyond() {
    each(pairs(KINDS, WALLS), |(kind, wall)| {
        let mut rig = Rig::new(kind.of(BALL), "", END_ON_HIT);
        let gun = rig.add(wall.collider());
        rig.fx.describe(gun, Surface::tag(1));
        let victim = rig.add(ColliderBuilder::ball(1.0).translation(Vec3::NEG_Z * 5.0));
        let site = Site::default().moving(Vec3::NEG_Z * 200.0);
        rig.fx
            .play_with("launch", site, PlayOptions::default().owner(1))
            .unwrap();
        let hit = rig.run(10).only_hit();
        assert!(hit.is_on(victim), "expected the victim, got {hit:?}");
    });
}

/// Rockets start like this, and so does all that a `Collide` rule spawns.
#[test]
fn what_is_born_on_a_surface_and_leaves_it_flies_free() {
    each(
        pairs(pairs(KINDS, [BALL, TILE]), COMMON_FLOORS),
        |((kind, shape), floor)| {
            let mut rig = Rig::new(kind.of(shape), "", END_ON_HIT);
            rig.add(floor.collider());
            let velocity = vec3(3.0, 20.0, 1.0);
            let launch = rig.launch(vec3(0.4, 0.0, 0.3), velocity);
            rig.run(30).assert_no_hit();
            close("velocity", rig.particle(launch).velocity, velocity, 0.01);
        },
    );
}

/// Mines are laid like this.
#[test]
fn a_body_laid_a_little_into_a_floor_stays_there() {
    each(pairs(BODIES, COMMON_FLOORS), |(kind, floor)| {
        let mut rig = Rig::new(kind.of(TILE), "", "").falling();
        rig.add(floor.collider());
        let place = vec3(0.4, 0.04, 0.3);
        let launch = rig.launch(place, Vec3::ZERO);
        close(
            "position",
            rig.run(120).particle(launch).position,
            place.with_y(0.045),
            0.01,
        );
        assert!(
            rig.hits.len() <= 1,
            "expected at most 1 hit, got {}",
            rig.hits.len()
        );
    });
}

/// Scenes, a system that each starts at the floor or in a prop, and the metres that it must fly.
const SCENES: [(&str, &str, f32); 3] = [
    ("explosion", "debris", 1.0),
    ("spiral", "shot", 3.0),
    ("missiles", "missile", 3.0),
];

#[test]
fn the_released_scenes_that_spawn_on_or_in_a_prop_still_work() {
    each(SCENES, |(scene, system, metres)| {
        let library =
            Library::load(format!("{}/data/{scene}.ron", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut stage = Stage::new(library, Settings::default()).unwrap();
        let mut births = BTreeMap::new();
        let mut escaped = BTreeSet::new();
        for step in 0..150 {
            stage.step();
            for event in stage.events() {
                if let EventKind::Birth { particle, .. } = event.kind
                    && stage.engine().name(particle.system()) == system
                    && step < 60
                {
                    births.insert(particle, event.position);
                }
            }
            let is_clear = |id, born: &Vec3| {
                stage
                    .engine()
                    .particle(id)
                    .is_some_and(|it| it.position.distance(*born) > metres)
            };
            escaped.extend(
                births
                    .iter()
                    .filter(|(id, born)| is_clear(**id, born))
                    .map(|(id, _)| *id),
            );
        }
        assert!(!births.is_empty(), "none was born in the first second");
        assert!(
            escaped.len() == births.len(),
            "expected {} to get clear, got {}",
            births.len(),
            escaped.len()
        );
    });
}
