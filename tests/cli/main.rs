//! The `flak` command, run as a user runs it.

#![cfg(feature = "cli")]
#![allow(clippy::unwrap_used, reason = "helpers of tests may panic as tests do")]

mod bundle;
mod manners;
mod one_effect;
mod outputs;
mod saves;
mod schema;
mod setting;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

/// One bullet at 100 m/s, whose nose meets a crate 10.5 m away at 0.105 s, in step 7.
const RANGE: &str = r#"(
    sprites: {"spark": (lifetime: 0.2, size: 0.25, color: (2, 1, 0, 1), capacity: 4), "smoke": ()},
    bodies: {"bullet": (physics: Swept, shape: Ball(radius: 0.1), mass: 0.01)},
    sounds: {"hit": (file: "hit.wav", voices: 1, range: (20, 50))},
    effects: {"gun": [Spawn(system: "bullet", speed: 100)]},
    rules: [(on: Collide("bullet"), then: [
        Signal(name: "damage", value: 7), Sound("hit"), Sound("hit"),
        Spawn(system: "spark", count: 6, speed: (1, 2)), Destroy,
    ])],
    scene: (
        gravity: (0, 0, 0),
        props: [(name: "hero", shape: Ball(radius: 1)), (name: "crate", shape: Box(size: (1, 1, 1)), at: (0, 0, -11.1), mass: 1)],
        play: [(effect: "gun", owner: "hero")],
        camera: (at: (0, 0, 0), look_at: (0, 0, -1)),
    ),
)"#;

/// A folder that holds `range.ron` and its sound.
struct Folder(tempfile::TempDir);

struct Outcome {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("range.ron", RANGE);
        let mut hit = flak::audio::WavFile::create(folder.path("hit.wav")).unwrap();
        hit.write([[0.5; 2]; 4800]).unwrap();
        hit.finish().unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn lines(&self, name: &str) -> Vec<Value> {
        self.read(name)
            .lines()
            .map(|line| line.parse().unwrap())
            .collect()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flak"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    fn flak(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// Standard output, of a command that must succeed.
    #[track_caller]
    fn succeed(&self, arguments: &str) -> String {
        let outcome = self.flak(arguments);
        assert_eq!(outcome.status, Some(0), "{}", outcome.err);
        outcome.out
    }

    fn summary(&self, flags: &str) -> Value {
        self.succeed(&format!("run range.ron --json {flags}"))
            .parse()
            .unwrap()
    }
}
