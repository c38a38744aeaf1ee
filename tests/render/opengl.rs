//! Runs the tests of pixels again on OpenGL ES 3.0, which is what WebGL2 is.

use std::process::Command;

use crate::bench::Bench;

const MODULES: [&str; 6] = [
    "material::",
    "mesh_sprites::",
    "meshes::",
    "models::",
    "passes::",
    "sprites::",
];
/// These hold Mesa to what a browser has. Desktop OpenGL is made too old for wgpu to choose.
const ENVIRONMENT: [(&str, &str); 5] = [
    (MARKER, "1"),
    ("WGPU_BACKEND", "gl"),
    ("EGL_PLATFORM", "surfaceless"),
    ("MESA_GL_VERSION_OVERRIDE", "2.1"),
    ("MESA_GLES_VERSION_OVERRIDE", "3.0"),
];
const MARKER: &str = "FLAK_TESTS_ON_OPENGL";

/// A driver reads its environment when it is loaded, so this needs a process of its own.
#[test]
fn the_pixels_are_the_same_on_opengl_es_3() {
    if std::env::var_os(MARKER).is_some() {
        let Some(bench) = Bench::new() else { return };
        let driver = bench.adapter_info().driver_info;
        assert!(bench.is_opengl() && driver.contains("ES 3.0"), "{driver}");
        return;
    }
    let output = Command::new(std::env::current_exe().unwrap())
        // The threads of a process share one context.
        .args(["--test-threads=1", "opengl::"])
        .args(MODULES)
        .envs(ENVIRONMENT)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    let [report, errors] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{report}{errors}");
    if errors.contains("skipped") {
        crate::skip("there is no OpenGL adapter");
    }
}
