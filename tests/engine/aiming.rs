//! Where a `Spawn` or an `Effect` is placed and aimed, and what else it changes.

use flak::assets::Memory;
use flak::glam::{Quat, Vec3, Vec4};
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{Library, PlayOptions, Site, Surface, Target};

use crate::rig::{BOTH, Rig, close, floor, near, sheet};

const ORB: &str = r#"bodies: {"orb": (physics: Swept, shape: Ball(0.1))}"#;
const SHOOT: &str = r#""shoot": [Spawn(system: "orb", speed: 1)]"#;

#[test]
fn turn_goes_right_about_the_sites_up_and_pitch_then_goes_up() {
    let half = 0.5_f32.sqrt();
    // The site is rolled, so that its up is -X and its right is +Y.
    let site = Site::default().rotated(Quat::from_rotation_z(90_f32.to_radians()));
    for (fields, want) in [
        ("turn: 90", [0.0, 1.0, 0.0]),
        ("pitch: 90", [-1.0, 0.0, 0.0]),
        ("turn: 90, pitch: 45", [-half, half, 0.0]),
        ("aim: Back, turn: 90, pitch: -45", [half, -half, 0.0]),
        ("aim: Local((0, 1, 0)), pitch: -90", [0.0, 0.0, -1.0]),
    ] {
        let mut rig = Rig::new(&format!(
            r#"{ORB}, effects: {{{SHOOT}, "go": [Spawn(system: "orb", speed: 1, {fields}), Effect(name: "shoot", {fields})]}}"#
        ));
        rig.go_at(site);
        let births = rig.run(1).of("Birth");
        assert_eq!(births.len(), 2);
        births
            .iter()
            .for_each(|birth| close(birth.velocity, want, 1e-5));
    }
}

#[test]
fn an_effect_with_an_aim_holds_it_and_one_without_turns_with_its_site() {
    let mut rig = Rig::new(
        r#"bodies: {"held": (physics: Swept), "turned": (physics: Swept)}, effects: {
            "go": [Effect(name: "inner", aim: Target, offset: (1, 0, 0)), Effect(name: "turned", turn: 90, offset: (1, 0, 0))],
            "inner": [Effect(name: "held", offset: (0, 0, -2))],
            "held": [Spawn(system: "held", delay: 0.1, speed: 1)], "turned": [Spawn(system: "turned", delay: 0.1, speed: 1)]}"#,
    );
    let target = Target::Point {
        position: Vec3::new(9.0, 0.0, 0.0),
        velocity: Vec3::ZERO,
    };
    let play = rig.go_with(PlayOptions::default().target(target));
    rig.run(1)
        .set_site(play, Site::at(Vec3::Y * 5.0).facing(Vec3::Z))
        .unwrap();
    let births = rig.run(10).of("Birth");
    let [held, turned] = [true, false].map(|is_held| {
        *births
            .iter()
            .find(|birth| (birth.velocity.x > 0.0) == is_held)
            .unwrap()
    });
    close(held.position, [-1.0 + 2.0, 5.0, 0.0], 1e-4);
    close(held.velocity, Vec3::X, 1e-5);
    close(turned.position, [-1.0, 5.0, 0.0], 1e-4);
    close(turned.velocity, Vec3::NEG_X, 1e-5);
}

#[test]
fn an_offset_effect_rides_a_body_is_teleported_and_stops_with_its_play() {
    let mut rig = Rig::new(&format!(
        r#"{ORB}, sprites: {{"glow": (lifetime: 0.5, space: Local), "puff": (lifetime: 0.2)}},
        effects: {{
            "go": [Effect(name: "lamp", aim: Forward, offset: (0, 1, 0))], "lamp": [Spawn(system: "glow", rate: 1)],
            "fly": [Spawn(system: "orb", speed: 6, lifetime: 0.5)], "exhaust": [Spawn(system: "puff", delay: 0.25)]}},
        rules: [(on: Birth("orb"), then: [Effect(name: "exhaust", offset: (2, 0, 0))])]"#
    ));
    let lamp = rig.go();
    rig.play("fly", Site::default()).unwrap();
    close(rig.run(18).only("puff").position, [2.0, 0.0, -1.5], 1e-4);
    rig.teleport(lamp, Site::at(Vec3::X * 50.0)).unwrap();
    close(rig.run(1).only("glow").position, [50.0, 1.0, 0.0], 1e-4);
    rig.stop(lamp);
    assert_eq!(rig.run(120).counts("glow").born, 1);
    assert_eq!(rig.stats().effects_alive, 0);
}

