//! `flak check`, and loading for the other commands.

use std::path::{Path, PathBuf};

use flak::{Library, LoadError};

use super::Failure;
use super::console::{counted, say, tell};

pub fn check(files: &[PathBuf]) -> Result<(), Failure> {
    let mut loading = Ok(());
    let mut printing = Ok(());
    for file in files {
        // A closed pipe must not hide a later file's problems from the exit status.
        match load(file) {
            Ok(library) => {
                printing = printing.and(say(format_args!(
                    "{}: ok, {}",
                    file.display(),
                    contents(&library)
                )))
            }
            Err(failure) => loading = Err(failure),
        }
    }
    loading.and(printing)
}

/// Loads a file, printing its problems and warnings.
pub fn load(file: &Path) -> Result<Library, Failure> {
    reported(Library::load(file))
}

pub fn reported(loaded: Result<Library, LoadError>) -> Result<Library, Failure> {
    let library = loaded.map_err(|error| {
        tell(error);
        Failure::BadFile
    })?;
    library.warnings().iter().for_each(tell);
    Ok(library)
}

fn contents(library: &Library) -> String {
    let defs = library.defs();
    let parts = [
        (defs.sprites.len() + defs.bodies.len(), "system"),
        (defs.effects.len(), "effect"),
        (defs.rules.len(), "rule"),
        (defs.sounds.len(), "sound"),
        (library.warnings().len(), "warning"),
    ];
    let present: Vec<_> = parts
        .iter()
        .filter(|part| part.0 > 0)
        .map(|&(n, noun)| counted(n as u64, noun))
        .collect();
    if present.is_empty() {
        "with nothing defined".to_owned()
    } else {
        format!("with {}", present.join(", "))
    }
}
