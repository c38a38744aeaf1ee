//! Writing files so that no failure loses any.

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// Writes every file or none. An error is a sentence for the user.
pub(super) fn write_all(files: &[(PathBuf, &[u8])]) -> Result<(), String> {
    let failure = |path: &Path, error| format!("cannot write to {}: {error}", path.display());
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        drafts.push(draft(path, bytes).map_err(|error| failure(path, error))?);
    }
    let mut replaced = Vec::<(&PathBuf, Option<Vec<u8>>)>::new();
    for ((path, _), draft) in files.iter().zip(drafts) {
        let old = fs::read(path).ok();
        if let Err(error) = draft.commit() {
            for (path, old) in replaced {
                // If this fails too, the file is whole, and as the user wanted it.
                drop(old.map_or_else(|| fs::remove_file(path), |old| write(path, &old)));
            }
            return Err(failure(path, error));
        }
        replaced.push((path, old));
    }
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft(path, bytes)?.commit()
}

/// The new contents, beside the file that they are to replace.
pub(super) fn draft(path: &Path, bytes: &[u8]) -> io::Result<AtomicWriteFile> {
    // Renaming over a file would replace a link to it, and would ignore its permissions.
    let real = match fs::canonicalize(path) {
        Ok(real) if fs::metadata(&real)?.permissions().readonly() => {
            return Err(io::Error::new(
                ErrorKind::PermissionDenied,
                "it is read-only",
            ));
        }
        Ok(real) => OpenOptions::new().write(true).open(&real).map(|_| real)?,
        Err(_) => {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            path.to_owned()
        }
    };
    let mut draft = AtomicWriteFile::open(real)?;
    draft.write_all(bytes)?;
    Ok(draft)
}
