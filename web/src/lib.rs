//! Plays the bundled scenes on a canvas. `page/main.js` owns the rest of the page.

#![cfg(target_arch = "wasm32")]

mod files;
mod screen;

use flak::defs::Viewpoint;
use flak::glam::{Quat, Vec3};
use flak::{Library, Settings, scene::Stage};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use files::Files;
use screen::Screen;

/// The sine of the steepest view. It stops short of straight up or down, where the horizon would
/// flip.
const STEEPEST: f32 = 0.99;
/// A scene that has finished starts again after this many seconds.
const REPEAT_DELAY: f32 = 1.0;

#[wasm_bindgen]
pub struct Player {
    files: Files,
    /// The path of the scene that was last opened.
    scene: String,
    stage: Stage,
    /// Whether the stage is of that scene, which it is not until the scene has loaded once.
    has_loaded: bool,
    /// How long ago the scene finished.
    idle_seconds: f32,
    camera: Viewpoint,
    screen: Screen,
}

#[wasm_bindgen]
impl Player {
    /// Takes over a canvas, with WebGPU if it is allowed and the browser has it, or else WebGL2.
    pub async fn create(canvas: HtmlCanvasElement, allow_webgpu: bool) -> Result<Player, JsError> {
        console_error_panic_hook::set_once();
        Ok(Self {
            files: Files::bundled(),
            scene: String::new(),
            stage: Stage::new(Library::default(), Settings::default())?,
            has_loaded: false,
            idle_seconds: 0.0,
            camera: Viewpoint::default(),
            screen: Screen::new(canvas, allow_webgpu).await?,
        })
    }

    /// "WebGPU" or "WebGL2".
    pub fn backend(&self) -> String {
        self.screen.backend().to_owned()
    }

    /// The paths of all the effect files.
    pub fn paths(&self) -> Vec<String> {
        self.files.texts.keys().cloned().collect()
    }

    pub fn text(&self, path: &str) -> Option<String> {
        self.files.texts.get(path).cloned()
    }

    /// Plays a scene from its start, and returns its errors or warnings as text.
    pub fn open(&mut self, scene: String) -> Result<String, JsError> {
        self.scene = scene;
        self.stage = Stage::new(Library::default(), Settings::default())?;
        self.has_loaded = false;
        self.load()
    }

    /// Replaces the text of a file, and returns the scene's errors or warnings. What is playing
    /// carries on, with the last version that had no errors.
    pub fn edit(&mut self, path: String, text: String) -> Result<String, JsError> {
        self.files.texts.insert(path, text);
        self.load()
    }

    /// Turns the camera round what it looks at, in radians, and multiplies its distance.
    pub fn orbit(&mut self, yaw: f32, pitch: f32, zoom: f32) {
        let offset = Quat::from_rotation_y(yaw) * (self.camera.at - self.camera.look_at);
        let right = Vec3::Y.cross(offset).normalize_or(Vec3::X);
        let direction = offset.normalize_or(Vec3::Z);
        let tilted = Quat::from_axis_angle(right, pitch) * direction;
        let is_allowed = tilted.y.abs() < STEEPEST.max(direction.y.abs());
        let distance = (offset.length() * zoom).clamp(0.1, 5000.0);
        self.camera.at =
            self.camera.look_at + if is_allowed { tilted } else { direction } * distance;
    }

    /// Moves time on, and draws a picture of this size in pixels.
    pub fn frame(&mut self, seconds: f32, width: u32, height: u32) -> Result<(), JsError> {
        self.idle_seconds = if self.is_over() {
            self.idle_seconds + seconds
        } else {
            0.0
        };
        if self.idle_seconds > REPEAT_DELAY {
            self.stage = Stage::new(self.stage.engine().library().clone(), Settings::default())?;
        }
        self.stage.set_viewer(self.camera.at);
        self.stage.update(seconds)?;
        self.screen
            .draw(&mut self.stage, self.camera, [width, height])
    }

    /// The scene's time, in seconds.
    pub fn time(&self) -> f64 {
        self.stage.engine().time()
    }

    pub fn particles(&self) -> u32 {
        let stats = self.stage.engine().stats();
        stats.systems.iter().map(|system| system.alive).sum()
    }
}

impl Player {
    /// Whether every play has begun, and all that they set off has finished.
    fn is_over(&self) -> bool {
        let engine = self.stage.engine();
        let scene = engine.library().defs().scene.as_ref();
        let mut plays = scene.into_iter().flat_map(|scene| &scene.play);
        plays.all(|play| play.time < engine.time()) && engine.stats().effects_alive == 0
    }

    fn load(&mut self) -> Result<String, JsError> {
        let library = match Library::from_source(&self.files, &self.scene) {
            Ok(library) => library,
            Err(error) => return Ok(error.to_string()),
        };
        let warnings: Vec<_> = library.warnings().iter().map(ToString::to_string).collect();
        let written_camera = self.stage.camera();
        if self.has_loaded {
            self.stage.reload(library);
        } else {
            self.stage = Stage::new(library, Settings::default())?;
        }
        // The user's own view is kept, unless the edit was to the camera.
        if !self.has_loaded || self.stage.camera() != written_camera {
            self.camera = self.stage.camera();
        }
        self.has_loaded = true;
        Ok(warnings.join("\n\n"))
    }
}
