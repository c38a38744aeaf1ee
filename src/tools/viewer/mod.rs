//! A window on a [`Stage`]: what `flak view` opens.
//!
//! ```no_run
//! use flak::{Settings, viewer::Viewer};
//!
//! Viewer::watch("data/campfire.ron", Settings::default())?.run()?;
//! # Ok::<(), flak::viewer::ViewerError>(())
//! ```

mod app;
mod journal;
pub(super) mod orbit;
pub(super) mod overlays;
pub(super) mod problems;
pub(super) mod screen;
mod script;
mod sidebar;
pub(super) mod theme;
pub(super) mod timeline;
mod transport;
mod viewport;

use std::{fmt, io, path::Path};

use eframe::egui;
use glam::Vec3;

use crate::defs::Viewpoint;
use crate::engine::{Error, Settings};
use crate::library::{Library, Watcher};
use crate::syntax::LoadError;
use crate::tools::scene::{Solo, Stage};
use app::App;
use screen::Screen;
use timeline::Timeline;

/// A window that has yet to open.
pub struct Viewer {
    title: String,
    hint: Option<String>,
    choices: Vec<String>,
    timeline: Timeline,
    /// Where the camera starts.
    home: Viewpoint,
    watcher: Option<Watcher>,
    /// Why the file does not load, while it does not.
    problem: Option<LoadError>,
}

/// What the user is doing in one frame, for [`Viewer::run_with`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Input {
    /// The simulated seconds that are about to pass. It is never 0.
    pub seconds: f32,
    /// Where the camera is, in metres.
    pub eye: Vec3,
    /// The unit direction from the camera through the pointer, if the left button is down in the
    /// scene or was clicked.
    pub aim: Option<Vec3>,
    /// Which of the [choices](Viewer::with_choices) is picked, from 0.
    pub choice: usize,
}

type Host<'a> = &'a mut dyn FnMut(&mut Stage, &Input);

impl Viewer {
    /// Shows the library's scene.
    pub fn new(library: Library, settings: Settings) -> Result<Self, ViewerError> {
        let timeline = Timeline::new(Stage::new(library, settings).map_err(ViewerError::Settings)?);
        Ok(Self {
            title: "scene".to_owned(),
            hint: None,
            choices: Vec::new(),
            home: timeline.stage.camera(),
            timeline,
            watcher: None,
            problem: None,
        })
    }

    /// Shows a file's scene, and reloads it when it, an include or an asset is saved. While the
    /// file is broken, even from the start, the window shows what is wrong.
    pub fn watch(path: impl AsRef<Path>, settings: Settings) -> Result<Self, ViewerError> {
        let path = path.as_ref();
        let watcher = Some(Watcher::new(path).map_err(ViewerError::Watch)?);
        let loaded = Library::load(path);
        let problem = loaded.as_ref().err().cloned();
        let title = path
            .file_name()
            .unwrap_or(path.as_os_str())
            .to_string_lossy()
            .into_owned();
        Ok(Self {
            title,
            watcher,
            problem,
            ..Self::new(loaded.unwrap_or_default(), settings)?
        })
    }

    /// Shows just one effect, as [`Stage::with_effect`] does, with the camera on it. While the
    /// library has no such effect, nothing plays.
    #[must_use]
    pub fn with_effect(mut self, effect: &str) -> Self {
        let engine = self.timeline.stage.engine();
        let solo = Some(Solo::new(effect));
        // This cannot fail, because the same settings have made a stage before.
        if let Ok(stage) = Stage::playing(engine.library().clone(), *engine.settings(), solo) {
            self.timeline = Timeline::new(stage);
        }
        self.find_home();
        self
    }

    /// `--effect` and `--var`. It is only so that the `flak` command can reach it, and no part of the
    /// API.
    #[doc(hidden)]
    #[must_use]
    pub fn with_arguments(self, effect: Option<&str>, vars: &[(String, f64)]) -> Self {
        let mut viewer = effect.into_iter().fold(self, Self::with_effect);
        viewer.timeline.stage.keep_default_vars(vars.to_vec());
        if !vars.is_empty() {
            viewer.find_home();
        }
        viewer
    }

    fn find_home(&mut self) {
        let stage = &self.timeline.stage;
        self.home = if stage.solo().is_some() {
            stage.framing()
        } else {
            stage.camera()
        };
    }

    /// Names the window. Default: the file's name, or "scene".
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// A line over the scene that says what the left button does.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }

    /// Buttons over the scene, such as weapons, of which the user picks one by a click or a number
    /// key. [`Input::choice`] says which.
    #[must_use]
    pub fn with_choices(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            choices: names.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// Opens the window, and returns when it is closed. Call it from the main thread.
    pub fn run(self) -> Result<(), ViewerError> {
        self.open(None)
    }

    /// As [`run`](Self::run), but the left button is yours: `host` is called before each update,
    /// while the stage still holds the events of the last one. The time slider does not replay what
    /// `host` did.
    pub fn run_with(self, mut host: impl FnMut(&mut Stage, &Input)) -> Result<(), ViewerError> {
        self.open(Some(&mut host))
    }

    fn open(self, host: Option<Host>) -> Result<(), ViewerError> {
        let sizes = [[1280.0, 760.0], [640.0, 360.0]];
        open_window(sizes, |context, screen| {
            App::new(context, screen, self, host)
        })
    }
}

/// Opens a window of the first size, which can shrink to the second, and returns when it is closed.
pub(super) fn open_window<A: eframe::App>(
    [size, least]: [[f32; 2]; 2],
    app: impl FnOnce(&egui::Context, Screen) -> A,
) -> Result<(), ViewerError> {
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size(size)
        .with_min_inner_size(least);
    let options = eframe::NativeOptions {
        viewport,
        ..Default::default()
    };
    let outcome = eframe::run_native(
        "flak",
        options,
        Box::new(|context| {
            let gpu = context
                .wgpu_render_state
                .clone()
                .ok_or(ViewerError::NoAdapter)?;
            Ok(Box::new(app(&context.egui_ctx, Screen::new(gpu))))
        }),
    );
    outcome.map_err(|error| match error {
        eframe::Error::WinitEventLoop(_) => ViewerError::NoDisplay,
        eframe::Error::Wgpu(eframe::egui_wgpu::WgpuError::RequestDeviceError(error)) => {
            ViewerError::Window(error.to_string())
        }
        eframe::Error::Wgpu(_) => ViewerError::NoAdapter,
        other => ViewerError::Window(other.to_string()),
    })
}

impl fmt::Debug for Viewer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Viewer({:?})", self.title)
    }
}

/// Why there is no window. Each displays as one line.
#[derive(Debug)]
#[non_exhaustive]
pub enum ViewerError {
    /// There is no display to open it on.
    NoDisplay,
    /// No GPU adapter can draw to the display.
    NoAdapter,
    /// The system refused it, for this reason.
    Window(String),
    /// The file cannot be watched.
    Watch(io::Error),
    /// The settings were refused.
    Settings(Error),
}

impl fmt::Display for ViewerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDisplay => write!(f, "there is no display to open a window on"),
            Self::NoAdapter => write!(f, "there is no GPU adapter to draw a window with"),
            Self::Window(reason) => {
                write!(f, "cannot open a window: {}", reason.replace('\n', " "))
            }
            Self::Watch(error) => write!(f, "cannot watch the file: {error}"),
            Self::Settings(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for ViewerError {}
