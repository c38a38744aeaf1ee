//! The editor, driven as a user drives it, at 1280 by 720.
//!
//! With `FLAK_SCREENSHOTS` set to a folder, the tests also draw pictures of the window there.

mod controls;
mod from_nothing;
mod playing;
mod safety;

use std::fs;
use std::path::PathBuf;

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use eframe::egui_wgpu::RendererOptions;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use egui_kittest::wgpu::{WgpuTestRenderer, create_render_state, default_wgpu_setup};

use super::app::{Editor, SidePanel};
use super::portraits::Portraits;
use crate::defs::Defs;
use crate::engine::Settings;
use crate::library::Library;
use crate::tools::document::tests::{DATA, bundled};
use crate::tools::document::{Address, Document};
use crate::tools::viewer::screen::Screen;

const SIZE: Vec2 = vec2(1280.0, 720.0);

const FILE: &str = r##"// A fountain.
(
    vars: {"power": 1},
    sprites: {
        "drop": (
            lifetime: 2, size: 0.20, // small
            color: ["#ff0000", "#0000ff"], grow: [1, 2],
        ),
        "mist": (like: "drop", drag: 1),
    },
    effects: {
        "fountain": [
            Spawn(system: "drop", rate: 10, speed: 2, from: Disc(radius: 0.5)),
            Spawn(system: "mist", count: 3, delay: 0.5),
        ],
        "splash": [Spawn(system: "drop", count: "4 * power")],
    },
)
"##;

struct Driver {
    harness: Harness<'static, Editor>,
    folder: tempfile::TempDir,
    /// Lent to the editor only for a screenshot, since drawing is slow without a GPU.
    screen: Option<Screen>,
}

fn editor(file: &std::path::Path, vars: &[(String, f64)]) -> Editor {
    let entry = |file: &'static include_dir::File<'static>| {
        (
            file.path().to_string_lossy().replace('\\', "/"),
            file.contents(),
        )
    };
    let bundle = bundled(&DATA).into_iter().map(entry).collect();
    Editor::new(
        Document::open(file),
        None,
        vars,
        Settings::default(),
        bundle,
    )
    .unwrap()
}

