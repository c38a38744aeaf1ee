//! Sprites that have a model.

use flak::{Site, glam::Vec3};

use crate::bench::{BLACK, BLUE, Bench, GREEN, RED, WHITE, engine, sprite};

#[test]
fn it_is_scaled_by_its_size_and_shows_both_sides_of_its_own_texture() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for blend in ["Alpha", "Additive"] {
        for (direction, colors) in [
            (-1.0, [RED, GREEN, BLUE, WHITE]),
            (1.0, [GREEN, RED, WHITE, BLUE]),
        ] {
            let fields = format!(r#"size: 2, model: "square.gltf", blend: {blend}"#);
            let mut engine = sprite(&format!("lifetime: 0.03, {fields}"), "", 3);
            engine
                .play("show", Site::default().facing(Vec3::Z * direction))
                .unwrap();
            engine.step();
            let picture = bench.draw(&mut engine);
            picture.expect_corners(1.5, colors);
            picture.expect_corners(2.3, [BLACK; 4]);
        }
    }
}

#[test]
fn its_near_faces_hide_its_far_ones_whatever_their_order_in_the_file() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for fields in ["", r#"texture: "white.png""#] {
        let mut engine = sprite(&format!(r#"size: 1, model: "roof.gltf", {fields}"#), "", 1);
        bench.draw(&mut engine).expect(0.0, 0.0, RED);
    }
}

#[test]
fn a_rim_fades_the_faces_that_look_at_the_camera() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    // The second is turned by 60°, so that the cosine is a half.
    for (direction, rim, light) in [
        ("0, 0, -1", 1, 0.0),
        ("1.732, 0, -1", 1, 0.5),
        ("1.732, 0, -1", 2, 0.25),
    ] {
        let fields = format!(
            r#"size: 2, model: "square.gltf", texture: "white.png", facing: Velocity(), rim: {rim}"#
        );
        let spawn = format!("speed: 0.1, aim: World(direction: ({direction}))");
        bench
            .draw(&mut sprite(&fields, &spawn, 1))
            .expect(0.0, 0.0, [light; 3]);
    }
}

#[test]
fn a_distorting_one_pushes_along_its_normal() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let systems = r#"sprites: {"sheet": (size: 8, texture: "quarters.png"),
        "pane": (size: 3, model: "square.gltf", texture: "white.png", facing: Velocity(), blend: Distort(2))}"#;
    // Its normal is 30° to the right, so the picture moves 1 m that way.
    let actions = r#"Spawn(system: "sheet", offset: (0, 0, -3)),
        Spawn(system: "pane", speed: 0.1, aim: World(direction: (-1, 0, -1.732)))"#;
    let picture = bench.draw(&mut engine(systems, actions, 1));
    picture.expect(0.7, 1.0, RED);
    picture.expect(1.3, 1.0, GREEN);
    picture.expect(0.7, 3.5, GREEN);
}

#[test]
fn a_soft_one_fades_into_the_hosts_depth() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    bench.wall = -1.0;
    let fields = r#"size: 2, model: "square.gltf", texture: "white.png", soft: 2"#;
    bench
        .draw(&mut sprite(fields, "", 1))
        .expect(0.0, 0.0, [0.5; 3]);
}

#[test]
fn a_model_with_no_texture_of_its_own_keeps_its_coordinates_for_the_sprites() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let fields = r#"size: 2, model: "roof.gltf", texture: "quarters.png""#;
    bench
        .draw(&mut sprite(fields, "", 1))
        .expect_corners(1.0, [RED, BLACK, BLACK, RED]);
}

#[test]
fn a_sheet_comes_between_two_of_one_system() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    bench.interleaves = true;
    let systems = r#"sprites: {"sheet": (size: 8, texture: "white.png", color: (0, 0, 0, 0.5)),
        "pane": (size: 2, model: "square.gltf", texture: "white.png", blend: Additive)}"#;
    let actions = r#"Spawn(system: "pane", offset: (0, 0, 2), tint: (1, 0, 0)), Spawn("sheet"),
        Spawn(system: "pane", offset: (0, 0, -2), tint: (0, 1, 0))"#;
    bench
        .draw(&mut engine(systems, actions, 1))
        .expect(0.0, 0.0, [1.0, 0.5, 0.0]);
}
