//! Under gravity, on each collider: nothing falls through, snags on a seam or raises `Collide` at
//! rest.

use flak::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use flak::rapier3d::prelude::Pose;
use flak::{EffectId, Particle};

use super::colliders::{self, Model, PLACEMENTS};
use crate::floors::{Floor, HALF_WIDTH};
use crate::particles::{Kind, Shape, System, all_systems};
use crate::random::Random;
use crate::report::{Fault, Report};
use crate::rig::Rig;

const PARTICLES_IN_A_CELL: usize = 8;
/// The middle of the top of each floor.
const ORIGIN: Vec3 = vec3(-21.3, 4.7, 17.9);
/// How far above or below a floor a resting particle's lowest point may be, in metres.
const REST_TOLERANCE: f64 = 0.005;
/// How far the velocity of a sliding or rolling particle may be out, as a share of its first speed.
const SLIDE_TOLERANCE: f32 = 0.03;
const SLIDE_SPEED: f32 = 3.0;

struct Launch {
    id: EffectId,
    start: Vec3,
    velocity: Vec3,
}

impl Launch {
    fn new(rig: &mut Rig, start: Vec3, velocity: Vec3) -> Self {
        Self {
            id: rig.launch(start, velocity),
            start,
            velocity,
        }
    }

    /// Throws a particle gently from 0.5 to 3 m above a point near `centre`.
    fn dropped(rig: &mut Rig, centre: Vec3, random: &mut Random) -> Self {
        let offset = random.in_box(dvec3(3.0, 1.25, 3.0)) + DVec3::Y * 1.75;
        Self::new(rig, centre + offset.as_vec3(), random.direction().as_vec3())
    }

    fn fault(&self, kind: &'static str, expected: &str, got: String) -> Option<Fault> {
        let detail = format!(
            "from {} at {} m/s\n        expected {expected}, got {got}",
            self.start, self.velocity
        );
        Some(Fault { kind, detail })
    }

    /// A fault unless the particle lies on the floor.
    fn check_height(&self, system: System, particle: &Particle) -> Option<Fault> {
        let lowest = system
            .convex()
            .turned(particle.rotation.as_dquat())
            .furthest(DVec3::NEG_Y);
        let gap = f64::from(particle.position.y - ORIGIN.y) + lowest.y;
        let kind = match gap {
            gap if gap.abs() <= REST_TOLERANCE => return None,
            ..-0.5 => "fell through",
            ..0.0 => "sunk",
            _ => "off the floor",
        };
        self.fault(kind, "a gap of 0", format!("{gap:.4} m"))
    }
}

fn rig_on(floor: Floor, system: System, friction: f32) -> Rig {
    let mut rig = Rig::new(system, &format!("friction: {friction}"), "").falling();
    let collider = floor.collider().friction(friction);
    let pose = Pose::from_parts(ORIGIN, Quat::from_rotation_y(0.4)) * collider.position;
    rig.add(collider.position(pose));
    rig
}

/// Each has landed within 1 s, and has had 2 s more to topple when the quiet second begins.
fn drop_on(floor: Floor, system: System, random: &mut Random) -> Vec<Fault> {
    let mut rig = rig_on(floor, system, 0.5);
    let launches = [(); PARTICLES_IN_A_CELL].map(|()| Launch::dropped(&mut rig, ORIGIN, random));
    rig.run(240);
    let check = |launch: &Launch| {
        let particle = rig.particle(launch.id);
        let hits = rig.hits_of(launch.id);
        let late = hits.iter().filter(|hit| hit.time > 3.0).count();
        if (particle.position - ORIGIN).with_y(0.0).length() > HALF_WIDTH as f32 {
            launch.fault(
                "thrown off",
                "it to stay on the floor",
                format!("{:.2}", particle.position),
            )
        } else if let Some(fault) = launch.check_height(system, &particle) {
            Some(fault)
        } else if late > 0 {
            launch.fault("hit at rest", "no hit in the last second", late.to_string())
        } else if hits.is_empty() || (hits.len() > 1 && !system.tumbles()) {
            launch.fault("wrong landings", "1 hit", hits.len().to_string())
        } else {
            None
        }
    };
    launches.iter().filter_map(check).collect()
}

