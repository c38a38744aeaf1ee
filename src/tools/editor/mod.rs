//! `flak edit`: a window on a [`Document`].
//!
//! Each frame, the panels read the document's text through the schema and queue
//! [`Command`](commands::Command)s. Those are then made as edits to the text, and the
//! [`preview`] is run again from the result.

mod app;
mod assets;
mod bars;
mod catalogue;
mod commands;
mod copier;
mod costs;
mod findings;
mod gallery;
mod gizmos;
mod icons;
mod inspector;
mod menus;
mod outline;
mod play_sliders;
mod portraits;
mod preview;
mod saving;
mod starters;
#[cfg(test)]
mod tests;
mod timeline;
mod top_bar;
mod tree;
mod viewport;
mod widgets;

use std::path::Path;

use app::Editor;

use super::document::Document;
use super::viewer::{ViewerError, open_window};
use crate::engine::Settings;
use crate::library::Watcher;

/// What a new effect file holds.
pub const TEMPLATE: &str = include_str!("template.ron");

/// Opens the editor on a file, and returns when it is closed. It starts on `effect`, or else on the
/// file's first, with `vars` in place of those variables' defaults. `bundled` has the files that new
/// things can start from, each with its path.
///
/// # Errors
/// If there can be no window, or the settings are refused.
pub fn edit(
    file: &Path,
    effect: Option<&str>,
    vars: &[(String, f64)],
    settings: Settings,
    bundled: Vec<(String, &'static [u8])>,
) -> Result<(), ViewerError> {
    let watcher = Watcher::new(file).map_err(ViewerError::Watch)?;
    let editor = Editor::new(Document::open(file), effect, vars, settings, bundled);
    let mut editor = editor.map_err(ViewerError::Settings)?;
    open_window([[1280.0, 720.0], [960.0, 540.0]], |_, screen| {
        editor.attach(screen, watcher);
        editor
    })
}
