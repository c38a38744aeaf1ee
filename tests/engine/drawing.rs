//! What `draw` hands a renderer.

use flak::draw::{Camera, Geometry, MeshInstance, SpriteInstance, SpriteShape, Sprites};
use flak::glam::{Quat, Vec3};
use flak::{Site, draw::RibbonVertex};

use crate::rig::{BOTH, Rig, close, near};
use crate::sprites::puffs;

fn camera() -> Camera {
    Camera::new(Vec3::X * 20.0, Vec3::NEG_X)
}

#[derive(Clone, Copy)]
struct Quad {
    position: [f32; 3],
    size: [f32; 2],
    color: [f32; 4],
    axis: [i16; 3],
    frame: u16,
}

fn unpack(sprites: &Sprites<'_>) -> Vec<Quad> {
    let quad = |(quad, shape): (&SpriteInstance, &SpriteShape)| Quad {
        position: quad.position,
        size: [quad.size * shape.aspect, quad.size],
        color: quad.rgba(),
        axis: shape.axis,
        frame: shape.frame,
    };
    sprites.quads().map(quad).collect()
}

fn quads(rig: &mut Rig) -> Vec<Quad> {
    rig.draw(&camera())
        .flat_map(|batch| {
            if let Geometry::Sprites(sprites) = batch.geometry {
                unpack(&sprites)
            } else {
                Vec::new()
            }
        })
        .collect()
}

fn meshes(rig: &mut Rig) -> Vec<MeshInstance> {
    rig.draw(&camera())
        .flat_map(|batch| {
            if let Geometry::Meshes(meshes) = batch.geometry {
                meshes.instances
            } else {
                &[]
            }
        })
        .copied()
        .collect()
}

fn ribbon(rig: &mut Rig) -> Vec<RibbonVertex> {
    rig.draw(&camera())
        .flat_map(|batch| {
            if let Geometry::Ribbons(ribbons) = batch.geometry {
                ribbons.vertices
            } else {
                &[]
            }
        })
        .copied()
        .collect()
}

#[test]
fn instances_have_the_documented_sizes() {
    assert_eq!(
        [
            size_of::<SpriteInstance>(),
            size_of::<SpriteShape>(),
            size_of::<MeshInstance>(),
            size_of::<RibbonVertex>()
        ],
        [24, 16, 48, 36]
    );
}

#[test]
fn each_system_is_one_batch_in_order_and_within_its_bounds() {
    let mut rig = Rig::new(
        r#"sprites: {"a_top": (order: 1), "b_fire": (blend: Additive, size: 2), "c_smoke": (aspect: (1, 9), grow: 3), "unused": ()},
        bodies: {"rock": (shape: Box(size: (1, 2, 3))), "ghost": (physics: Swept, visible: false)},
        effects: {"go": [Effect(name: "all", rate: 60)], "all": [Spawn("rock"), Spawn("ghost"), Spawn("a_top"),
            Spawn(system: "b_fire", count: 300, speed: 9, spread: 180), Spawn(system: "c_smoke", count: 300, from: Ball(radius: 4))]}"#,
    );
    rig.go();
    let batches: Vec<_> = rig.run(3).draw(&camera()).collect();
    assert_eq!(
        batches.iter().map(|batch| batch.name).collect::<Vec<_>>(),
        ["rock", "c_smoke", "b_fire", "a_top"]
    );
    assert!(batches[0].bounds.max.cmpge(Vec3::new(0.5, 1.0, 1.5)).all());
    for batch in &batches[1..] {
        let Geometry::Sprites(sprites) = batch.geometry else {
            panic!("{} is not sprites", batch.name)
        };
        assert_eq!(sprites.shapes.is_empty(), batch.name != "c_smoke");
        for quad in unpack(&sprites) {
            let centre = Vec3::from(quad.position);
            let reach = quad.size[0].hypot(quad.size[1]) / 2.0 - 1e-4;
            assert!(
                batch.bounds.min.cmple(centre - reach).all()
                    && batch.bounds.max.cmpge(centre + reach).all()
            );
        }
        assert!((batch.bounds.max - batch.bounds.min).max_element() < 12.0);
    }
}

#[test]
fn alpha_batches_are_back_to_front_with_the_older_first_at_equal_depth() {
    for rate in [500, 9000] {
        let mut rig = puffs(
            "lifetime: (0.3, 1), color: [(0, 0, 0, 1), (1, 1, 1, 1)]",
            &format!("rate: {rate}, from: Ball(radius: 30)"),
            "",
            60.0,
        );
        rig.go();
        assert!(quads(rig.run(50)).is_sorted_by_key(|quad| quad.position[0] - 20.0));

        let mut rig = puffs(
            "lifetime: 0.5, color: [(0, 0, 0, 1), (1, 1, 1, 1)]",
            &format!("rate: {rate}"),
            "",
            60.0,
        );
        rig.go();
        assert!(quads(rig.run(50)).is_sorted_by_key(|quad| -quad.color[0]));
    }
}

#[test]
fn a_flipbook_plays_once_over_the_life_or_loops_at_its_rate() {
    for (fps, frames) in [("", [0, 2, 4, 7]), ("fps: 20", [1, 6, 3, 3])] {
        let mut rig = puffs(
            &format!("flipbook: (columns: 4, rows: 2, {fps})"),
            "",
            "",
            60.0,
        );
        rig.go();
        assert_eq!(
            [4, 15, 15, 24].map(|steps| quads(rig.run(steps))[0].frame),
            frames
        );
    }
}

