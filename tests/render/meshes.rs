//! Bodies drawn as lit meshes. The sun has a strength of 0.5, and there is no ambient light.

use flak::{Engine, glam::Vec3};

use crate::bench::{BLACK, Bench, GREEN, engine};

/// A cube of 2 m at the origin, and behind it a green sprite of 6 m if `backdrop`.
fn cube(color: &str, backdrop: bool) -> Engine {
    let systems = format!(
        r##"bodies: {{"cube": (shape: Box(size: (2, 2, 2)), gravity: 0, color: {color})}},
            sprites: {{"sheet": (size: 6, texture: "white.png", color: "#0f0", order: -1)}}"##
    );
    let sheet = format!(
        r#"Spawn(system: "sheet", offset: (0, 0, -3), count: {})"#,
        u8::from(backdrop)
    );
    engine(&systems, &format!(r#"Spawn("cube"), {sheet}"#), 1)
}

#[test]
fn a_face_is_lit_by_the_cosine_of_the_sun() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    for (toward_sun, light) in [(Vec3::new(3f32.sqrt(), 0.0, 1.0), 0.25), (Vec3::NEG_Z, 0.0)] {
        bench.toward_sun = toward_sun;
        let picture = bench.draw(&mut cube("(1, 0, 0, 1)", false));
        picture.expect(-0.9, 0.9, [light, 0.0, 0.0]);
        picture.expect(-1.1, 0.9, BLACK);
    }
}

#[test]
fn a_colour_over_one_glows_in_the_dark() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    bench.toward_sun = Vec3::NEG_Z;
    bench
        .draw(&mut cube("(1.5, 0, 0, 1)", false))
        .expect(0.0, 0.0, [0.5, 0.0, 0.0]);
}

#[test]
fn a_solid_mesh_hides_the_sprites_behind_it() {
    for reversed_depth in [false, true] {
        let Some(mut bench) = Bench::new() else {
            return;
        };
        bench.reversed_depth = reversed_depth;
        let picture = bench.draw(&mut cube("(0, 0, 0, 1)", true));
        picture.expect(0.0, 0.0, BLACK);
        picture.expect(1.8, 0.0, GREEN);
    }
}

#[test]
fn a_translucent_mesh_is_blended_and_hides_nothing() {
    let Some(mut bench) = Bench::new() else {
        return;
    };
    bench.toward_sun = Vec3::NEG_Z;
    bench
        .draw(&mut cube("(2, 0, 0, 0.5)", false))
        .expect(0.0, 0.0, [0.5, 0.0, 0.0]);
    assert!(bench.draw(&mut cube("(0, 0, 0, 0.5)", true)).at(0.0, 0.0)[1] > 0.45);
}
