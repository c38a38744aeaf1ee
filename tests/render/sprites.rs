//! Sprites and ribbons, pixel by pixel.

use flak::glam::Quat;

use crate::bench::{BLACK, BLUE, Bench, GREEN, RED, WHITE, engine, sprite};

#[test]
fn a_sprite_is_where_it_is_and_as_large() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let fields = r##"size: 1, aspect: 2, color: "#f00", texture: "white.png""##;
    let picture = bench.draw(&mut sprite(fields, "offset: (2, 1, 0)", 1));
    for (x, y, color) in [
        (1.1, 1.4, RED),
        (2.9, 0.6, RED),
        (0.9, 1.0, BLACK),
        (2.0, 1.6, BLACK),
        (2.0, -1.0, BLACK),
    ] {
        picture.expect(x, y, color);
    }
    assert!((picture.red_area() - 2.0).abs() < 0.01);
}

#[test]
fn a_texture_is_upright_and_rotation_is_anticlockwise() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for (rotation, colors) in [
        (0, [RED, GREEN, BLUE, WHITE]),
        (90, [GREEN, WHITE, RED, BLUE]),
    ] {
        let picture = bench.draw(&mut sprite(
            &format!(r#"size: 6, texture: "quarters.png", rotation: {rotation}"#),
            "",
            1,
        ));
        let corners = [(-2.0, 2.0), (2.0, 2.0), (-2.0, -2.0), (2.0, -2.0)];
        corners
            .into_iter()
            .zip(colors)
            .for_each(|((x, y), color)| picture.expect(x, y, color));
    }
}

#[test]
fn a_flipbook_shows_one_frame_at_a_time_right_to_its_edges() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for (steps, color) in [(7, RED), (22, GREEN), (37, BLUE), (52, WHITE)] {
        let fields = r#"size: 8, texture: "quarters.png", flipbook: (columns: 2, rows: 2)"#;
        let picture = bench.draw(&mut sprite(fields, "", steps));
        [(0.0, 0.0), (-4.0, 4.0), (3.9, -3.9)]
            .into_iter()
            .for_each(|(x, y)| picture.expect(x, y, color));
    }
}

#[test]
fn the_nearer_alpha_sprite_covers_the_farther_whichever_came_first() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let near = r#"Spawn(system: "s", offset: (0, 0, 1), tint: (1, 0, 0, 0.5))"#;
    let far = r#"Spawn(system: "s", offset: (0, 0, -1), tint: (0, 0, 1, 0.5))"#;
    for actions in [format!("{near}, {far}"), format!("{far}, {near}")] {
        let mut engine = engine(
            r#"sprites: {"s": (size: 2, texture: "white.png")}"#,
            &actions,
            1,
        );
        bench.draw(&mut engine).expect(0.0, 0.0, [0.5, 0.0, 0.25]);
    }
}

#[test]
fn higher_order_is_drawn_later_and_additive_adds() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for (glow_order, color) in [(1, [0.25, 0.0, 1.0]), (-1, BLUE)] {
        let systems = format!(
            r#"sprites: {{
                "glow": (size: 2, texture: "white.png", color: (0.5, 0, 0, 0.5), blend: Additive, order: {glow_order}),
                "paint": (size: 2, texture: "white.png", color: (0, 0, 1, 1)),
            }}"#
        );
        bench
            .draw(&mut engine(&systems, r#"Spawn("glow"), Spawn("paint")"#, 1))
            .expect(0.0, 0.0, color);
    }
}

#[test]
fn with_no_texture_it_is_a_soft_disc() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let picture = bench.draw(&mut sprite("size: 6", "", 1));
    picture.expect(0.0, 0.0, WHITE);
    picture.expect(2.4, 2.4, BLACK);
    assert!((0.2..0.6).contains(&picture.at(1.5, 0.0)[0]));
}

#[test]
fn a_sprite_smaller_than_a_pixel_keeps_its_light() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    // It lies between the centres of four pixels.
    let area = bench
        .draw(&mut sprite(r#"size: 0.08, texture: "white.png""#, "", 1))
        .red_area();
    assert!((0.5..1.5).contains(&(area / 0.0064)), "{area}");
}

#[test]
fn a_streak_lies_along_its_velocity_and_still_shows_end_on() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let fields = r#"size: 1, texture: "white.png", facing: Velocity(stretch: 4)"#;
    let across = bench.draw(&mut sprite(
        fields,
        "speed: 1, aim: World(direction: (1, 1, 0))",
        1,
    ));
    for (x, y, color) in [
        (1.5, 1.5, WHITE),
        (-1.5, -1.5, WHITE),
        (1.0, -1.0, BLACK),
        (2.2, 2.2, BLACK),
    ] {
        across.expect(x, y, color);
    }
    assert!((bench.draw(&mut sprite(fields, "speed: 1", 1)).red_area() - 1.0).abs() < 0.05);
}

