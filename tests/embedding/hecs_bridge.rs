//! Components, and the one call that applies them.

use flak::glam::{Quat, Vec4, vec3};
use flak::hecs::{Bridge, Collider, Effect, EntityEvent, Listener, Target};
use flak::rapier3d::prelude::Pose;
use hecs::{Entity, World};

use super::*;

const EFFECTS: &str = r#"
    host: ["player", "glass"],
    sprites: {"puff": (lifetime: 0.5)},
    bodies: {
        "bullet": (physics: Swept, gravity: 0, lifetime: (1, 2), ignore: ["glass", "ally"]),
        "drone": (physics: Swept, gravity: 0, guidance: (goal: Arrive, max_accel: 200, on_lost: Destroy)),
        "pet": (physics: Swept, gravity: 0, guidance: (goal: Arrive, target: "player", max_accel: 200)),
    },
    effects: {
        "smoke": [Spawn(system: "puff", rate: 60)], "shot": [Spawn(system: "bullet", speed: 60)],
        "drone": [Spawn(system: "drone")], "pet": [Spawn(system: "pet")],
    },
    rules: [(on: Collide("bullet"), then: [Signal("damage"), Destroy])]"#;

struct Game {
    world: World,
    fx: Engine,
    bridge: Bridge,
}

impl Game {
    fn new() -> Self {
        Self {
            world: World::new(),
            fx: engine(EFFECTS),
            bridge: Bridge::new(),
        }
    }

    /// Frames at 30 a second, in which entities move at their velocities.
    fn run(&mut self, frames: u32) -> Vec<EntityEvent> {
        let mut events = Vec::new();
        for _ in 0..frames {
            self.world
                .query_mut::<&mut Site>()
                .into_iter()
                .for_each(|site| site.position += site.velocity / 30.0);
            self.bridge
                .update(&mut self.world, &mut self.fx, 1.0 / 30.0)
                .unwrap();
            events.extend(self.bridge.events(&self.fx));
        }
        events
    }

    fn ball(&mut self, z: f32, collider: impl FnOnce(Collider) -> Collider) -> Entity {
        self.world.spawn((
            Site::at(Vec3::Z * z),
            collider(Collider::new(ColliderBuilder::ball(1.0))),
        ))
    }
}

fn signals(events: Vec<EntityEvent>) -> Vec<[Option<Entity>; 3]> {
    let signals = events
        .into_iter()
        .filter(|it| matches!(it.event.kind, EventKind::Signal { .. }));
    signals.map(|it| [it.source, it.owner, it.other]).collect()
}

#[test]
fn events_name_the_source_the_owner_and_the_victim() {
    let mut game = Game::new();
    let ship = game.ball(0.0, |it| it);
    game.ball(-3.0, |it| it.layer("glass"));
    game.ball(-6.0, |it| it.team("red"));
    let enemy = game.ball(-9.0, |it| it.team("blue"));
    let shot = Effect::new("shot")
        .owner(ship)
        .options(flak::PlayOptions::default().team("red"));
    let gun = game.world.spawn((Site::default(), shot));
    game.run(1);
    game.world.despawn(gun).unwrap();
    assert_eq!(
        signals(game.run(10)),
        [[Some(gun), Some(ship), Some(enemy)]]
    );
}

#[test]
fn despawning_or_removing_the_component_stops_the_effect_and_lets_it_drain() {
    for despawn in [true, false] {
        let mut game = Game::new();
        let chimney = game.world.spawn((Site::default(), Effect::new("smoke")));
        game.run(5);
        if despawn {
            game.world.despawn(chimney).unwrap();
        } else {
            game.world.remove_one::<Effect>(chimney).unwrap();
        }
        game.run(2);
        assert_eq!(game.fx.particles("puff").count(), 10);
        let events = game.run(20);
        assert!(
            matches!(events[..], [EntityEvent { source, .. }] if source == Some(chimney)),
            "{events:?}"
        );
        assert_eq!(game.fx.stats().effects_alive, 0);
    }
}

