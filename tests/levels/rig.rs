//! A host with a rapier world of its own, which launches particles and keeps a log of their hits.

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsHooks, PhysicsWorld};
use flak::{EffectId, Engine, EventKind, Library, Particle, Settings, Simulation, Site, Thing};

use crate::particles::System;

/// The length of a step, in seconds.
pub const DT: f64 = 1.0 / 60.0;
/// A rule that ends a particle at its first hit.
pub const END_ON_HIT: &str = r#"(on: Collide("p"), then: [Destroy])"#;

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The launch that made the particle.
    pub launch: EffectId,
    pub time: f64,
    pub point: Vec3,
    pub normal: Vec3,
    pub other: Thing,
}

impl Hit {
    pub fn is_on(&self, collider: ColliderHandle) -> bool {
        matches!(self.other, Thing::Collider { handle, .. } if handle == collider)
    }
}

pub struct Rig {
    pub fx: Simulation,
    pub world: PhysicsWorld,
    pub hooks: Box<dyn PhysicsHooks>,
    pub hits: Vec<Hit>,
}

impl Rig {
    /// A system with more fields and rules, in an empty world with no gravity.
    pub fn new(system: System, fields: &str, rules: &str) -> Self {
        Self::with_library(system.library(fields, rules))
    }

    pub fn with_library(library: Library) -> Self {
        let settings = Settings::default().with_threads(1);
        // An engine's parameters lift rapier's speed cap.
        let engine = Engine::new(Library::default(), settings).unwrap();
        let integration_parameters = engine.physics().integration_parameters;
        Self {
            fx: Simulation::new(library, settings).unwrap(),
            world: PhysicsWorld {
                gravity: Vec3::ZERO,
                integration_parameters,
                ..PhysicsWorld::new()
            },
            hooks: Box::new(()),
            hits: Vec::new(),
        }
    }

    /// Turns on gravity of 10 m/s².
    pub fn falling(mut self) -> Self {
        self.world.gravity = Vec3::NEG_Y * 10.0;
        self
    }

    pub fn add(&mut self, collider: ColliderBuilder) -> ColliderHandle {
        self.world.insert_collider(collider, None)
    }

    /// Makes one particle at the start of the next step, with its nose along its velocity.
    pub fn launch(&mut self, at: Vec3, velocity: Vec3) -> EffectId {
        self.fx
            .play("launch", Site::at(at).facing(velocity).moving(velocity))
            .unwrap()
    }

    pub fn run(&mut self, steps: u32) -> &mut Self {
        for _ in 0..steps {
            self.fx.before_physics(&mut self.world);
            self.world
                .step_with_events(&self.fx.hooks(&*self.hooks), &());
            self.fx.after_physics(&mut self.world);
            for event in self.fx.events() {
                if let EventKind::Collide { normal, other, .. } = event.kind {
                    self.hits.push(Hit {
                        launch: event.effect,
                        time: event.time,
                        point: event.position,
                        normal,
                        other,
                    });
                }
            }
        }
        self
    }

    /// The particle of a launch, which must be alive.
    #[track_caller]
    pub fn particle(&self, launch: EffectId) -> Particle {
        self.fx
            .particles("p")
            .find(|particle| particle.effect == launch)
            .expect("the particle has ended")
    }

    pub fn hits_of(&self, launch: EffectId) -> Vec<Hit> {
        self.hits
            .iter()
            .filter(|hit| hit.launch == launch)
            .copied()
            .collect()
    }

    #[track_caller]
    pub fn only_hit(&self) -> Hit {
        assert!(
            self.hits.len() == 1,
            "expected 1 hit, got {}, from {:?}",
            self.hits.len(),
            self.hits.first()
        );
        self.hits[0]
    }

    #[track_caller]
    pub fn assert_no_hit(&self) {
        assert!(
            self.hits.is_empty(),
            "expected no hit, got {}, from {:?}",
            self.hits.len(),
            self.hits[0]
        );
    }
}

#[track_caller]
pub fn near(what: &str, got: impl Into<f64>, expected: impl Into<f64>, within: f64) {
    let got = got.into();
    let expected = expected.into();
    assert!(
        (got - expected).abs() <= within,
        "{what}: expected {expected:.5} within {within}, got {got:.5}"
    );
}

#[track_caller]
pub fn close(what: &str, got: Vec3, expected: Vec3, within: f32) {
    assert!(
        got.distance(expected) <= within,
        "{what}: expected {expected:.4} within {within}, got {got:.4}"
    );
}
