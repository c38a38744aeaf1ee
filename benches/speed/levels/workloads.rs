//! What is timed in a level.

use std::f32::consts::PI;
use std::hint::black_box;

use flak::draw::Camera;
use flak::glam::{Vec3, vec3};
use flak::rapier3d::parry::query::ShapeCastOptions;
use flak::rapier3d::prelude::{Ball, PhysicsWorld, Pose};
use flak::{Engine, EventKind, Library, Settings, Site};

use super::geometry::Level;
use crate::Outcome;
use crate::race::Workload;
use crate::random::Random;

pub const BALL: &str = "Ball(radius: 0.05)";
pub const MUZZLE: Vec3 = vec3(0.0, 3.5, 0.0);
const SHOTS_IN_A_STEP: usize = 170;
const DT: f32 = 1.0 / 60.0;

/// One system of particles in a level, on one thread.
pub struct Scene {
    pub engine: Engine,
    draws: bool,
    hits: usize,
}

impl Scene {
    fn new(file: &str, level: Level) -> Outcome<Self> {
        let mut engine = Engine::new(
            Library::from_ron(file)?,
            Settings::default().with_threads(1),
        )?;
        level.build(engine.physics_mut())?;
        Ok(Self {
            engine,
            draws: false,
            hits: 0,
        })
    }

    fn playing(mut self, at: Vec3) -> Outcome<Self> {
        self.engine.play("go", Site::at(at))?;
        Ok(self)
    }

    /// A scene that has yet to play "go", which fires this many bullets in each step from a box.
    pub fn gun(shape: &str, level: Level, count: usize, from: Vec3) -> Outcome<Self> {
        let file = format!(
            r#"(
                bodies: {{"bullet": (physics: Swept, shape: {shape}, mass: 0.01, lifetime: 2)}},
                effects: {{"go": [Spawn(system: "bullet", count: {count}, rate: 60, speed: 60,
                    spread: 8, pattern: Fan(angle: 360), from: Box(size: {from}))]}},
                rules: [(on: Collide("bullet"), then: [Signal("hit"), Destroy])],
            )"#
        );
        Self::new(&file, level)
    }

    /// Fires level, give or take 8°, in all directions, from all over the level and 1 to 6 m up.
    pub fn bullets(shape: &str, level: Level) -> Outcome<Self> {
        Self::gun(shape, level, SHOTS_IN_A_STEP, vec3(180.0, 5.0, 180.0))?.playing(MUZZLE)
    }

    /// Keeps about `alive` sprites alive, and draws them.
    pub fn sprites(alive: u32, fields: &str, level: Level) -> Outcome<Self> {
        let count = alive / 120;
        let file = format!(
            r##"(
                sprites: {{"spark": (lifetime: (1, 3), gravity: 1, drag: 0.5, grow: [1, 2, 0],
                    color: ["#fff", "#f80", "#0000"], blend: Additive, capacity: 4000000,
                    {fields})}},
                effects: {{"go": [Spawn(system: "spark", count: {count}, rate: 60, speed: (2, 10),
                    spread: 180, from: Box(size: (120, 4, 120)))]}},
            )"##
        );
        Self {
            draws: true,
            ..Self::new(&file, level)?
        }
        .playing(Vec3::Y * 4.0)
    }

    /// 10,000 drones that flock as they circle the middle, and look `avoid` metres ahead.
    pub fn drones(avoid: f32, level: Level) -> Outcome<Self> {
        let file = format!(
            r#"(
                host: ["goal"],
                bodies: {{"drone": (physics: Swept, shape: Ball(radius: 0.2), gravity: 0,
                    guidance: (goal: Orbit(radius: 60, speed: 9), target: "goal", max_accel: 20,
                        max_speed: 12, flock: (radius: 2.5), avoid: {avoid}))}},
                effects: {{"go": [
                    Spawn(system: "drone", count: 10000, from: Box(size: (150, 6, 150))),
                ]}},
            )"#
        );
        let mut scene = Self::new(&file, level)?;
        scene.engine.set_target("goal", Vec3::Y * 5.0, Vec3::ZERO)?;
        scene.playing(Vec3::Y * 5.0)
    }
}

impl Workload for Scene {
    fn step(&mut self) {
        self.engine.step();
        self.hits += self
            .engine
            .events()
            .iter()
            .filter(|it| matches!(it.kind, EventKind::Collide { .. }))
            .count();
        if self.draws {
            let camera = Camera::new(vec3(0.0, 10.0, 160.0), Vec3::NEG_Z);
            self.engine
                .draw(&camera)
                .for_each(|batch| _ = black_box(batch));
        }
    }

    fn counts(&self) -> String {
        format!(
            "{} alive, {} hits",
            self.engine.stats().systems[0].alive,
            self.hits
        )
    }
}

struct Bullet {
    position: Vec3,
    velocity: Vec3,
    steps_left: u32,
}

/// What a game would write without flak: one shape cast for each bullet in each step.
pub struct Casts {
    world: PhysicsWorld,
    random: Random,
    bullets: Vec<Bullet>,
    hits: usize,
}

impl Casts {
    pub fn new(level: Level) -> Outcome<Self> {
        let mut world = PhysicsWorld::new();
        level.build(&mut world)?;
        Ok(Self {
            world,
            random: Random(3),
            bullets: Vec::new(),
            hits: 0,
        })
    }
}

impl Workload for Casts {
    fn step(&mut self) {
        self.world.step();
        let mut between = |low, high| self.random.between(low, high);
        for _ in 0..SHOTS_IN_A_STEP {
            let heading = between(-PI, PI);
            let position = vec3(
                between(-90.0, 90.0),
                between(1.0, 6.0),
                between(-90.0, 90.0),
            );
            let velocity = vec3(heading.cos(), between(-0.1, 0.1), heading.sin()) * 60.0;
            self.bullets.push(Bullet {
                position,
                velocity,
                steps_left: 120,
            });
        }
        let queries = self.world.query_pipeline();
        let options = ShapeCastOptions::with_max_time_of_impact(DT);
        self.bullets.retain_mut(|bullet| {
            bullet.velocity.y -= 9.81 * DT;
            let pose = Pose::from_translation(bullet.position);
            let has_hit = queries
                .cast_shape(&pose, bullet.velocity, &Ball::new(0.05), options)
                .is_some();
            self.hits += usize::from(has_hit);
            bullet.position += bullet.velocity * DT;
            bullet.steps_left -= 1;
            !has_hit && bullet.steps_left > 0
        });
    }

    fn counts(&self) -> String {
        format!("{} alive, {} hits", self.bullets.len(), self.hits)
    }
}