#[test]
fn a_finished_effect_plays_again_only_when_it_is_replaced() {
    let mut game = Game::new();
    game.ball(-3.0, |it| it);
    let gun = game.world.spawn((Site::default(), Effect::new("shot")));
    assert_eq!(signals(game.run(20)).len(), 1);
    game.world.insert_one(gun, Effect::new("shot")).unwrap();
    assert_eq!(signals(game.run(20)).len(), 1);
}

#[test]
fn an_effect_follows_its_entity_and_takes_up_changes() {
    let mut game = Game::new();
    let rocket = game
        .world
        .spawn((Site::default().moving(Vec3::X * 30.0), Effect::new("smoke")));
    game.run(4);
    let effect = game.world.query_one_mut::<&mut Effect>(rocket).unwrap();
    (effect.tint, effect.intensity) = (Vec4::X, 2.0);
    game.run(1);
    let mut red: Vec<_> = game
        .fx
        .particles("puff")
        .filter(|it| it.color == Vec4::X)
        .map(|it| it.position.x)
        .collect();
    red.sort_by(f32::total_cmp);
    assert_eq!(
        red.iter().map(|x| (x * 100.0).round()).collect::<Vec<_>>(),
        [400.0, 425.0, 450.0, 475.0]
    );
}

#[test]
fn bodies_keep_station_on_a_target_entity_and_lose_it_when_it_despawns() {
    for solid in [true, false] {
        let mut game = Game::new();
        let prey = game
            .world
            .spawn((Site::at(Vec3::Y * 3.0).moving(Vec3::X * 2.0),));
        if solid {
            game.world
                .insert_one(prey, Collider::new(ColliderBuilder::ball(0.5).sensor(true)))
                .unwrap();
        }
        game.world
            .spawn((Site::default(), Effect::new("drone").target(prey)));
        game.run(60);
        assert_at(only(&game.fx, "drone").position, [4.0, 3.0, 0.0]);
        game.world.despawn(prey).unwrap();
        assert_eq!(
            causes(&game.run(2).iter().map(|it| it.event).collect::<Vec<_>>()),
            [Cause::Lost]
        );
    }
}

#[test]
fn a_named_target_passes_to_the_next_entity_and_goes_with_the_last() {
    let mut game = Game::new();
    let players = [3.0, -3.0].map(|x| {
        game.world
            .spawn((Site::at(Vec3::X * x), Target::new("player")))
    });
    game.world.spawn((Site::default(), Effect::new("pet")));
    for (player, x) in players.into_iter().zip([3.0, -3.0]) {
        game.run(30);
        assert_at(only(&game.fx, "pet").position, [x, 0.0, 0.0]);
        game.world.despawn(player).unwrap();
    }
    game.run(1);
    assert_eq!(only(&game.fx, "pet").target, None);
}

#[test]
fn a_collider_reaches_its_entitys_pose_and_goes_with_its_component() {
    let mut game = Game::new();
    let door = game.ball(0.0, |it| it);
    game.run(1);
    let pose = Site::at(Vec3::X * 2.0).rotated(Quat::from_rotation_y(0.6));
    game.world.insert_one(door, pose).unwrap();
    for _ in 0..2 {
        game.run(1);
        let collider = &game.fx.physics().colliders
            [game.world.get::<&Collider>(door).unwrap().handle().unwrap()];
        assert_at(collider.translation(), [2.0, 0.0, 0.0]);
        assert!(collider.rotation().angle_between(pose.rotation) < 0.01);
    }
    game.world.remove_one::<Collider>(door).unwrap();
    game.run(1);
    assert!(game.fx.physics().bodies.is_empty() && game.fx.physics().colliders.is_empty());
}

const HINGE: Vec3 = vec3(5.0, 1.0, -3.0);

/// Places for a door on its entity: centred, offset, and both offset and turned.
fn mounts() -> [Pose; 3] {
    let turned = Pose::from_parts(vec3(1.0, 0.5, -2.0), Quat::from_rotation_x(0.7));
    [Pose::IDENTITY, Pose::translation(1.0, 0.0, 0.0), turned]
}

