//! The files of `--save` and `--load`.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use flak::SaveError;
use flak::scene::Stage;

use super::Failure;

/// Enough to tell a save from any other file, however large that is.
const FIRST_BYTES: u64 = 16;

pub fn load(stage: &mut Stage, path: &Path) -> Result<(), Failure> {
    let failure =
        |why: &dyn Display| Failure::Cannot(format!("cannot load {}: {why}", path.display()));
    let file = File::open(path).map_err(|error| failure(&error))?;
    let mut bytes = Vec::new();
    // No save of a stage is larger than the memory that it may take.
    for limit in [FIRST_BYTES, stage.engine().settings().max_memory] {
        let read = (&file).take(limit).read_to_end(&mut bytes);
        read.map_err(|error| failure(&error))?;
        match stage.load(&bytes) {
            Err(SaveError::Damaged { .. }) if limit == FIRST_BYTES => {}
            outcome => return outcome.map_err(|error| failure(&error)),
        }
    }
    Ok(())
}

pub fn write(stage: &Stage, path: &Path) -> Result<(), Failure> {
    let bytes = stage
        .save()
        .map_err(|error| Failure::Cannot(error.to_string()))?;
    replace(path, &bytes).map_err(|error| Failure::writing(path.display(), error))
}

/// An earlier save stays whole until the new one is.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A pipe, a device or a link must be written to, and not replaced.
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    let mut file = AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.commit()
}
