//! The renderer in the kinds of pass that hosts have.

use flak::render::wgpu::{Limits, TextureFormat};

use crate::bench::{BLACK, Bench, GREEN, RED, WHITE, engine, sprite};

#[test]
fn a_soft_sprite_fades_into_the_hosts_depth() {
    for (samples, reversed_depth) in [(1, false), (4, false), (1, true), (4, true)] {
        let Some(mut bench) = Bench::new() else {
            return;
        };
        if samples > 1 && bench.is_opengl() {
            continue;
        }
        (bench.samples, bench.reversed_depth) = (samples, reversed_depth);
        for (wall, soft, light) in [
            (-3.0, 2, 1.0),
            (-1.0, 2, 0.5),
            (-0.02, 2, 0.0),
            (-0.02, 0, 1.0),
            (0.5, 0, 0.0),
        ] {
            bench.wall = wall;
            let fields = format!(r#"size: 2, texture: "white.png", soft: {soft}"#);
            bench
                .draw(&mut sprite(&fields, "", 1))
                .expect(0.5, 0.5, [light; 3]);
        }
    }
}

#[test]
fn a_colour_is_the_same_in_a_plain_format_as_in_an_srgb_one() {
    for format in [TextureFormat::Rgba8UnormSrgb, TextureFormat::Bgra8Unorm] {
        let Some(mut bench) = Bench::new() else {
            return;
        };
        bench.format = format;
        let fields = r#"size: 2, texture: "white.png", color: (0.2, 0.5, 0.8, 1)"#;
        bench
            .draw(&mut sprite(fields, "", 1))
            .expect(0.0, 0.0, [0.2, 0.5, 0.8]);
    }
}

#[test]
fn a_frame_shows_nothing_of_the_one_before() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    bench
        .draw(&mut sprite(r#"size: 8, texture: "white.png""#, "", 1))
        .expect(-2.0, 2.0, WHITE);
    bench
        .draw(&mut sprite(r#"size: 8, texture: "quarters.png""#, "", 1))
        .expect(-2.0, 2.0, RED);
    bench
        .draw(&mut sprite("", "count: 0", 1))
        .expect(-2.0, 2.0, BLACK);
}

#[test]
fn a_sprite_whose_centre_is_out_of_view_still_shows() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    let fields = r##"size: 4, texture: "white.png", color: "#0f0""##;
    bench
        .draw(&mut sprite(fields, "offset: (5, -5, 0)", 1))
        .expect(3.5, -3.5, GREEN);
}

#[test]
fn batches_larger_than_a_buffer_are_drawn_whole() {
    let small = Limits {
        max_buffer_size: 20_000,
        ..Limits::downlevel_webgl2_defaults()
    };
    let (Some(mut roomy), Some(mut cramped)) = (Bench::new(), Bench::limited(small)) else {
        return;
    };
    let systems = r##"sprites: {"s": (color: "#f004", erode: (), trail: (color: "#0f04", erode: ()))},
        bodies: {"b": (physics: Swept, gravity: 0, shape: Box(size: (0.1, 0.1, 0.1)))}"##;
    let spawn = |system| {
        format!(
            r#"Spawn(system: "{system}", count: 1000, from: Ball(radius: 4), speed: 2, spread: 180)"#
        )
    };
    let mut engine = engine(systems, &format!("{}, {}", spawn("s"), spawn("b")), 20);
    let whole = roomy.draw(&mut engine);
    assert!(whole.red_area() > 1.0);
    assert!(whole == cramped.draw(&mut engine));
}