/// A game with one door, which is 2 m square and 10 cm thick.
struct DoorGame {
    game: Game,
    door: Entity,
}

impl DoorGame {
    fn new(mount: Pose) -> Self {
        let mut game = Game::new();
        let leaf = ColliderBuilder::cuboid(1.0, 1.0, 0.05).position(mount);
        let door = game.world.spawn((Site::at(HINGE), Collider::new(leaf)));
        game.run(1);
        Self { game, door }
    }

    fn move_to(&mut self, pose: Pose) {
        let site = Site::at(pose.translation).rotated(pose.rotation);
        self.game.world.insert_one(self.door, site).unwrap();
    }

    fn update(&mut self, steps: u32) {
        let Game { world, fx, bridge } = &mut self.game;
        assert_eq!(bridge.update(world, fx, steps as f32 / 60.0), Ok(steps));
    }

    fn handle(&self) -> ColliderHandle {
        self.game
            .world
            .get::<&Collider>(self.door)
            .unwrap()
            .handle()
            .unwrap()
    }

    #[track_caller]
    fn assert_collider_at(&self, expected: Pose) {
        let got = *self.game.fx.physics().colliders[self.handle()].position();
        for point in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z] {
            let error = (got * point).distance(expected * point);
            assert!(error < 0.001, "{got:?} is {error} m from {expected:?}");
        }
    }
}

fn swung(position: Vec3, angle: f32) -> Pose {
    Pose::from_parts(position, Quat::from_rotation_y(angle))
}

#[test]
fn a_collider_is_where_its_entity_is_however_it_is_offset_or_turned() {
    for mount in mounts() {
        for (steps, substeps) in [(1, 4), (3, 4), (1, 1), (2, 9)] {
            let mut door = DoorGame::new(mount);
            door.game
                .fx
                .physics_mut()
                .integration_parameters
                .num_solver_iterations = substeps;
            for angle in [0.1, 1.6, -1.3, 3.5] {
                let rotation = Quat::from_axis_angle(vec3(0.6, 0.8, 0.0), angle);
                let pose = Pose::from_parts(HINGE + Vec3::X * angle, rotation);
                door.move_to(pose);
                door.update(steps);
                door.assert_collider_at(pose * mount);
            }
        }
    }
}

#[test]
fn a_collider_keeps_up_past_rapiers_speed_cap() {
    let mut door = DoorGame::new(mounts()[2]);
    door.game
        .fx
        .physics_mut()
        .integration_parameters
        .normalized_max_linear_velocity = 400.0;
    let pose = swung(HINGE + Vec3::X * 50.0, 1.0);
    door.move_to(pose);
    door.update(1);
    door.assert_collider_at(pose * mounts()[2]);
}

#[test]
fn a_collider_keeps_its_place_when_the_host_adds_another_to_its_body() {
    let mut door = DoorGame::new(mounts()[1]);
    let handle = door.handle();
    let physics = door.game.fx.physics_mut();
    let body = physics.colliders[handle].parent();
    physics.insert_collider(ColliderBuilder::ball(1.0).translation(Vec3::Z * 3.0), body);
    door.move_to(swung(HINGE, 1.5));
    door.update(1);
    door.assert_collider_at(swung(HINGE, 1.5) * mounts()[1]);
}

#[test]
fn an_offset_collider_swings_along_its_arc() {
    let mut door = DoorGame::new(mounts()[1]);
    door.move_to(swung(HINGE, 0.5));
    door.update(1);
    // It keeps the velocities of that one step, so further steps show the path that it is on.
    run(&mut door.game.fx, 3);
    door.assert_collider_at(swung(HINGE, 2.0) * mounts()[1]);
}