#[test]
fn scale_comes_after_the_offset_and_is_handed_down_as_the_tint_is() {
    let mut rig = Rig::new(&format!(
        r#"{ORB}, sprites: {{"dot": (size: 1, lifetime: 9)}}, effects: {{
            "go": [Effect(name: "inner", offset: (1, 0, 0), scale: 2, tint: (1, 0.5, 1))],
            "inner": [Spawn(system: "orb", delay: 0.1, offset: (1, 0, 0), scale: 3, speed: 1, size: 5, lifetime: 1)]}},
        rules: [(on: Timeout("orb"), then: [Spawn(system: "dot", size: 0.5)])]"#
    ));
    let play = rig.go();
    rig.run(1)
        .set_tint(play, Vec4::new(0.25, 1.0, 1.0, 1.0))
        .unwrap();
    let dot = rig.run(80).only("dot");
    close(dot.position, [1.0 + 2.0, 0.0, -6.0], 1e-3);
    near(dot.size, 2.0 * 3.0 * 0.5, 1e-5);
    close(dot.color.truncate(), [0.25, 0.5, 1.0], 1e-3);
}

#[test]
fn size_changes_what_collides_and_not_how_it_falls() {
    for physics in BOTH {
        for shape in ["Ball(0.1)", "Box((0.2, 0.2, 0.2))"] {
            let mut rig = Rig::new(&format!(
                r#"bodies: {{"orb": (physics: {physics}, shape: {shape})}},
                effects: {{"go": [Spawn(system: "orb", count: 100, size: "1 + 4 * (i == 99)")]}}"#
            ))
            .falling();
            rig.add(floor());
            rig.go_at(Site::at(Vec3::Y * 5.5));
            near(rig.run(180).hits()[0].event.time, 1.0, 0.01);
            let heights = rig.all("orb").into_iter().map(|orb| orb.position.y);
            near(heights.fold(0.0, f32::max), 0.5, 0.01);
        }
    }
}

#[test]
fn nearest_leads_its_match_passes_over_the_owner_and_holds_fire_with_none() {
    let aim = r#"speed: 50, inherit: 1, aim: Nearest(with: "foe", range: 45)"#;
    let mut rig = Rig::new(&format!(
        r#"{ORB}, sprites: {{"tracer": ()}}, effects: {{"go": [Spawn(system: "orb", {aim}), Spawn(system: "tracer", {aim})]}}"#
    ));
    rig.add_foe(1, Vec3::ZERO);
    rig.add_foe(2, Vec3::Z * 44.0);
    let runner = RigidBodyBuilder::kinematic_velocity_based()
        .translation(Vec3::X * 40.0)
        .linvel(Vec3::Y * 35.0);
    let (_, collider) = rig.physics_mut().insert(runner, ColliderBuilder::ball(0.5));
    rig.describe(collider, Surface::tag(3).layer("foe"));
    rig.go_at(Site::at(Vec3::Y * 500.0));
    rig.play_with(
        "go",
        Site::default().moving(Vec3::Y * 5.0),
        PlayOptions::default().owner(1),
    )
    .unwrap();
    // As the shooter sees it, that is a 3-4-5 triangle.
    close(rig.run(1).only("orb").velocity, [40.0, 35.0, 0.0], 1e-3);
    close(rig.only("tracer").velocity, [40.0, 35.0, 0.0], 1e-3);
    assert_eq!(rig.run(70).tags_hit(), [3]);
}

