//! Drones of radius 10 cm that fly toward a far target.

use flak::glam::{Quat, Vec3};
use flak::guidance::{Limits, arrive_acceleration, turn_acceleration};
use flak::rapier3d::prelude::{
    ColliderBuilder, Group, InteractionGroups, PhysicsWorld, RigidBodyBuilder,
};
use flak::{Engine, Library, Settings, Site};

use crate::Outcome;
use crate::race::{Workload, race, report};

const TARGET: Vec3 = Vec3::new(3000.0, 500.0, -2000.0);
const FLOCK_RADIUS: f32 = 2.0;
const DT: f32 = 1.0 / 60.0;

struct Drones(Engine);

impl Drones {
    /// Born in a ball, with `room` cubic metres for each.
    fn new(count: u32, room: f32, physics: &str, flocks: bool) -> Outcome<Self> {
        // Weak cohesion keeps the density as it was born for the whole run.
        let flock = if flocks {
            format!("flock: (radius: {FLOCK_RADIUS}, cohesion: 0.1)")
        } else {
            String::new()
        };
        let radius = (count as f32 * room * 0.75 / std::f32::consts::PI).cbrt();
        let library = Library::from_ron(&format!(
            r#"(
                host: ["goal"],
                bodies: {{"drone": (physics: {physics}, gravity: 0, guidance: (goal: Arrive, target: "goal", max_speed: 8, {flock}))}},
                effects: {{"swarm": [Spawn(system: "drone", count: {count}, from: Ball(radius: {radius}), speed: 1, spread: 180)]}},
            )"#
        ))?;
        let mut engine = Engine::new(library, Settings::default().with_threads(1))?;
        engine.set_target("goal", TARGET, Vec3::ZERO)?;
        engine.play("swarm", Site::default())?;
        engine.step();
        Ok(Self(engine))
    }

    /// At the density that gives about six neighbours each.
    fn flock(count: u32) -> Outcome<Self> {
        Self::new(count, 4.6, "Swept", true)
    }
}

impl Workload for Drones {
    fn step(&mut self) {
        self.0.step();
    }

    fn counts(&self) -> String {
        let places: Vec<Vec3> = self
            .0
            .particles("drone")
            .map(|drone| drone.position)
            .collect();
        let near = |own: &Vec3| {
            places
                .iter()
                .filter(|other| other.distance(*own) < FLOCK_RADIUS)
                .count()
                - 1
        };
        let sample: usize = places.iter().step_by(places.len() / 500).map(near).sum();
        format!(
            "{} alive, {:.1} neighbours each",
            places.len(),
            sample as f32 / 500.0
        )
    }
}

/// The same drones as plain rapier balls that pass through each other.
struct Balls {
    world: PhysicsWorld,
    /// Steered and turned by flak's public maths, or else only pushed toward the target.
    are_guided: bool,
}

impl Balls {
    fn like(drones: &Drones, are_guided: bool) -> Self {
        let mut world = PhysicsWorld {
            gravity: Vec3::ZERO,
            ..PhysicsWorld::new()
        };
        let groups = InteractionGroups::all()
            .with_memberships(Group::GROUP_2)
            .with_filter(Group::GROUP_1);
        for drone in drones.0.particles("drone") {
            let body = RigidBodyBuilder::dynamic()
                .translation(drone.position)
                .rotation(drone.rotation.to_scaled_axis())
                .linvel(drone.velocity);
            world.insert(
                body.gyroscopic_forces_enabled(!are_guided),
                ColliderBuilder::ball(0.1)
                    .mass(1.0)
                    .collision_groups(groups),
            );
        }
        Self { world, are_guided }
    }
}

impl Workload for Balls {
    fn step(&mut self) {
        for (_, body) in self.world.bodies.iter_mut() {
            let offset = TARGET - body.translation();
            let velocity = body.linvel();
            let spin = body.angvel();
            if self.are_guided {
                let push = arrive_acceleration(
                    offset,
                    velocity,
                    Vec3::ZERO,
                    Vec3::ZERO,
                    Limits::new(10.0).with_max_speed(8.0),
                    DT,
                );
                let nose = Quat::mul_vec3(*body.rotation(), Vec3::NEG_Z);
                let turn = turn_acceleration(
                    nose,
                    spin,
                    velocity + push * DT,
                    Vec3::ZERO,
                    Limits::new(720_f32.to_radians()),
                    DT,
                );
                body.set_linvel(velocity + push * DT, true);
                body.set_angvel(spin + turn * DT, true);
            } else {
                body.apply_impulse((offset.normalize() * 8.0 - velocity) * DT, true);
            }
        }
        self.world.step();
    }

    fn counts(&self) -> String {
        format!("{} alive", self.world.bodies.len())
    }
}

pub fn flock_against_rapier() -> Outcome {
    let mut drones = Drones::flock(10_000)?;
    let [rapier, flak] = race(
        [
            (
                "plain rapier balls, pushed",
                &mut Balls::like(&drones, false),
            ),
            ("Swept, guided and flocking", &mut drones),
        ],
        30,
        200,
    );
    report("times faster", rapier / flak);
    Ok(())
}

pub fn rigid_against_rapier() -> Outcome {
    let mut drones = Drones::new(10_000, 4.6, "Rigid", false)?;
    let [rapier, flak] = race(
        [
            (
                "plain rapier balls, guided",
                &mut Balls::like(&drones, true),
            ),
            ("Rigid, guided", &mut drones),
        ],
        30,
        200,
    );
    report("Rigid over plain rapier", flak / rapier);
    Ok(())
}

pub fn ten_times_as_many() -> Outcome {
    let mut few = Drones::flock(10_000)?;
    let mut many = Drones::flock(100_000)?;
    let mut crowded = Drones::new(10_000, 1e-3, "Swept", true)?;
    let [few, many, crowded] = race(
        [
            ("10,000", &mut few),
            ("100,000", &mut many),
            ("10,000 born 4,600 times as dense", &mut crowded),
        ],
        10,
        100,
    );
    report("100,000 over 10,000", many / few);
    report("crowded over spread out", crowded / few);
    Ok(())
}