#[test]
fn a_bullet_hits_a_collider_where_a_quick_turn_has_left_it() {
    for mount in mounts() {
        let mut door = DoorGame::new(mount);
        door.move_to(swung(HINGE, 1.5));
        door.update(1);
        let leaf = swung(HINGE, 1.5) * mount;
        let normal = leaf.rotation * Vec3::Z;
        let point = leaf * vec3(0.7, -0.4, 0.05);
        door.game
            .fx
            .play("shot", Site::at(point + normal * 0.5).facing(-normal))
            .unwrap();
        door.update(1);
        let hits = hits(&door.game.fx.events());
        assert_eq!(hits.len(), 1);
        assert_at(hits[0].position, point.into());
    }
}

#[test]
fn a_collider_sleeps_once_its_entity_is_still() {
    for mount in mounts() {
        let mut door = DoorGame::new(mount);
        door.move_to(swung(HINGE + Vec3::Y, 2.5));
        door.game.run(120);
        let physics = door.game.fx.physics();
        let body = physics.colliders[door.handle()].parent().unwrap();
        assert!(physics.bodies[body].is_sleeping());
    }
}

#[test]
fn a_host_with_its_own_rapier_world_keeps_its_colliders() {
    let mut world = World::new();
    let mut physics = PhysicsWorld::new();
    let mut bridge = Bridge::<Site>::new();
    let mut fx = Simulation::new(library(EFFECTS), Settings::default()).unwrap();
    let wall = world.spawn((Collider::existing(wall(&mut physics, -0.5)),));
    let gun = world.spawn((Site::default(), Effect::new("shot")));
    bridge.sync(&mut world, &mut fx, &mut physics).unwrap();
    fx.before_physics(&mut physics);
    physics.step_with_events(&fx.hooks(&()), &());
    fx.after_physics(&mut physics);
    assert_eq!(
        signals(bridge.events(&fx).collect()),
        [[Some(gun), Some(gun), Some(wall)]]
    );
    world.clear();
    bridge.sync(&mut world, &mut fx, &mut physics).unwrap();
    assert_eq!(physics.colliders.len(), 1);
}

#[test]
fn the_order_of_queries_decides_nothing() {
    let outcome = |shuffle: bool| {
        let mut game = Game::new();
        let entities = [0.0, 3.0, 6.0, 9.0].map(|x| {
            let solid = Collider::new(ColliderBuilder::ball(0.5));
            game.world.spawn((
                Site::at(Vec3::X * x),
                Effect::new("shot"),
                solid,
                Target::new("player"),
                Listener,
            ))
        });
        game.world
            .spawn((Site::at(Vec3::Y * 9.0), Effect::new("pet")));
        if shuffle {
            // Another component moves an entity to another table, which queries reach later.
            game.world.insert_one(entities[0], 0_u8).unwrap();
        }
        let first = game
            .world
            .query_mut::<Entity>()
            .with::<&Listener>()
            .into_iter()
            .next();
        (
            first,
            game.run(70),
            game.fx.state_hash(),
            game.bridge.listener(),
        )
    };
    let plain = outcome(false);
    let shuffled = outcome(true);
    assert_ne!(plain.0, shuffled.0);
    assert!((plain.1, plain.2, plain.3) == (shuffled.1, shuffled.2, Some(Site::default())));
}

#[test]
fn a_refused_entity_is_named_and_holds_nothing_up() {
    let mut game = Game::new();
    let misspelt = game.world.spawn((Site::default(), Effect::new("smok")));
    let lost = game.world.spawn((Site::at(Vec3::NAN), Effect::new("shot")));
    game.world.spawn((Site::default(), Effect::new("smoke")));
    for culprit in [misspelt, lost] {
        assert_eq!(
            game.bridge
                .update(&mut game.world, &mut game.fx, 1.0 / 30.0)
                .unwrap_err()
                .entity,
            Some(culprit)
        );
    }
    assert_eq!(game.fx.particles("puff").count(), 4);
    game.world.insert_one(lost, Site::default()).unwrap();
    assert_eq!(
        game.bridge
            .update(&mut game.world, &mut game.fx, f32::NAN)
            .unwrap_err()
            .entity,
        None
    );
    game.run(1);
    assert_at(only(&game.fx, "bullet").position, [0.0, 0.0, -2.0]);
}
