//! The real window, on a display of its own, driven with xdotool.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::bench::Bench;

const WIDTH: usize = 1280;
const HEIGHT: usize = 760;
/// The middle of the scene, to the right of the sidebar.
const MIDDLE: [usize; 2] = [775, 360];
/// Only a test that has already failed waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Desktop {
    _server: Process,
    display: String,
    dir: tempfile::TempDir,
}

impl Desktop {
    fn new() -> Option<Self> {
        Bench::new()?;
        let dir = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-noreset",
                "-screen",
                "0",
                &format!("{WIDTH}x{HEIGHT}x24"),
                "-fbdir",
            ])
            .arg(dir.path());
        let started = Command::new("xdotool")
            .arg("version")
            .output()
            .and_then(|_| server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn());
        let Ok(mut server) = started.map(Process) else {
            crate::skip("Xvfb and xdotool are not both installed");
            return None;
        };
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Some(Self {
            _server: server,
            display: format!(":{number}"),
            dir,
        })
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .current_dir(self.dir.path());
        command
    }

    /// As an editor does, by renaming.
    fn save(&self, name: &str, text: &str) {
        fs::write(self.dir.path().join("draft"), text).unwrap();
        fs::rename(self.dir.path().join("draft"), self.dir.path().join(name)).unwrap();
    }

    fn xdotool(&self, arguments: &str) -> String {
        String::from_utf8(
            self.command("xdotool")
                .args(arguments.split(' '))
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    }

    fn click(&self, [x, y]: [usize; 2]) {
        self.xdotool(&format!("mousemove {x} {y} click 1"));
    }

    fn title(&self) -> String {
        self.xdotool("search --onlyvisible --name flak getwindowname")
            .trim()
            .to_owned()
    }

    fn await_title(&self, title: &str) {
        wait_for(title, || self.title() == title);
    }

    /// Waits until red (0), green (1) or blue (2) outshines the others there, or until none does.
    fn await_color(&self, [x, y]: [usize; 2], channel: Option<usize>) {
        wait_for(&format!("colour {channel:?} at {x}, {y}"), || {
            // The file ends with the screen's pixels, as blue, green, red and a spare byte.
            let screen = fs::read(self.dir.path().join("Xvfb_screen0")).unwrap();
            let pixel = &screen[screen.len() - 4 * (WIDTH * (HEIGHT - y) - x)..];
            let rgb = [pixel[2], pixel[1], pixel[0]].map(i32::from);
            (0..3).find(|&own| rgb[own] > rgb[(own + 1) % 3].max(rgb[(own + 2) % 3]) + 70)
                == channel
        });
    }
}

fn wait_for(what: &str, mut has_happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !has_happened() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

const SCENE: &str = r#"(
    include: ["look.ron"],
    vars: {"shown": 0},
    effects: {"a_dot": [Spawn(system: "dot", when: "shown")]},
    scene: (camera: (at: (0, 2, 10), look_at: (0, 2, 0)), play: [(effect: "a_dot", at: (0, 2, 0))]),
)"#;

fn look(color: &str) -> String {
    format!(r#"(sprites: {{"dot": (lifetime: 9999, size: 2, color: "{color}")}})"#)
}

#[test]
fn the_window_follows_edits_survives_mistakes_and_obeys_the_mouse() {
    let Some(desktop) = Desktop::new() else {
        return;
    };
    desktop.save("a.ron", SCENE);
    desktop.save("look.ron", "(sprites: {");
    let _viewer = Process(
        desktop
            .command(env!("CARGO_BIN_EXE_flak"))
            .args(["view", "a.ron", "--var", "shown=1"])
            .spawn()
            .unwrap(),
    );
    desktop.await_title("a.ron (broken) - flak");

    desktop.save("look.ron", &look("#f00"));
    desktop.await_color(MIDDLE, Some(0));
    desktop.save("look.ron", &look("#0f0"));
    desktop.await_color(MIDDLE, Some(1));
    desktop.save("look.ron", &look("#00f").replace("size", "sise"));
    desktop.await_title("a.ron (broken) - flak");
    desktop.await_color(MIDDLE, Some(1));
    desktop.save("look.ron", &look("#00f"));
    desktop.await_color(MIDDLE, Some(2));

    let effect_button = [17, 96];
    let sky = [1100, 150];
    let restart = [38, 742];
    let pause = [100, 742];
    let slider_start = [261, 742];
    desktop.click(effect_button);
    desktop.await_color(sky, None);
    desktop.await_color(effect_button, Some(0));
    desktop.click(sky);
    desktop.await_color(sky, Some(2));
    desktop.click(pause);
    desktop.await_title("a.ron (paused) - flak");
    desktop.click(slider_start);
    desktop.await_color(sky, None);
    desktop.click(restart);
    desktop.await_color(MIDDLE, None);
    desktop.click(pause);
    desktop.await_color(MIDDLE, Some(2));
}

#[test]
fn with_a_display_but_no_adapter_it_says_so() {
    let Some(desktop) = Desktop::new() else {
        return;
    };
    desktop.save("a.ron", &look("#f00"));
    let output = desktop
        .command(env!("CARGO_BIN_EXE_flak"))
        .args(["view", "a.ron"])
        .env("WGPU_BACKEND", "none")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("no GPU adapter"),
        "{output:?}"
    );
}

#[test]
fn the_editor_makes_a_missing_file_and_saves_a_drag_beside_an_edit_from_disk() {
    let Some(desktop) = Desktop::new() else {
        return;
    };
    let mut command = desktop.command(env!("CARGO_BIN_EXE_flak"));
    let _editor = Process(
        command
            .args(["edit", "a.ron"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap(),
    );
    desktop.await_title("a.ron - flak edit");
    let read = || fs::read_to_string(desktop.dir.path().join("a.ron")).unwrap();
    assert!(read().contains("\"sparks\""));

    let scene = |color: &str| look(color).replace("}", r#"}, effects: {"e": [Spawn("dot")]}"#);
    let picture = [620, 290];
    let dot_row = [90, 120];
    let size = [1130, 177];
    let save = [86, 16];
    desktop.save("a.ron", &scene("#f00"));
    desktop.await_color(picture, Some(0));
    desktop.click(dot_row);
    // The gradient of the inspector.
    desktop.await_color([1100, 218], Some(0));
    desktop.xdotool(&format!(
        "mousemove {} {} sleep 0.5 mousedown 1",
        size[0], size[1]
    ));
    wait_for("the drag", || {
        desktop.xdotool("mousemove_relative 3 0");
        desktop.title() == "a.ron (unsaved) - flak edit"
    });
    desktop.xdotool("mouseup 1");
    desktop.save("a.ron", &scene("#0f0"));
    desktop.await_color(picture, Some(1));
    desktop.click(save);
    desktop.await_title("a.ron - flak edit");

    let saved = read();
    let size = saved
        .split("size: ")
        .nth(1)
        .unwrap()
        .split(',')
        .next()
        .unwrap();
    assert!(size.parse::<f32>().unwrap() > 2.0);
    assert_eq!(
        saved,
        scene("#0f0").replace("size: 2", &format!("size: {size}"))
    );
}
