//! A host's own `PhysicsHooks`, where one side of a pair is a particle.

use std::sync::Mutex;

use flak::rapier3d::prelude::*;

use super::own_world::Host;
use super::*;

/// Accepts every pair and takes the friction out of every contact, and notes what it is shown.
#[derive(Default)]
struct Ice {
    filtered: Mutex<Vec<[ColliderHandle; 2]>>,
    modified: Mutex<Vec<[ColliderHandle; 2]>>,
}

impl PhysicsHooks for Ice {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        self.filtered
            .lock()
            .unwrap()
            .push([pair.collider1, pair.collider2]);
        Some(SolverFlags::default())
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        self.modified
            .lock()
            .unwrap()
            .push([context.collider1, context.collider2]);
        if let ModifiableContacts::Rigid(manifold) = &mut context.contacts {
            *manifold.friction = 0.0;
        }
    }
}

/// A flat box that starts on a floor with these hooks, at 2 m/s along -Z.
fn sliding_puck(physics: &str, hooks: ActiveHooks) -> (Host, ColliderHandle) {
    let mut host = Host::new(&format!(
        r#"host: ["mist"],
        bodies: {{"puck": (physics: {physics}, shape: Box(size: (0.4, 0.1, 0.4)), ignore: "mist")}},
        effects: {{"slide": [Spawn(system: "puck", speed: 2)]}}"#
    ));
    let floor = host.floor(|floor| floor.active_hooks(hooks));
    host.fx
        .play("slide", Site::at(Vec3::NEG_Y * 0.949))
        .unwrap();
    (host, floor)
}

#[test]
fn its_pair_filter_is_shown_a_rigid_particle_that_it_can_identify() {
    let (mut host, floor) = sliding_puck("Rigid", ActiveHooks::FILTER_CONTACT_PAIRS);
    let ice = Ice::default();
    host.run_with(30, &ice, &());
    let pairs = ice.filtered.into_inner().unwrap();
    assert!(!pairs.is_empty());
    for pair in pairs {
        assert!(pair.contains(&floor));
        assert_eq!(
            pair.iter().find_map(|&it| host.fx.particle_of(it)),
            only(&host.fx, "puck").id
        );
    }
}

#[test]
fn its_contact_modifier_takes_the_friction_from_under_a_rigid_particle() {
    let (mut host, _) = sliding_puck("Rigid", ActiveHooks::MODIFY_SOLVER_CONTACTS);
    let events = host.run_with(60, &Ice::default(), &());
    let puck = only(&host.fx, "puck");
    // Only the landing, which is flak's and not the solver's, has friction: 0.5 of 0.16 m/s.
    assert!(puck.velocity.distance(Vec3::NEG_Z * 2.0) < 0.1, "{puck:?}");
    assert!((puck.position.y + 0.95).abs() < 0.005, "{puck:?}");
    assert_eq!(hits(&events).len(), 1);
}

#[test]
fn its_hooks_are_not_shown_a_particle_on_a_collider_that_did_not_ask() {
    for physics in KINDS {
        let (mut host, _) = sliding_puck(physics, ActiveHooks::empty());
        let ice = Ice::default();
        host.run_with(60, &ice, &());
        assert_eq!(ice.filtered.into_inner().unwrap().len(), 0, "{physics}");
        assert_eq!(ice.modified.into_inner().unwrap().len(), 0, "{physics}");
        // It stops after v² / (2 μ g) = 4 / 9.81 m.
        let puck = only(&host.fx, "puck");
        assert!(
            (puck.position.z + 0.408).abs() < 0.04,
            "{physics}: {puck:?}"
        );
    }
}

#[test]
fn a_pair_filter_that_accepts_does_not_overrule_what_a_particle_ignores() {
    for physics in KINDS {
        let (mut host, floor) = sliding_puck(physics, ActiveHooks::FILTER_CONTACT_PAIRS);
        host.fx.describe(floor, Surface::default().layer("mist"));
        assert_eq!(
            hits(&host.run_with(60, &Ice::default(), &())),
            [],
            "{physics}"
        );
        assert_at(only(&host.fx, "puck").velocity, [0.0, -9.81, -2.0]);
    }
}

#[test]
fn a_bullet_hits_a_wall_that_the_pair_filter_accepts() {
    for physics in KINDS {
        let mut host = Host::new(&gun(physics, 300.0));
        let wall = wall(&mut host.world, -7.0);
        host.world.colliders[wall].set_active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        host.fx.play("shot", Site::default()).unwrap();
        let hits = hits(&host.run_with(5, &Ice::default(), &()));
        assert_eq!(hits.len(), 1, "{physics}");
        assert_at(hits[0].position, [0.0, 0.0, -7.0]);
    }
}
