//! A host that holds rapier's sets separately, and has a meaning for `user_data`.

use flak::rapier3d::prelude::*;
use flak::{PhysicsSets, Settings, Simulation, Site};

use crate::{BATTLE, arena, battle, gun, hits, library, run};

/// Only so that the test need not name each set: no call is given the world itself.
fn sets_of(world: &mut PhysicsWorld) -> (PhysicsSets<'_>, &mut CCDSolver) {
    let sets = PhysicsSets {
        gravity: world.gravity,
        integration_parameters: &world.integration_parameters,
        pipeline: &mut world.physics_pipeline,
        islands: &mut world.islands,
        broad_phase: &mut world.broad_phase,
        narrow_phase: &mut world.narrow_phase,
        bodies: &mut world.bodies,
        colliders: &mut world.colliders,
        impulse_joints: &mut world.impulse_joints,
        multibody_joints: &mut world.multibody_joints,
        soft_bodies: &mut world.soft_bodies,
    };
    (sets, &mut world.ccd_solver)
}

fn step(fx: &mut Simulation, sets: &mut PhysicsSets<'_>, ccd: &mut CCDSolver) {
    fx.before_physics(&mut sets.world());
    sets.pipeline.step(
        sets.gravity,
        sets.integration_parameters,
        sets.islands,
        sets.broad_phase,
        sets.narrow_phase,
        sets.bodies,
        sets.colliders,
        sets.impulse_joints,
        sets.multibody_joints,
        sets.soft_bodies,
        ccd,
        &fx.hooks(&()),
        &(),
    );
    fx.after_physics(&mut sets.world());
}

#[test]
fn separate_sets_give_the_same_battle_as_an_engine() {
    let mut engine = battle();
    let mut world = PhysicsWorld::new();
    world.integration_parameters = engine.physics().integration_parameters;
    arena(&mut world);
    let (mut sets, ccd) = sets_of(&mut world);
    let mut fx = Simulation::new(library(BATTLE), Settings::default()).unwrap();
    fx.play("go", Site::default()).unwrap();
    let mut events = Vec::new();
    for _ in 0..90 {
        step(&mut fx, &mut sets, ccd);
        events.extend(fx.events());
    }
    assert!(hits(&events).len() > 20);
    assert_eq!(events, run(&mut engine, 90));
    assert_eq!(sets.bodies.len(), engine.physics().bodies.len());
    assert_eq!(fx.warnings(), []);
}

#[test]
fn rigid_particles_have_the_hosts_user_data_and_may_be_given_another() {
    const MARK: u128 = 7 << 100;
    let settings = Settings::default().with_user_data(MARK);
    let mut fx = Simulation::new(library(&gun("Rigid", 1.0)), settings).unwrap();
    let mut world = PhysicsWorld::new();
    let (mut sets, ccd) = sets_of(&mut world);
    fx.play("shot", Site::default()).unwrap();
    step(&mut fx, &mut sets, ccd);
    let data = |sets: &PhysicsSets<'_>| -> Vec<u128> {
        let bodies = sets.bodies.iter().map(|it| it.1.user_data);
        bodies
            .chain(sets.colliders.iter().map(|it| it.1.user_data))
            .collect()
    };
    assert_eq!(data(&sets), [MARK; 2]);

    sets.colliders.iter_mut().for_each(|it| it.1.user_data = 5);
    fx.reload(library(&gun("Rigid", 2.0)));
    step(&mut fx, &mut sets, ccd);
    assert_eq!(data(&sets), [MARK, 5]);
    let (collider, _) = sets.colliders.iter().next().unwrap();
    assert!(fx.particle_of(collider).is_some());
}