#[test]
fn a_fixed_sprite_is_foreshortened_and_shows_on_the_wall_that_it_lies_on() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let mut engine = sprite(r#"size: 4, texture: "white.png", facing: Fixed"#, "", 1);
    bench.wall = 0.001;
    assert!((bench.draw(&mut engine).red_area() - 16.0).abs() < 0.1);

    let mut engine = sprite(
        r#"lifetime: 0.03, size: 4, texture: "white.png", facing: Fixed"#,
        "",
        3,
    );
    let sixty_degrees_off = flak::glam::Vec3::new(3f32.sqrt(), 0.0, 1.0);
    engine
        .play(
            "show",
            flak::Site::at(Default::default()).facing(sixty_degrees_off),
        )
        .unwrap();
    engine.step();
    bench.wall = -9.0;
    assert!((bench.draw(&mut engine).red_area() - 8.0).abs() < 0.1);
}

#[test]
fn a_trail_lies_behind_its_particle_and_fades_to_its_edges() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let fields = r##"lifetime: 9, size: 0.001, trail: (seconds: 2, width: 2, color: "#0f0")"##;
    let picture = bench.draw(&mut sprite(
        fields,
        "speed: 3, aim: World(direction: (1, 0, 0))",
        60,
    ));
    for (x, y, color) in [
        (1.5, 0.0, GREEN),
        (-0.5, 0.0, BLACK),
        (3.5, 0.0, BLACK),
        (1.5, 1.2, BLACK),
    ] {
        picture.expect(x, y, color);
    }
    assert!((0.1..0.7).contains(&picture.at(1.5, 0.7)[1]));
}

#[test]
fn every_plain_sprite_of_a_batch_is_drawn() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let spawn = |(x, y)| format!(r#"Spawn(system: "s", offset: ({x}, {y}, 0)),"#);
    let actions = [(-2, 2), (2, 2), (-2, -2), (2, -2), (0, 0), (0, 3)]
        .map(spawn)
        .concat();
    let picture = bench.draw(&mut engine(
        r#"sprites: {"s": (size: 1, texture: "white.png")}"#,
        &actions,
        1,
    ));
    picture.expect_corners(2.0, [WHITE; 4]);
    assert!((picture.red_area() - 6.0).abs() < 0.01);
}

#[test]
fn a_quad_hangs_from_its_pivot_and_turns_about_it() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for (rotation, colors) in [
        (0, [BLACK, WHITE, BLACK, BLACK]),
        (90, [WHITE, BLACK, BLACK, BLACK]),
    ] {
        let fields =
            format!(r#"size: 3, texture: "white.png", pivot: (0, 0), rotation: {rotation}"#);
        let picture = bench.draw(&mut sprite(&fields, "", 1));
        picture.expect_corners(0.3, colors);
        picture.expect_corners(2.7, colors);
    }
}

#[test]
fn an_upright_quad_stands_along_up_and_turns_to_the_camera() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let mut engine = sprite(
        r#"size: 4, texture: "quarters.png", facing: Upright"#,
        "",
        1,
    );
    // From 60° above, it is half as tall.
    bench.orbit = Quat::from_rotation_y(2.0) * Quat::from_rotation_x(-60f32.to_radians());
    let picture = bench.draw(&mut engine);
    picture.expect_corners(0.7, [RED, GREEN, BLUE, WHITE]);
    picture.expect(1.8, -0.7, WHITE);
    picture.expect(1.0, -1.2, BLACK);
}

#[test]
fn an_upright_quad_stands_along_z_where_that_is_up() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let flame = sprite(
        r#"size: 4, texture: "quarters.png", facing: Upright"#,
        "",
        0,
    );
    let settings = flak::Settings::default().with_up(flak::glam::Vec3::Z);
    let mut engine = flak::Engine::new(flame.library().clone(), settings).unwrap();
    engine.play("show", flak::Site::default()).unwrap();
    engine.step();
    // From 60° above the level, it is half as tall.
    bench.orbit = Quat::from_rotation_z(2.0) * Quat::from_rotation_x(30f32.to_radians());
    let picture = bench.draw(&mut engine);
    picture.expect_corners(0.7, [RED, GREEN, BLUE, WHITE]);
    picture.expect(1.8, -0.7, WHITE);
    picture.expect(1.0, -1.2, BLACK);
}
