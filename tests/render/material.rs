//! Each part of the material, on a quad, a body, a trail and a mesh. The sun has a strength of 0.5,
//! and there is no ambient light.

use flak::draw::{Camera, Geometry};
use flak::render::wgpu::TextureFormat;
use flak::{Engine, glam::Vec3};

use crate::bench::{BLACK, BLUE, Bench, GREEN, Picture, RED, WHITE, engine, sprite};

fn grey(light: f32) -> [f32; 3] {
    [light; 3]
}

/// All that can have a material, with these fields, as a square that fills the picture after 1 s.
/// `before` spawns something else first, from the `other` sprites.
fn squares_with(fields: &str, other: &str, before: &str) -> [Engine; 4] {
    let still = r#"Spawn("it")"#;
    // It flies to the left, so that its trail runs to the right, and ends up at x = -4.
    let flying =
        r#"Spawn(system: "it", offset: (4, 0, 0), speed: 8, aim: World(direction: (-1, 0, 0)))"#;
    let body = r#"bodies: {"it": (physics: Swept, gravity: 0, lifetime: 2, sprite: "look")},"#;
    [
        (
            "",
            format!(r#""it": (lifetime: 2, size: 8, {fields})"#),
            still,
        ),
        (body, format!(r#""look": (size: 8, {fields})"#), still),
        (
            "",
            format!(r#""it": (lifetime: 2, size: 4, model: "square.gltf", {fields})"#),
            still,
        ),
        (
            "",
            format!(r#""it": (lifetime: 2, size: 0, trail: (seconds: 1, width: 8, {fields}))"#),
            flying,
        ),
    ]
    .map(|(bodies, it, spawn)| {
        engine(
            &format!("{bodies} sprites: {{{it}, {other}}}"),
            &format!("{before} {spawn}"),
            60,
        )
    })
}

fn squares(fields: &str) -> [Engine; 4] {
    squares_with(&format!("color: (1, 1, 1), {fields}"), "", "")
}

/// In front of a sheet with these fields.
fn squares_before(fields: &str, sheet: &str) -> [Engine; 4] {
    squares_with(
        fields,
        &format!(r#""sheet": (lifetime: 9, size: 8, order: -1, {sheet})"#),
        r#"Spawn(system: "sheet", offset: (0, 0, -3)),"#,
    )
}

/// The picture, with a trail's turned over: its second coordinate runs upward when it flies left.
fn draw_upright(bench: &mut Bench, square: &mut Engine) -> Picture {
    let camera = Camera::new(Vec3::Z * 10.0, Vec3::NEG_Z);
    let is_trail = square
        .draw(&camera)
        .any(|batch| matches!(batch.geometry, Geometry::Ribbons(_)));
    let picture = bench.draw(square);
    if is_trail {
        picture.upside_down()
    } else {
        picture
    }
}

#[test]
fn a_texture_tiles_and_a_negative_tile_mirrors_it() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for mut square in squares(r#"texture: "quarters.png", tile: (2, -1)"#) {
        let picture = draw_upright(&mut bench, &mut square);
        picture.expect_corners(3.0, [BLUE, WHITE, RED, GREEN]);
        picture.expect_corners(1.0, [WHITE, BLUE, GREEN, RED]);
    }
}

#[test]
fn a_texture_scrolls_right_and_down_under_a_mask_that_stays() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for mut square in
        squares(r#"texture: "quarters.png", scroll: (0.25, 1.25), mask: "window.png""#)
    {
        let picture = draw_upright(&mut bench, &mut square);
        // The middle of the texture has gone to (2, -2).
        picture.expect_corners(1.0, [BLACK, [0.2, 0.0, 0.0], [0.6, 0.0, 0.0], RED]);
        picture.expect(3.0, -1.0, GREEN);
        picture.expect(1.0, -3.0, BLUE);
    }
}

#[test]
fn a_mask_with_no_transparency_is_read_from_its_red() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for mut square in squares(r#"texture: "white.png", tile: (3, 3), mask: "greys.png""#) {
        draw_upright(&mut bench, &mut square).expect_corners(2.0, [0.0, 0.2, 0.6, 1.0].map(grey));
    }
}

#[test]
fn a_frame_of_a_flipbook_tiles_by_itself() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let fields = r#"size: 8, texture: "quarters.png", flipbook: (columns: 2), tile: (3, 2)"#;
    let picture = bench.draw(&mut sprite(fields, "", 1));
    picture.expect_corners(3.0, [RED, RED, BLUE, BLUE]);
    picture.expect_corners(1.0, [BLUE, BLUE, RED, RED]);
}

#[test]
fn erosion_hides_what_is_under_its_level_and_colours_the_rim() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for (erode, colors) in [
        ("by: 0, edge: 0.5, edge_color: (1, 0, 0)", [WHITE; 4]),
        ("by: 0.5, edge: 0", [BLACK, BLACK, WHITE, WHITE]),
        // The third quarter is half way through the rim.
        (
            "by: 0.5, edge: 0.2, edge_color: (1, 0, 0)",
            [BLACK, BLACK, [1.0, 0.5, 0.5], WHITE],
        ),
        ("by: 0.5, edge: 0.2", [BLACK, BLACK, grey(0.5), WHITE]),
        ("by: 1", [BLACK; 4]),
    ] {
        for mut square in squares(&format!(
            r#"texture: "white.png", erode: (texture: "greys.png", {erode})"#
        )) {
            draw_upright(&mut bench, &mut square).expect_corners(2.0, colors);
        }
    }
}

#[test]
fn erosion_follows_the_life_of_a_particle_and_the_length_of_a_trail() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let [mut particles @ .., _] =
        squares(r#"texture: "white.png", erode: (texture: "greys.png", edge: 0)"#);
    for square in &mut particles {
        draw_upright(&mut bench, square).expect_corners(2.0, [BLACK, BLACK, WHITE, WHITE]);
        (0..30).for_each(|_| square.step());
        draw_upright(&mut bench, square).expect_corners(2.0, [BLACK, BLACK, BLACK, WHITE]);
    }
    let [.., mut trail] =
        squares(r#"texture: "white.png", tile: (0.4, 1), erode: (texture: "greys.png", edge: 0)"#);

    // Its lower half is all 0.6, which is reached at x = 0.8.
    let picture = draw_upright(&mut bench, &mut trail);
    picture.expect(0.5, -2.0, WHITE);
    picture.expect(1.1, -2.0, BLACK);
}

#[test]
fn a_beam_tiles_and_scrolls_along_its_length_and_erodes_over_its_life() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let fields = r#"lifetime: 2, size: 8, beam: (to: Hit, range: 8), texture: "white.png",
        tile: (2, 1), scroll: (0.25, 0), erode: (texture: "greys.png", by: [0.6, 1], edge: 0)"#;
    let mut engine = sprite(
        fields,
        "offset: (-4, 0, 0), aim: World(direction: (1, 0, 0))",
        60,
    );
    let picture = bench.draw(&mut engine);
    // Only the pattern's last quarter is left. It covered x from -2 to 0, and has slid 1 m.
    for (x, light) in [(-1.5, 0.0), (-0.5, 1.0), (0.5, 1.0), (1.5, 0.0), (3.5, 1.0)] {
        let both_halves = picture.at(x, 2.0)[0] + picture.at(x, -2.0)[0];
        assert!((both_halves - light).abs() < 0.03, "{both_halves} at {x}");
    }
}

#[test]
fn the_built_in_noise_hides_the_share_that_is_asked_for() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for by in [0.0, 0.25, 0.75, 1.0] {
        for mut square in squares(&format!(
            r#"texture: "white.png", erode: (by: {by}, edge: 0)"#
        )) {
            let left = bench.draw(&mut square).red_area() / 64.0;
            assert!(
                (left - (1.0 - by)).abs() < 0.01 + 0.6 * by * (1.0 - by),
                "{left} at {by}"
            );
        }
    }
}

#[test]
fn a_lit_material_takes_its_share_of_the_sun() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for (toward_sun, fields, light) in [
        (Vec3::Z, "color: (1, 1, 1), lit: 1", 0.5),
        (Vec3::Z, "color: (1, 1, 1), lit: 0.5", 0.75),
        (Vec3::NEG_Z, "color: (1, 1, 1), lit: 1", 0.0),
        (Vec3::NEG_Z, "color: (1.5, 1.5, 1.5), lit: 1", 0.5),
    ] {
        bench.toward_sun = toward_sun;
        for mut square in squares_with(&format!(r#"texture: "white.png", {fields}"#), "", "") {
            bench.draw(&mut square).expect(0.0, 0.0, grey(light));
        }
    }
}

#[test]
fn a_lit_quad_or_trail_is_round_and_brighter_toward_the_sun() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    bench.toward_sun = Vec3::Y;
    let [quad, body, _, trail] = squares(r#"texture: "white.png", lit: 1"#);
    for mut square in [quad, body, trail] {
        // The cosine is ±0.5 there, and the light wraps round: 0.5 * (1 ± 0.5) / 2.
        let picture = bench.draw(&mut square);
        picture.expect(0.0, 2.0, grey(0.375));
        picture.expect(0.0, -2.0, grey(0.125));
    }
}

#[test]
fn a_particles_light_falls_on_lit_materials_and_on_bodies() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    bench.toward_sun = Vec3::NEG_Z;
    let lamp = r#""lamp": (lifetime: 9, size: 0, color: (0, 4, 0, 0.5), light: (radius: 4, intensity: 1.2))"#;
    let spawn = r#"Spawn(system: "lamp", offset: (0, 0, 2)),"#;
    // At half of its radius: 4 * 0.5 * 1.2 / 4.
    let light = [0.0, 0.6, 0.0];
    for (lit, color) in [(1, light), (0, WHITE)] {
        for mut square in squares_with(
            &format!(r#"texture: "white.png", color: (1, 1, 1), lit: {lit}"#),
            lamp,
            spawn,
        ) {
            bench.draw(&mut square).expect(0.0, 0.0, color);
        }
    }
    let wall = r#"bodies: {"wall": (physics: Swept, gravity: 0, shape: Box(size: (8, 8, 0.01)))}"#;
    let picture = bench.draw(&mut engine(
        &format!("{wall}, sprites: {{{lamp}}}"),
        &format!(r#"{spawn} Spawn("wall")"#),
        1,
    ));
    picture.expect(0.0, 0.0, light);
    picture.expect(3.6, 0.0, BLACK);
}

#[test]
fn multiply_darkens_by_its_colour_as_far_as_its_alpha_goes() {
    for format in [TextureFormat::Rgba8UnormSrgb, TextureFormat::Bgra8Unorm] {
        let Some(mut bench) = Bench::new() else {
            return;
        };
        bench.format = format;
        let fields =
            r#"texture: "white.png", color: (0.5, 1, 0), mask: "window.png", blend: Multiply"#;
        for mut square in squares_before(fields, r#"texture: "white.png", color: (0.8, 0.8, 0.8)"#)
        {
            let picture = draw_upright(&mut bench, &mut square);
            picture.expect(-2.0, 2.0, grey(0.8));
            picture.expect(2.0, -2.0, [0.4, 0.8, 0.0]);
            if format.is_srgb() {
                picture.expect(-2.0, -2.0, [0.56, 0.8, 0.32]);
            }
        }
    }
}

#[test]
fn a_distortion_pushes_the_picture_outward_by_its_strength() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    // The sheet's colours change at y = ±2 as well as at 0.
    let sheet = r#"texture: "quarters.png", tile: (1, 2)"#;
    for (strength, lends_color, edge) in
        [(1.0, true, 8.0 / 3.0), (-1.0, true, 1.6), (1.0, false, 2.0)]
    {
        bench.lends_color = lends_color;
        let fields =
            format!(r#"texture: "white.png", color: (1, 1, 1), blend: Distort({strength})"#);
        let [quad, body, _, trail] = squares_before(&fields, sheet);
        for mut square in [quad, body, trail] {
            // What shows at y is from y - strength * y / 4.
            let picture = bench.draw(&mut square);
            picture.expect(-2.0, edge + 0.3, RED);
            picture.expect(-2.0, edge - 0.2, BLUE);
            picture.expect(-2.0, -edge + 0.3, RED);
            picture.expect(-2.0, -edge - 0.2, BLUE);
        }
    }
}

#[test]
fn a_distortion_leaves_what_is_in_front_of_it_alone() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    bench.interleaves = true;
    let systems = r#"bodies: {"post": (physics: Swept, gravity: 0, color: (2, 0, 0), shape: Box(size: (8, 2, 1)))},
        sprites: {"lens": (size: 8, texture: "white.png", color: (0.5, 0.5, 0.5), blend: Distort(2)),
            "sheet": (size: 8, texture: "white.png"), "dot": (size: 1, texture: "white.png", color: (0, 1, 0))}"#;
    let actions = r#"Spawn("lens"), Spawn(system: "post", offset: (0, 0, 2)),
        Spawn(system: "sheet", offset: (0, 0, -2)), Spawn(system: "dot", offset: (0, -2, 2))"#;
    let picture = bench.draw(&mut engine(systems, actions, 1));
    picture.expect(0.0, 0.5, RED);
    picture.expect(0.0, 1.5, grey(0.5));
    picture.expect(0.0, -2.0, GREEN);
    picture.expect(0.0, -3.5, grey(0.5));
}

#[test]
fn a_far_system_covers_a_near_one_only_if_the_camera_does_not_interleave() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let far = r#""sheet": (lifetime: 9, size: 8, texture: "white.png", color: (1, 0, 0), blend: Additive)"#;
    let near = r#"texture: "white.png", color: (0, 1, 0, 0.75)"#;
    for mut square in squares_with(near, far, r#"Spawn(system: "sheet", offset: (0, 0, -3)),"#) {
        for (interleaves, red) in [(false, 1.0), (true, 0.25)] {
            bench.interleaves = interleaves;
            bench.draw(&mut square).expect(1.0, 1.0, [red, 0.75, 0.0]);
        }
    }
}