#[test]
fn facing_sets_the_axis_and_stretch_the_length() {
    let quad = |facing: &str| {
        let mut rig = puffs(
            &format!("size: 2, aspect: 0.25, facing: {facing}"),
            "speed: 10, aim: World(direction: (0, 0, 1))",
            "",
            60.0,
        );
        rig.go_at(Site::default().facing(Vec3::Y));
        let quad = quads(rig.run(1))[0];
        (
            quad.size,
            quad.axis.map(|part| (f32::from(part) / 32_767.0).round()),
        )
    };
    assert_eq!(quad("Camera"), ([0.5, 2.0], [0.0; 3]));
    assert_eq!(quad("Fixed"), ([0.5, 2.0], [0.0, 1.0, 0.0]));
    assert_eq!(
        quad("Velocity(stretch: 0.5)"),
        ([0.5, 7.0], [0.0, 0.0, 1.0])
    );
}

#[test]
fn motion_is_even_at_144_frames_a_second() {
    for physics in BOTH {
        let mut rig = Rig::new(&format!(
            r#"sprites: {{"s": (lifetime: 9)}}, bodies: {{"b": (physics: {physics}, spin: 144)}},
               effects: {{"go": [Spawn(system: "s", speed: 144), Spawn(system: "b", speed: 144)]}}"#
        ));
        rig.go();
        rig.run(1);
        for frame in 1..100 {
            rig.update(1.0 / 144.0).unwrap();
            let mesh = meshes(&mut rig)[0];
            near(-quads(&mut rig)[0].position[2], frame.into(), 2e-3);
            near(-mesh.position[2], frame.into(), 2e-3);
            near(
                Quat::from_array(mesh.rotation)
                    .to_axis_angle()
                    .1
                    .to_degrees(),
                frame.into(),
                0.05,
            );
        }
    }
}

#[test]
fn a_body_grows_and_can_borrow_the_look_of_a_sprite() {
    let mut rig = Rig::new(
        r#"sprites: {"glow": (size: 3, color: (2, 2, 0, 1))}, effects: {"go": [Spawn("orb"), Spawn("rock")]},
        bodies: {"orb": (physics: Swept, sprite: "glow", lifetime: 1, grow: [0, 4], color: (1, 0.5, 1, 1)), "rock": (physics: Swept, lifetime: 1, grow: [0, 4])}"#,
    );
    rig.go();
    let orb = quads(rig.run(30))[0];
    let rock = meshes(&mut rig);
    near(orb.size[1], 6.0, 1e-4);
    assert_eq!((orb.color, rock.len()), ([2.0, 1.0, 0.0, 1.0], 1));
    near(rock[0].scale, 2.0, 1e-4);
}

#[test]
fn a_trail_is_as_long_as_its_seconds_faces_the_camera_and_outlives_its_particle() {
    for kind in [r#"sprites: {"p": ("#, r#"bodies: {"p": (physics: Swept, "#] {
        let mut rig = Rig::new(&format!(
            r#"{kind} lifetime: 1, trail: (seconds: 0.4, width: [2, 0]))}}, effects: {{"go": [Spawn(system: "p", speed: 10)]}}"#
        ));
        let effect = rig.go();
        let ends = |vertices: &[RibbonVertex]| {
            [vertices[0], vertices[vertices.len() - 1]]
                .map(|vertex| Vec3::from(vertex.position).abs())
        };
        let [head, tail] = ends(&ribbon(rig.run(45)));
        close(head, (0.0, 1.0, 7.5), 1e-3);
        close(tail, (0.0, 0.0, 3.5), 1e-3);
        let [head, tail] = ends(&ribbon(rig.run(27)));
        close(head, (0.0, 0.5, 10.0), 1e-3);
        close(tail, (0.0, 0.0, 8.0), 1e-3);
        assert!(rig.counts("p").alive == 0 && rig.is_playing(effect));
        assert!(ribbon(rig.run(13)).is_empty() && !rig.is_playing(effect));
    }
}

#[test]
fn what_is_drawn_is_what_the_particles_are() {
    let look = r##"lifetime: (1, 2), gravity: 1, drag: 1.5, size: (1, 2), grow: [1, 2, 0], color: ["#fff", "#f008"], blend: Additive"##;
    for (more, spawn) in [
        ("", ""),
        ("", r##"tint: ["#0f0", "#88f"]"##),
        ("forces: [Attract(strength: 3)]", ""),
        ("rotation: (0, 90)", ""),
    ] {
        let mut rig = puffs(
            &format!("{look}, {more}"),
            &format!("rate: 700, speed: 9, spread: 90, {spawn}"),
            "",
            60.0,
        );
        rig.go();
        rig.go_with(flak::PlayOptions::default().scale(if spawn.is_empty() { 1.0 } else { 2.0 }));
        let drawn = quads(rig.run(300));
        assert!(drawn.len() > 2000 && drawn.len() == rig.all("s").len());
        for (quad, sprite) in drawn.iter().zip(rig.all("s")) {
            close(quad.position.into(), sprite.position, 1e-4);
            near(quad.size[1], sprite.size.into(), 0.005);
            assert!(sprite.color.abs_diff_eq(quad.color.into(), 0.002));
        }
    }
}
