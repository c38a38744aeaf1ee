//! A hecs world that is saved beside its effects.

use flak::hecs::{Bridge, Collider, Effect, EntityEvent};
use flak::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use hecs::World;

use super::*;

const EFFECTS: &str = r#"
    bodies: {"dart": (physics: Swept, gravity: 0, lifetime: 3, guidance: (goal: Intercept, max_accel: 50))},
    effects: {"gun": [Spawn(system: "dart", rate: 5, speed: 20, spread: 10)]},
    rules: [(on: Collide("dart"), then: [Signal("hit"), Stick])]"#;

fn ball() -> Collider {
    Collider::new(ColliderBuilder::ball(1.0))
}

fn frames(world: &mut World, bridge: &mut Bridge, fx: &mut Engine) -> Vec<EntityEvent> {
    let frame = |_| {
        bridge.update(world, fx, 1.0 / 40.0).unwrap();
        bridge.events(fx).collect::<Vec<_>>()
    };
    (0..41).flat_map(frame).collect()
}

#[test]
fn effects_are_resumed_and_colliders_found_by_their_entities() {
    let mut fx = engine(EFFECTS);
    let mut world = World::new();
    let mut bridge = Bridge::new();
    let site = Site::at(Vec3::NEG_Z * 8.0);
    let enemy = world.spawn((site, ball()));
    let gun = || Effect::new("gun").target(enemy);
    let player = world.spawn((Site::default(), ball(), gun()));
    frames(&mut world, &mut bridge, &mut fx);
    let bytes = fx.save().unwrap();
    let id = world.get::<&Effect>(player).unwrap().id().unwrap();
    let reopened = || {
        let mut world = World::new();
        world.spawn_at(player, (Site::default(), ball(), gun().resume(id)));
        world.spawn_at(enemy, (site, ball()));
        (world, Bridge::<Site>::new())
    };

    let (mut new_world, mut new_bridge) = reopened();
    let mut loaded = engine(EFFECTS);
    new_bridge
        .load(&mut new_world, &mut loaded, &bytes)
        .unwrap();
    let hash = Simulation::state_hash(&fx);
    let events = frames(&mut new_world, &mut new_bridge, &mut loaded);
    assert_same(&events, &frames(&mut world, &mut bridge, &mut fx), "events");
    let is_hit = |it: &EntityEvent| it.source == Some(player) && it.other == Some(enemy);
    assert!(events.iter().any(is_hit));
    assert_eq!(loaded.state_hash(), fx.state_hash());

    // The component rules its effect as before.
    new_world.despawn(player).unwrap();
    for _ in 0..4 {
        frames(&mut new_world, &mut new_bridge, &mut loaded);
    }
    assert!(!loaded.is_playing(id));

    let (mut new_world, mut new_bridge) = reopened();
    let mut own = Simulation::new(fx.library().clone(), Settings::default()).unwrap();
    new_bridge
        .load_with_physics(&mut new_world, &mut own, &mut PhysicsWorld::new(), &bytes)
        .unwrap();
    assert_eq!(own.state_hash(), hash);
}
