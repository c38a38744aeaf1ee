//! Writing files so that no failure loses any, and keeping unsaved edits through a crash.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::assets::content_id;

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
fn draft(path: &Path, bytes: &[u8]) -> io::Result<AtomicWriteFile> {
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

/// Bytes, which JSON holds as base 64.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct Bytes(pub Vec<u8>);

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> Self {
        BASE64_STANDARD.encode(bytes.0)
    }
}

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}

/// All that has not been saved.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Recovery {
    /// Each edited file as it was last seen on disk, and as it is now.
    pub files: BTreeMap<String, [Bytes; 2]>,
    pub assets: BTreeMap<String, Bytes>,
}

impl Recovery {
    /// Beside the root file, and, for when its folder is read-only, among the temporary files.
    fn places(root: &Path) -> [PathBuf; 2] {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let id = content_id(&[root.as_os_str().as_encoded_bytes()]);
        [
            root.with_file_name(format!(".{name}.unsaved")),
            std::env::temp_dir().join(format!("flak-{id:016x}.unsaved")),
        ]
    }

    pub fn read(root: &Path) -> Option<Self> {
        let read = |place: PathBuf| serde_json::from_slice(&fs::read(place).ok()?).ok();
        Self::places(root).into_iter().find_map(read)
    }

    pub fn write(&self, root: &Path) -> io::Result<()> {
        let [beside, elsewhere] = Self::places(root);
        let json = serde_json::to_vec(self)?;
        write(&beside, &json).or_else(|_| write(&elsewhere, &json))
    }

    pub fn remove(root: &Path) {
        for place in Self::places(root) {
            // Usually there is none.
            fs::remove_file(place).ok();
        }
    }
}
