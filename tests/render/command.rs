//! `flak render`, and `flak view` where it cannot open a window.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Output};

use image::{AnimationDecoder, RgbaImage, codecs::gif::GifDecoder};

use crate::bench::Bench;

/// A red dot that crosses the view from the left, and is in its middle after 1 s.
const DOT: &str = r#"(
    sprites: {"dot": (lifetime: 9, size: 1, color: (1, 0, 0, 1))},
    effects: {"go": [Spawn(system: "dot", speed: 3)]},
    scene: (camera: (at: (0, 2, 10), look_at: (0, 2, 0)), play: [(effect: "go", at: (-3, 2, 0), direction: (1, 0, 0))]),
)"#;

fn flak(dir: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flak"));
    command
        .current_dir(dir)
        .args(arguments.split(' '))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    command
}

fn folder(scene: &str) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("a.ron"), scene).unwrap();
    dir
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

fn still(scene: &str) -> RgbaImage {
    let dir = folder(scene);
    succeed(&mut flak(
        dir.path(),
        "render a.ron -o a.png --seconds 1 --size 160x90",
    ));
    image::open(dir.path().join("a.png")).unwrap().into_rgba8()
}

fn reddest(image: &RgbaImage) -> [f32; 2] {
    let red: Vec<_> = image
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel[0] > pixel[2].saturating_add(60))
        .collect();
    [
        red.iter().map(|at| at.0).sum::<u32>(),
        red.iter().map(|at| at.1).sum(),
    ]
    .map(|sum| sum as f32 / red.len() as f32 + 0.5)
}

#[track_caller]
fn assert_refused(output: Output, status: i32, words: &str) {
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{errors}");
    assert!(errors.contains(words), "{errors}");
}

#[test]
fn a_png_shows_the_last_step_from_the_scenes_camera() {
    let Some(_) = Bench::new() else { return };
    let image = still(DOT);
    assert_eq!(image.dimensions(), (160, 90));
    let [x, y] = reddest(&image);
    assert!((x - 80.0).abs() < 1.0 && (y - 45.0).abs() < 1.0, "{x}, {y}");
}

#[test]
fn a_gif_keeps_time_and_moves_evenly() {
    let Some(_) = Bench::new() else { return };
    let dir = folder(DOT);
    succeed(&mut flak(
        dir.path(),
        "render a.ron -o a.gif --seconds 1.5 --skip 0.5 --fps 8 --hz 10 --size 160x90",
    ));
    let decoder = GifDecoder::new(BufReader::new(
        File::open(dir.path().join("a.gif")).unwrap(),
    ))
    .unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    assert_eq!(
        frames
            .iter()
            .map(|frame| frame.delay().numer_denom_ms().0)
            .sum::<u32>(),
        1000
    );
    assert_eq!(frames.len(), 8);
    // The view is 45° high, so at 10 m a metre is 10.86 pixels.
    for (index, frame) in frames.iter().enumerate() {
        let metres = 3.0 * (0.5 + (index + 1) as f32 / 8.0) - 3.0;
        assert!(
            (reddest(frame.buffer())[0] - 80.0 - 10.86 * metres).abs() < 1.0,
            "frame {index}"
        );
    }
}

#[test]
fn a_bright_sprite_blooms() {
    let Some(_) = Bench::new() else { return };
    let dull = still(DOT);
    let bright = still(&DOT.replace("(1, 0, 0, 1)", "(40, 0, 0, 1)"));
    assert!(bright[(80, 34)][0] > dull[(80, 34)][0] + 25);
}

#[test]
fn only_a_sprite_that_has_a_light_lights_the_ground() {
    let Some(_) = Bench::new() else { return };
    let lamp = still(&DOT.replace("size: 1,", "size: 1, light: (radius: 8, intensity: 5),"));
    assert!(lamp[(80, 70)][0] > still(DOT)[(80, 70)][0] + 25);
}

#[test]
fn a_distortion_bends_the_sprites_behind_it() {
    let Some(_) = Bench::new() else { return };
    // The lens is 1 m to the dot's left, and pushes it to the right.
    let lens = DOT
        .replace(
            r#"{"dot":"#,
            r#"{"lens": (lifetime: 9, size: 6, blend: Distort(2)), "dot":"#,
        )
        .replace(r#"{"go":"#, r#"{"bend": [Spawn("lens")], "go":"#)
        .replace("play: [", r#"play: [(effect: "bend", at: (-1, 2, 1)), "#);
    let [x, y] = reddest(&still(&lens));
    assert!(x > 82.0 && (y - 45.0).abs() < 1.0, "{x}, {y}");
}

#[test]
fn a_prop_casts_a_shadow() {
    let Some(_) = Bench::new() else { return };
    let roofed = DOT.replace(
        "play:",
        "props: [(shape: Box(size: (60, 1, 60)), at: (0, 8, 0))], play:",
    );
    assert!(still(&roofed)[(40, 82)][1] + 10 < still(DOT)[(40, 82)][1]);
}

#[test]
fn every_scene_shows_its_particles_at_two_seconds() {
    let Some(_) = Bench::new() else { return };
    let dir = folder("");
    for scene in crate::gallery::scenes() {
        let [bare, busy] = [0, 2].map(|seconds| {
            succeed(
                flak(
                    dir.path(),
                    &format!("render -o a.png --size 160x90 --seconds {seconds}"),
                )
                .arg(&scene),
            );
            image::open(dir.path().join("a.png")).unwrap().into_luma8()
        });
        let changed = bare
            .iter()
            .zip(busy.iter())
            .filter(|(bare, busy)| bare.abs_diff(**busy) > 20)
            .count();
        assert!(changed > 100, "{scene:?} changes only {changed} pixels");
    }
}

#[test]
fn render_refuses_what_it_cannot_do_and_leaves_the_old_picture() {
    let dir = folder(DOT);
    fs::write(dir.path().join("old.png"), "precious").unwrap();
    let run = |arguments| {
        flak(dir.path(), arguments)
            .env("WGPU_BACKEND", "none")
            .output()
            .unwrap()
    };
    assert_refused(run("render a.ron -o a.jpg"), 2, ".png or .gif");
    assert_refused(
        run("render a.ron -o old.png --size 0x10"),
        2,
        "such as 1280x720",
    );
    assert_refused(
        run("render a.ron -o a.gif --seconds 1 --skip 2"),
        2,
        "--skip",
    );
    assert_refused(run("render missing.ron -o old.png"), 1, "missing.ron");
    assert_refused(run("render a.ron -o old.png"), 1, "no GPU adapter");
    assert_eq!(
        fs::read_to_string(dir.path().join("old.png")).unwrap(),
        "precious"
    );
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 2);
}

#[test]
fn render_names_an_output_that_it_cannot_write() {
    let Some(_) = Bench::new() else { return };
    assert_refused(
        flak(folder(DOT).path(), "render a.ron -o nowhere/a.png")
            .output()
            .unwrap(),
        1,
        "cannot write to nowhere/a.png",
    );
}

#[cfg(all(feature = "viewer", target_os = "linux"))]
#[test]
fn view_says_when_there_is_no_display_or_no_file() {
    let dir = folder(DOT);
    assert_refused(
        flak(dir.path(), "view a.ron").output().unwrap(),
        1,
        "no display",
    );
    assert_refused(
        flak(dir.path(), "view missing.ron").output().unwrap(),
        1,
        "missing.ron",
    );
}