impl Driver {
    fn new(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("fx.ron"), text).unwrap();
        Self::open(folder)
    }

    fn open(folder: tempfile::TempDir) -> Self {
        Self::open_with(folder, &[])
    }

    /// Ends the editor with no warning, and opens the file again.
    fn crash(self) -> Self {
        drop(self.harness);
        Self::open(self.folder)
    }

    fn open_with(folder: tempfile::TempDir, vars: &[(String, f64)]) -> Self {
        let mut builder = Harness::builder()
            .with_size(SIZE)
            .with_step_dt(1.0 / 60.0)
            .with_max_steps(2)
            .with_accessibility_check(false);
        let mut screen = None;
        if std::env::var_os("FLAK_SCREENSHOTS").is_some() {
            let gpu = create_render_state(default_wgpu_setup(), RendererOptions::default());
            screen = Some(Screen::new(gpu.clone()));
            builder = builder.renderer(WgpuTestRenderer::from_render_state(gpu));
        }
        let frame = |ui: &mut eframe::egui::Ui, editor: &mut Editor| {
            editor.guard_closing(ui.ctx());
            let whole =
                eframe::egui::UiBuilder::new().max_rect(Rect::from_min_size(Pos2::ZERO, SIZE));
            let mut ui = ui.new_child(whole);
            ui.set_clip_rect(ui.max_rect());
            editor.show(&mut ui);
        };
        let harness = builder.build_ui_state(frame, editor(&folder.path().join("fx.ron"), vars));
        let mut driver = Self {
            harness,
            folder,
            screen,
        };
        driver.settle();
        driver
    }

    fn editor(&mut self) -> &mut Editor {
        self.harness.state_mut()
    }

    fn path(&self) -> PathBuf {
        self.harness.state().document.root_path()
    }

    /// The root file's text in the window.
    fn text(&self) -> String {
        let root = self.harness.state().document.files().iter().next().unwrap();
        root.tree.as_ref().unwrap().file.text.clone()
    }

    /// How the window's text spells a value, if it is written.
    fn value(&self, address: &str) -> Option<String> {
        let slot = self
            .harness
            .state()
            .document
            .files()
            .slot(&Address::parse(address))?;
        Some(slot.written()?.spelling().to_owned())
    }

    fn number(&self, address: &str) -> f32 {
        self.value(address).unwrap().parse().unwrap()
    }

    fn defs(&self) -> &Defs {
        self.harness.state().library.defs()
    }

    fn alive(&self, system: &str) -> usize {
        self.harness
            .state()
            .preview
            .timeline
            .stage
            .engine()
            .particles(system)
            .count()
    }

    /// Waits for the survey and for any replay.
    fn settle(&mut self) {
        self.harness.step();
        let preview = &mut self.editor().preview;
        while preview.is_surveying() || preview.timeline.is_behind() {
            preview.advance(0.0, false);
        }
        self.harness.run_steps(2);
    }

    fn pause_at(&mut self, seconds: f64) {
        self.harness.step();
        self.editor().preview.timeline.paused = true;
        self.editor().preview.seek(seconds);
        self.settle();
    }

    fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    fn says(&self, words: &str) -> bool {
        self.harness
            .query_all_by_label_contains(words)
            .next()
            .is_some()
    }

    /// Where a control is, once it has been scrolled into sight.
    #[track_caller]
    fn find(&mut self, label: &str) -> Rect {
        // A popup takes a frame to find its size.
        if !self.has(label) {
            self.harness.run_steps(2);
        }
        for attempt in 0..40 {
            let node = self.harness.query_all_by_label(label).next();
            let node =
                node.unwrap_or_else(|| panic!("nothing is called {label:?} in\n{}", self.text()));
            let rect = node.rect();
            // Only the panel on the right, and its lists, hold more than fits.
            if attempt > 0 || rect.left() <= 800.0 || (170.0..560.0).contains(&rect.center().y) {
                self.harness.step();
                if self
                    .harness
                    .query_all_by_label(label)
                    .next()
                    .is_some_and(|node| node.rect() == rect)
                {
                    return rect;
                }
            } else {
                node.scroll_to_me();
                self.harness.run_steps(3);
            }
        }
        panic!("{label:?} will not keep still");
    }

    fn press(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    fn click_at(&mut self, place: Pos2, button: PointerButton) {
        self.harness.hover_at(place);
        self.harness.step();
        self.press(place, button, true);
        self.press(place, button, false);
        // The next click must not count as the second of two.
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + 1.0);
        self.harness.step();
        self.harness.input_mut().time = None;
        self.harness.step();
    }

    /// Clicks each in turn.
    #[track_caller]
    fn click<const N: usize>(&mut self, labels: [&str; N]) {
        for label in labels {
            let place = self.find(label).center();
            self.click_at(place, PointerButton::Primary);
        }
    }

    /// Clicks at shares of a control's width and height.
    #[track_caller]
    fn click_in(&mut self, label: &str, shares: [f32; 2]) {
        let place = self.find(label).lerp_inside(shares);
        self.click_at(place, PointerButton::Primary);
    }

    /// Clicks at a share of a slider's length.
    #[track_caller]
    fn slide(&mut self, label: &str, share: f32) {
        let rail = self
            .harness
            .get_by_role_and_label(eframe::egui::Role::Slider, label)
            .rect();
        self.click_at(rail.lerp_inside([share, 0.5]), PointerButton::Primary);
    }

    #[track_caller]
    fn drag(&mut self, label: &str, by: [f32; 2]) {
        let from = self.find(label).center();
        let to = self.hold(from, by.into());
        self.press(to, PointerButton::Primary, false);
        self.harness.step();
    }

    /// Presses, and moves in a few frames, without letting go.
    fn hold(&mut self, from: Pos2, by: Vec2) -> Pos2 {
        self.harness.hover_at(from);
        self.harness.step();
        self.press(from, PointerButton::Primary, true);
        for share in [0.4, 0.7, 1.0] {
            self.harness.hover_at(from + by * share);
            self.harness.step();
        }
        self.harness.step();
        from + by
    }

    /// Replaces what a box holds.
    #[track_caller]
    fn type_in(&mut self, label: &str, text: &str) {
        self.click([label]);
        self.key(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.step();
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(2);
    }

    /// Saves, and loads the file as a game would.
    fn save(&mut self) -> Library {
        self.click(["Save"]);
        Library::load(self.path()).unwrap()
    }

    fn shoot(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("FLAK_SCREENSHOTS") else {
            return;
        };
        // Thumbnails come one in each frame.
        self.harness.run_steps(20);
        self.editor().screen = self.screen.take();
        self.harness.step();
        while matches!(self.editor().side_panel, SidePanel::Gallery(_))
            && (self.editor().portraits.as_ref()).is_some_and(Portraits::is_busy)
        {
            std::thread::sleep(std::time::Duration::from_millis(200));
            self.harness.step();
        }
        self.harness.step();
        let picture = self.harness.render().unwrap();
        picture
            .save(PathBuf::from(folder).join(format!("{name}.png")))
            .unwrap();
        self.screen = self.editor().screen.take();
    }
}
