//! Layers for single triangles, and `once_per: Tag`.

use flak::glam::Vec3;
use flak::rapier3d::parry::utils::Array2;
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{EventKind, Site, Surface};

use crate::rig::{BOTH, Rig, close, near};

/// One mesh of these quads, which are each two triangles.
fn mesh(quads: &[[Vec3; 4]]) -> ColliderBuilder {
    let triangles = (0..quads.len() as u32)
        .flat_map(|quad| [[0, 1, 2], [0, 2, 3]].map(|it| it.map(|corner| 4 * quad + corner)));
    ColliderBuilder::trimesh(quads.concat(), triangles.collect()).unwrap()
}

/// Square to -Z, with its even triangle below the diagonal.
fn wall(distance: f32) -> [Vec3; 4] {
    [(-5.0, -5.0), (5.0, -5.0), (5.0, 5.0), (-5.0, 5.0)].map(|(x, y)| Vec3::new(x, y, -distance))
}

/// Walls of leaves, wood, wood and metal, all in one mesh.
fn range(systems: &str, go: &str, rules: &str) -> Rig {
    let mut rig = Rig::new(&format!(
        r#"{systems}, effects: {{"go": [{go}]}}, rules: [{rules}]"#
    ));
    let level = Surface::tag(1)
        .layer("level")
        .triangle_layer("leaves", 0..2)
        .triangle_layer("wood", [5, 4, 2, 3])
        .triangle_layer("metal", [6, 7, u32::MAX])
        .triangle_layer("loud", 4..8);
    rig.add_as(mesh(&[2.0, 4.0, 6.0, 8.0].map(wall)), level);
    rig.go_at(Site::at(Vec3::X * 2.0));
    rig
}

fn triangles(rig: &Rig) -> Vec<Option<u32>> {
    let triangle = |event: &flak::Event| match event.kind {
        EventKind::Collide { triangle, .. } => Some(triangle),
        _ => None,
    };
    rig.log.iter().filter_map(triangle).collect()
}

#[test]
fn a_bullet_ignores_pierces_and_hits_the_parts_of_one_mesh() {
    for (physics, speed) in BOTH.into_iter().flat_map(|it| [(it, 12), (it, 900)]) {
        let mut rig = range(
            &format!(
                r#"host: ["leaves", "wood", "metal", "loud", "level"], bodies: {{"b": (physics: {physics}, ignore: "leaves", pierce: "wood")}}"#
            ),
            &format!(r#"Spawn(system: "b", speed: {speed})"#),
            r#"(on: Collide("b"), with: "wood", without: "loud", then: [Signal("thud")]),
            (on: Collide("b"), with: "loud", then: [Signal("bang")]),
            (on: Collide("b"), without: "level", then: [Signal("never")]),
            (on: Collide("b"), then: [Signal("stop")])"#,
        );
        near(rig.run(60).only("b").position.z, -7.9, 5e-3);
        assert_eq!(
            triangles(&rig),
            [Some(2), Some(4), Some(6)],
            "{physics} at {speed}"
        );
        assert_eq!(rig.signals(), ["thud", "bang", "bang", "stop"]);
    }
}

#[test]
fn rays_and_sprites_tell_the_parts_apart_too() {
    let mut rig = range(
        r#"host: ["leaves", "wood", "metal"], sprites: {"s": (collide: true, ignore: ["leaves", "wood"])}"#,
        r#"Spawn(system: "s", speed: 50),
        Ray(range: 50, ignore: "leaves", pierce: "wood", then: [Signal(name: "any", value: "distance")]),
        Ray(range: 50, pierce: "leaves", with: "metal", then: [Signal("never")])"#,
        r#"(on: Collide("s"), with: "metal", then: [Destroy])"#,
    );
    rig.run(30);
    assert_eq!(rig.signals(), ["any"; 3]);
    for (event, distance) in rig.of("Signal").iter().zip([4.0, 6.0, 8.0]) {
        close(event.position, (2.0, 0.0, -distance), 1e-3);
    }
    assert_eq!((triangles(&rig), rig.all("s").len()), (vec![Some(6)], 0));
    let picked = rig.cast_ray(Vec3::Y, Vec3::NEG_Z, 9.0, |_| true).unwrap();
    assert_eq!(picked.unwrap().triangle, Some(1));
}

#[test]
fn a_ball_rolls_over_a_floor_and_falls_through_the_part_that_it_ignores() {
    for (physics, filter) in BOTH
        .into_iter()
        .flat_map(|it| [(it, "ignore"), (it, "pierce")])
    {
        let mut rig = Rig::new(&format!(
            r#"host: ["grate"], bodies: {{"b": (physics: {physics}, friction: 0, {filter}: "grate")}},
            effects: {{"go": [Spawn(system: "b", speed: 4, offset: (1, 0.11, 0))]}}"#
        ))
        .falling();
        let tile = |z: f32| {
            [(-5.0, z), (5.0, z), (5.0, z - 5.0), (-5.0, z - 5.0)]
                .map(|(x, z)| Vec3::new(x, 0.0, z))
        };
        rig.add_as(
            mesh(&[tile(1.0), tile(-4.0)]).friction(0.0),
            Surface::default().triangle_layer("grate", 2..4),
        );
        rig.go();
        near(rig.run(55).only("b").position.y, 0.1, 5e-3);
        near(rig.run(35).only("b").position.y, 0.1 - 1.25, 0.15);
    }
}

#[test]
fn a_heightfield_s_triangles_are_numbered_as_parry_numbers_them() {
    let mut rig = Rig::new(
        r#"bodies: {"b": (physics: Swept, shape: Ball(0.01))},
        effects: {"go": [Spawn(system: "b", count: 30, from: Box(size: (7, 0, 7)), offset: (0, 1, 0), aim: World((0, -1, 0)), speed: 90)]}"#,
    );
    let handle = rig.add(ColliderBuilder::heightfield(
        Array2::zeros(5, 4),
        Vec3::splat(8.0),
    ));
    rig.go();
    assert_eq!(rig.run(2).hits().len(), 30);
    let field = rig.physics().colliders[handle]
        .shape()
        .as_heightfield()
        .unwrap();
    for (hit, id) in rig.hits().iter().zip(triangles(&rig)) {
        let corners = *field.triangle_at_id(id.unwrap()).unwrap().vertices();
        let sides = [0, 1, 2].map(|it| {
            (corners[(it + 1) % 3] - corners[it])
                .cross(hit.event.position - corners[it])
                .y
        });
        assert!(sides.iter().all(|&side| side > -1e-3), "{sides:?}");
    }
}

#[test]
fn a_character_with_many_hitboxes_is_pierced_once() {
    for (physics, speed) in BOTH.into_iter().flat_map(|it| [(it, 20), (it, 2000)]) {
        for (once_per, tags) in [("Tag", 2), ("Collider", 12)] {
            let mut rig = Rig::new(&format!(
                r#"host: ["foe"], bodies: {{"b": (physics: {physics}, pierce: "foe", once_per: {once_per})}},
                effects: {{"go": [Spawn(system: "b", speed: {speed})]}}"#
            ));
            for index in 0..12 {
                let hitbox =
                    ColliderBuilder::ball(0.2).translation(Vec3::NEG_Z * (1.0 + index as f32));
                rig.add_as(hitbox, Surface::tag(index / 7).layer("foe"));
            }
            rig.go();
            assert_eq!(
                rig.run(60).tags_hit().len(),
                tags,
                "{physics} {speed} {once_per}"
            );
        }
    }
}
