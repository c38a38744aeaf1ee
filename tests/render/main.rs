//! What people see: pixels from the renderer, from `flak render` and from the viewer's window.

#![allow(
    clippy::panic,
    clippy::unwrap_used,
    reason = "helpers of tests may panic as tests do"
)]

mod bench;
#[cfg(feature = "cli")]
mod command;
mod gallery;
mod material;
mod mesh_sprites;
mod meshes;
mod models;
#[cfg(target_os = "linux")]
mod opengl;
mod passes;
mod sprites;
#[cfg(all(feature = "cli", feature = "viewer", target_os = "linux"))]
mod window;

use std::io::Write;

/// Says that a test cannot run on this machine. In CI that is a failure.
fn skip(reason: &str) {
    assert!(
        std::env::var_os("CI").is_none(),
        "this test may not be skipped in CI: {reason}"
    );
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // The test runner would hide `eprintln!`.
    writeln!(std::io::stderr(), "skipped {test}: {reason}").ok();
}
