//! What a played `Within` or `Blast` finds, before rapier has seen the host's changes.

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{EventKind, Settings, Surface};

use crate::rig::{Rig, close};

const FILE: &str = r#"bodies: {"ball": ()},
    effects: {"go": [Within(radius: 3, then: [Signal("found")])], "drop": [Spawn("ball")]}"#;

fn ball_at(x: f32) -> ColliderBuilder {
    ColliderBuilder::ball(0.5).translation(Vec3::X * x)
}

fn tags_found(rig: &Rig) -> Vec<u64> {
    let tag = |event: &flak::Event| match event.kind {
        EventKind::Signal { other, .. } => other?.tag(),
        _ => None,
    };
    let mut tags: Vec<u64> = rig.log.iter().filter_map(tag).collect();
    tags.sort_unstable();
    tags
}

#[test]
fn colliders_are_found_where_the_host_has_just_put_them() {
    let mut rig = Rig::new(FILE);
    let [
        _still,
        leaves,
        comes,
        removed,
        grows,
        nudged,
        disabled,
        enabled,
    ] = [
        (1, 1.0),
        (2, 1.0),
        (3, 50.0),
        (4, 1.0),
        (5, 9.0),
        (6, 1.0),
        (7, 1.0),
        (8, 1.0),
    ]
    .map(|(tag, x)| rig.add_as(ball_at(x), Surface::tag(tag)));
    let [carried_off, carried_in] = [(9, 1.0), (10, 50.0)].map(|(tag, x)| {
        let (body, collider) = rig.physics_mut().insert(
            RigidBodyBuilder::fixed().translation(Vec3::X * x),
            ball_at(0.0),
        );
        rig.describe(collider, Surface::tag(tag));
        body
    });
    rig.physics_mut().colliders[enabled].set_enabled(false);
    rig.run(2);

    let world = rig.physics_mut();
    world.colliders[leaves].set_translation(Vec3::X * 50.0);
    world.colliders[comes].set_translation(Vec3::X);
    world.colliders[nudged].set_translation(Vec3::X * 1.1);
    world.colliders[grows].set_shape(ColliderBuilder::ball(7.0).shape);
    world.colliders[disabled].set_enabled(false);
    world.colliders[enabled].set_enabled(true);
    world.bodies[carried_off].set_translation(Vec3::X * 50.0, true);
    world.bodies[carried_in].set_translation(Vec3::X, true);
    world.remove_collider(removed);
    // The first takes the index of the one that was removed, which rapier's tree still has.
    rig.add_as(ball_at(50.0), Surface::tag(11));
    rig.add_as(ball_at(2.0), Surface::tag(12));
    rig.go();
    assert_eq!(tags_found(rig.run(1)), [1, 3, 5, 6, 8, 10, 12]);

    // Nothing has changed since that step, so all of these now come from rapier's own tree.
    rig.log.clear();
    rig.go();
    assert_eq!(tags_found(rig.run(1)), [1, 3, 5, 6, 8, 10, 12]);
}

#[test]
fn a_floor_that_is_added_in_the_step_of_a_search_still_holds_things_up() {
    let mut rig = Rig::new(FILE).falling();
    rig.add(ColliderBuilder::cuboid(9.0, 0.5, 9.0).translation(Vec3::NEG_Y * 1.5));
    let body = rig.add_body(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
    rig.go();
    close(
        rig.run(120).physics().bodies[body].translation(),
        Vec3::NEG_Y * 0.5,
        0.02,
    );
}

#[test]
fn the_work_of_a_played_search_does_not_grow_with_the_world() {
    // This has room for ten small searches, but not for one look at each of 10,000 colliders.
    let mut rig = Rig::with(FILE, Settings::default().with_max_work(20_000));
    for index in 0..10_000 {
        rig.add(ball_at(index as f32 * 6.0));
    }
    rig.run(1);
    (0..10).for_each(|_| _ = rig.go());
    assert_eq!(rig.run(1).signals().len(), 10);
    assert_eq!(rig.warnings(), []);
}