/// Each crosses up to 6 m of floor. With no friction it keeps its speed. With friction, a solid
/// ball keeps its angular momentum about the contact, and so rolls at 5/7 of that speed. rapier
/// gives any ball that rolls fast a little velocity into the floor, which it does not follow.
fn slide_on(floor: Floor, system: System, rolls: bool, random: &mut Random) -> Vec<Fault> {
    let mut rig = rig_on(floor, system, if rolls { 0.5 } else { 0.0 });
    let launches = [(); PARTICLES_IN_A_CELL].map(|()| {
        let offset = random
            .in_box(DVec3::splat(2.0))
            .as_vec3()
            .with_y(system.half_height() + 0.002);
        Launch::new(
            &mut rig,
            ORIGIN + offset,
            random.level_direction().as_vec3() * SLIDE_SPEED,
        )
    });
    rig.run(120);
    let check = |launch: &Launch| {
        let particle = rig.particle(launch.id);
        let hits = rig.hits_of(launch.id).len();
        let expected = launch.velocity * if rolls { 5.0 / 7.0 } else { 1.0 };
        if let Some(fault) = launch.check_height(system, &particle) {
            Some(fault)
        } else if particle
            .velocity
            .with_y(if rolls { 0.0 } else { particle.velocity.y })
            .distance(expected)
            > SLIDE_TOLERANCE * SLIDE_SPEED
        {
            launch.fault(
                "snagged",
                &format!("{expected:.3} m/s"),
                format!("{:.3}", particle.velocity),
            )
        } else if hits > 1 {
            launch.fault("hit while sliding", "at most 1 hit", hits.to_string())
        } else {
            None
        }
    };
    launches.iter().filter_map(check).collect()
}

fn rest_on(floor: Floor) {
    let mut report = Report::default();
    for (particle, system) in all_systems() {
        let mut cell = |motion: &str, run: &dyn Fn(&mut Random) -> Vec<Fault>| {
            let name = format!("{floor:?} {particle} {motion}");
            let mut random = Random::new(&name);
            report.cell(name, || run(&mut random));
        };
        cell("dropped", &|random| drop_on(floor, system, random));
        cell("sliding", &|random| slide_on(floor, system, false, random));
        // rapier turns a body by at most 45° in a step, which is too slow for a small ball to roll.
        if system.kind == Kind::Rigid && matches!(system.shape, Shape::Ball { radius: 0.05.. }) {
            cell("rolling", &|random| slide_on(floor, system, true, random));
        }
    }
    report.finish();
}

/// The hills lie in a bowl, so whatever is dropped on them stays above them.
fn drop_on_hills(model: &Model, system: System, random: &mut Random) -> Vec<Fault> {
    let mut rig = Rig::new(system, "", "").falling();
    rig.add(model.collider.clone());
    let centre = (model.position + model.up() * 1.5).as_vec3();
    let launches = [(); PARTICLES_IN_A_CELL].map(|()| Launch::dropped(&mut rig, centre, random));
    let mut faults = [const { None }; PARTICLES_IN_A_CELL];
    for _ in 0..18 {
        rig.run(10);
        for (launch, fault) in launches.iter().zip(&mut faults) {
            let position = rig.particle(launch.id).position;
            if fault.is_none() && model.covers(position.as_dvec3() + model.up() * REST_TOLERANCE) {
                *fault = launch.fault(
                    "fell through",
                    "it above the ground",
                    format!("{position:.3}"),
                );
            }
        }
    }
    faults.into_iter().flatten().collect()
}

fn rest_on_hills(collider: &str, model: fn() -> Model) {
    let (_, position, turn) = PLACEMENTS[1];
    let model = model().placed(position, Vec3::Y * turn.y);
    let mut report = Report::default();
    for (particle, system) in all_systems() {
        let name = format!("{collider} {particle} dropped");
        let mut random = Random::new(&name);
        report.cell(name, || drop_on_hills(&model, system, &mut random));
    }
    report.finish();
}

macro_rules! tests {
    (floors: $($name:ident = $floor:ident),+; hills: $($hills:ident),+) => {
        $(#[test]
        fn $name() {
            rest_on(Floor::$floor);
        })+
        $(#[test]
        fn $hills() {
            rest_on_hills(stringify!($hills), colliders::$hills);
        })+
    };
}

tests! {
    floors: cuboid = Cuboid, round_cuboid = RoundCuboid, cylinder = Cylinder,
        round_cylinder = RoundCylinder, cone = Cone, triangle = Triangle,
        round_triangle = RoundTriangle, large_hull = LargeHull, round_hull = RoundHull,
        half_space = HalfSpace, compound = Compound, voxels = Voxels,
        flat_heightfield = Heightfield, flat_heightfield_with_fixed_edges = HeightfieldFixedEdges,
        flat_mesh = Mesh, flat_mesh_with_fixed_edges = MeshFixedEdges,
        flat_oriented_mesh = MeshOriented;
    hills: hilly_heightfield, heightfield_with_fixed_edges, hilly_mesh, mesh_with_fixed_edges,
        oriented_mesh
}
