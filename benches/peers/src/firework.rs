//! bevy_firework's own systems, on a bare `World`.

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPool};
use bevy_firework::bevy_utilitarian::prelude::{RandF32, RandVec3};
use bevy_firework::core::{
    EmissionPacing, EmissionSettings, ParticleSettings, ParticleSpawner, ParticleSpawnerData,
    spawn_particles, sync_spawner_data, update_particles,
};
use bevy_firework::curve::{FireworkCurve, FireworkGradient};

use crate::race::Workload;
use crate::{Look, STEP};

pub struct Firework {
    world: World,
    schedule: Schedule,
    spawner: Entity,
}

impl Firework {
    pub fn new(look: Look) -> Self {
        ComputeTaskPool::get_or_init(TaskPool::new);
        let particles = ParticleSettings {
            lifetime: RandF32 { min: 1.0, max: 3.0 },
            initial_scale: RandF32 {
                min: 0.05,
                max: 0.1,
            },
            scale_curve: FireworkCurve::even_samples([1.0, 2.0, 0.0]),
            base_color: FireworkGradient::even_samples([
                LinearRgba::WHITE,
                LinearRgba::RED,
                LinearRgba::NONE,
            ]),
            linear_drag: 0.5,
            acceleration: Vec3::NEG_Y * look.gravity(),
            ..default()
        };
        let emission = EmissionSettings {
            emission_pacing: EmissionPacing::rate(look.births() as f32 * 60.0),
            initial_velocity: RandVec3 {
                magnitude: RandF32 {
                    min: 5.0,
                    max: 15.0,
                },
                direction: Vec3::Y,
                spread: 0.7,
            },
            initial_angular_velocity: RandVec3 {
                magnitude: RandF32 {
                    min: -look.spin(),
                    max: look.spin(),
                },
                direction: Vec3::Z,
                spread: 0.0,
            },
            ..default()
        };
        let mut world = World::new();
        let mut schedule = Schedule::default();
        world.init_resource::<Time>();
        let spawner = ParticleSpawner {
            particle_settings: vec![particles],
            emission_settings: vec![emission],
            ..default()
        };
        let spawner = world.spawn(spawner).id();
        schedule.add_systems((sync_spawner_data, spawn_particles, update_particles).chain());
        Self {
            world,
            schedule,
            spawner,
        }
    }
}

impl Workload for Firework {
    fn step(&mut self) {
        self.world.resource_mut::<Time>().advance_by(STEP);
        self.schedule.run(&mut self.world);
    }

    fn counts(&self) -> String {
        format!(
            "{} alive",
            self.world
                .get::<ParticleSpawnerData>(self.spawner)
                .map_or(0, |data| data.particles[0].len())
        )
    }
}