#[test]
fn a_ricochet_leaves_the_wall_from_a_collide_rule_and_from_a_destroy_rule() {
    for physics in BOTH {
        for restitution in [0.0, 0.5] {
            let ricochet = r#"Spawn(system: "chip", aim: Reflect, speed: 5)"#;
            let mut rig = Rig::new(&format!(
                r#"bodies: {{"orb": (physics: {physics}, restitution: {restitution})}}, sprites: {{"chip": ()}},
                effects: {{"go": [Spawn(system: "orb", speed: 50)]}},
                rules: [(on: Collide("orb"), then: [{ricochet}, Destroy]), (on: Destroy("orb"), then: [{ricochet}])]"#
            ));
            rig.add(sheet(4.0));
            rig.go_at(Site::default().facing(Vec3::new(3.0, 0.0, -4.0)));
            let chips = rig.run(10).all("chip");
            assert_eq!(chips.len(), 2);
            chips
                .iter()
                .for_each(|chip| close(chip.velocity, [3.0, 0.0, 4.0], 0.01));
        }
    }
}

#[test]
fn the_other_side_is_remembered_after_that_body_has_gone() {
    let mut rig = Rig::new(&format!(
        r#"{ORB}, effects: {{"go": [Spawn("orb")], "tell": [Signal("s")],
            "steal": [Within(radius: 1, then: [Destroy, Effect(name: "tell", delay: 1, side: Other), Effect(name: "tell", delay: 2)])]}}"#
    ));
    rig.go_with(PlayOptions::default().owner(7));
    rig.run(1)
        .play_with("steal", Site::default(), PlayOptions::default().owner(8))
        .unwrap();
    let owners: Vec<_> = rig
        .run(130)
        .of("Signal")
        .iter()
        .map(|signal| signal.owner)
        .collect();
    assert_eq!(owners, [Some(7), Some(8)]);
}

#[test]
fn a_line_and_a_surface_are_filled_evenly() {
    // Two triangles of area 0.5 at z = 0 and 1.5 at z = 5, which face +Z.
    let corners = [
        [0.0_f32, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, 5.0],
        [3.0, 0.0, 5.0],
        [0.0, 1.0, 5.0],
    ];
    let model = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "two.bin", "byteLength": 72}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [0, 0, 0], "max": [3, 1, 5]}]}"#;
    let file = r#"(sprites: {"skin": (), "row": ()}, effects: {"go": [
        Spawn(system: "skin", count: 4000, from: Surface("two.gltf"), aim: Outward, speed: 0.001),
        Spawn(system: "row", count: 4000, from: Line(4))]})"#;
    let source = Memory::new()
        .with("parts/fx.ron", file)
        .with("parts/two.gltf", model)
        .with("parts/two.bin", bytemuck::cast_slice::<_, u8>(&corners));
    let mut rig = Rig::new("");
    rig.reload(Library::from_source(&source, "parts/fx.ron").unwrap());
    rig.go();
    let skin = rig.run(1).all("skin");
    skin.iter()
        .for_each(|dot| close(dot.velocity, Vec3::Z * 0.001, 1e-6));
    let larger: Vec<Vec3> = skin
        .iter()
        .map(|dot| dot.position)
        .filter(|at| at.z > 4.0)
        .collect();
    near(larger.len() as f64, 3000.0, 110.0);
    assert!(larger.iter().all(|at| at.x / 3.0 + at.y <= 1.0001));
    close(
        larger.iter().sum::<Vec3>() / larger.len() as f32,
        [1.0, 1.0 / 3.0, 5.0],
        0.06,
    );

    let row = rig.all("row");
    assert!(
        row.iter()
            .all(|dot| dot.position.x.abs() <= 2.0 && dot.position.y == 0.0)
    );
    near(
        row.iter().filter(|dot| dot.position.x > 1.0).count() as f64,
        1000.0,
        110.0,
    );
}
