//! `flak view`, and the window of `flak demo`.

use std::path::PathBuf;

use flak::Library;
#[cfg(feature = "viewer")]
use flak::Settings;
#[cfg(feature = "viewer")]
use flak::viewer::{Viewer, ViewerError};

use super::playback::{Playback, Subject};
use super::{Failure, console::tell};

#[cfg(not(feature = "viewer"))]
const NO_VIEWER: &str = "this flak was built without a window; build it with `--features viewer`";

#[derive(clap::Args)]
#[cfg_attr(not(feature = "viewer"), allow(dead_code))]
pub struct ViewArgs {
    /// An effect file. One with no scene plays its first effect
    pub file: PathBuf,
    #[command(flatten)]
    pub subject: Subject,
    /// Steps a second
    #[arg(long, default_value_t = 60.0, allow_negative_numbers = true)]
    hz: f64,
    /// The same seed gives the same run
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[cfg(feature = "viewer")]
impl ViewArgs {
    /// Prints the file's problems, and refuses arguments that no edit in the window would mend.
    pub fn checked(&self) -> Result<Settings, Failure> {
        let settings = Settings::default().with_hz(self.hz).with_seed(self.seed);
        match super::check::load(&self.file) {
            Ok(library) => drop(self.subject.stage(library, settings)?),
            // A broken file is there to be mended, but a missing one is a slip of the keys.
            Err(failure) if !self.file.is_file() => return Err(failure),
            Err(_) => {}
        }
        Ok(settings)
    }
}

#[cfg(feature = "viewer")]
pub fn view(args: &ViewArgs) -> Result<(), Failure> {
    let viewer = Viewer::watch(&args.file, args.checked()?).map_err(failure)?;
    let Subject { effect, vars } = &args.subject;
    viewer
        .with_arguments(effect.as_deref(), vars)
        .run()
        .map_err(failure)
}

#[cfg(feature = "viewer")]
pub fn failure(error: ViewerError) -> Failure {
    match error {
        ViewerError::Settings(_) => Failure::BadArguments(error.to_string()),
        ViewerError::NoDisplay => {
            Failure::Cannot(format!("{error}; `flak render` and `flak run` need none"))
        }
        _ => Failure::Cannot(error.to_string()),
    }
}

#[cfg(not(feature = "viewer"))]
pub fn view(_: &ViewArgs) -> Result<(), Failure> {
    Err(Failure::Cannot(NO_VIEWER.to_owned()))
}

/// Shows a library until its window is closed. If there can be no window, it says why and gives
/// false.
#[cfg(feature = "viewer")]
pub fn show(title: &str, library: &Library, playback: &Playback) -> Result<bool, Failure> {
    // This refuses an unknown effect or variable.
    playback.stage(library.clone())?;
    let viewer = Viewer::new(library.clone(), playback.settings())
        .map_err(|error| Failure::BadArguments(error.to_string()))?;
    Ok(viewer
        .with_arguments(playback.effect(), &playback.subject.vars)
        .with_title(title)
        .run()
        .inspect_err(|reason| tell(format_args!("Running headless: {reason}.")))
        .is_ok())
}

#[cfg(not(feature = "viewer"))]
pub fn show(_: &str, _: &Library, _: &Playback) -> Result<bool, Failure> {
    tell(format_args!("Running headless: {NO_VIEWER}."));
    Ok(false)
}
