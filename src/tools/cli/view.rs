//! `flak view`, and the window of `flak demo`.

use std::path::PathBuf;

#[cfg(feature = "viewer")]
use flak::viewer::{Viewer, ViewerError};
use flak::{Library, Settings};

use super::{Failure, console::tell};

#[cfg(not(feature = "viewer"))]
const NO_VIEWER: &str = "this flak was built without a window; build it with `--features viewer`";

#[derive(clap::Args)]
#[cfg_attr(not(feature = "viewer"), allow(dead_code))]
pub struct ViewArgs {
    /// An effect file. One with no scene plays its first effect
    file: PathBuf,
    /// Steps a second
    #[arg(long, default_value_t = 60.0, allow_negative_numbers = true)]
    hz: f64,
    /// The same seed gives the same run
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[cfg(feature = "viewer")]
pub fn view(args: &ViewArgs) -> Result<(), Failure> {
    // A broken file is there to be mended in the window, but a missing one is a slip of the keys.
    if let (Err(failure), false) = (super::check::load(&args.file), args.file.is_file()) {
        return Err(failure);
    }
    let settings = Settings::default().with_hz(args.hz).with_seed(args.seed);
    Viewer::watch(&args.file, settings)
        .and_then(Viewer::run)
        .map_err(|error| match error {
            ViewerError::Settings(_) => Failure::BadArguments(error.to_string()),
            ViewerError::NoDisplay => {
                Failure::Cannot(format!("{error}; `flak render` and `flak run` need none"))
            }
            _ => Failure::Cannot(error.to_string()),
        })
}

#[cfg(not(feature = "viewer"))]
pub fn view(_: &ViewArgs) -> Result<(), Failure> {
    Err(Failure::Cannot(NO_VIEWER.to_owned()))
}

/// Shows a library until its window is closed. If there can be no window, it says why and gives
/// false.
#[cfg(feature = "viewer")]
pub fn show(title: &str, library: &Library, settings: Settings) -> Result<bool, Failure> {
    let viewer = Viewer::new(library.clone(), settings)
        .map_err(|error| Failure::BadArguments(error.to_string()))?;
    Ok(viewer
        .with_title(title)
        .run()
        .inspect_err(|reason| tell(format_args!("Running headless: {reason}.")))
        .is_ok())
}

#[cfg(not(feature = "viewer"))]
pub fn show(_: &str, _: &Library, _: Settings) -> Result<bool, Failure> {
    tell(format_args!("Running headless: {NO_VIEWER}."));
    Ok(false)
}
