//! Keeping unsaved edits through a crash.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::storage::draft;
use crate::assets::content_id;

/// How many editors of one file can keep edits in one folder.
const MOST_STORES: usize = 16;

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

/// The file in which one editor keeps its [`Recovery`]. It is locked while that editor runs, so that
/// another on the same effect file neither takes it, overwrites it nor removes it.
#[derive(Default)]
pub(super) struct Store(Option<(PathBuf, File)>);

impl Store {
    /// Takes over what an editor that has ended left behind.
    pub fn adopt(&mut self, root: &Path) -> Option<Recovery> {
        places(root).into_iter().flatten().find_map(|place| {
            let mut file = File::open(&place).ok()?;
            // A file system with no locks is no reason to leave the edits there.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return None;
            }
            let mut json = Vec::new();
            file.read_to_end(&mut json).ok()?;
            let recovery = serde_json::from_slice(&json).ok()?;
            self.0 = Some((place, file));
            Some(recovery)
        })
    }

    pub fn write(&mut self, root: &Path, recovery: &Recovery) -> io::Result<()> {
        let json = serde_json::to_vec(recovery)?;
        let own = self.0.as_ref().map(|(place, _)| place.clone());
        let free = places(root).map(|folder| folder.into_iter().find(|place| !place.exists()));
        let mut outcome = Err(io::Error::other("too many earlier edits are being kept"));
        for place in own.into_iter().chain(free.into_iter().flatten()) {
            outcome = self.write_at(place, &json);
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    fn write_at(&mut self, place: PathBuf, json: &[u8]) -> io::Result<()> {
        let draft = draft(&place, json)?;
        let file = draft.as_file().try_clone()?;
        file.try_lock().ok();
        draft.commit()?;
        if self.0.as_ref().is_some_and(|(old, _)| *old != place) {
            self.remove();
        }
        self.0 = Some((place, file));
        Ok(())
    }

    pub fn remove(&mut self) {
        if let Some((place, _lock)) = self.0.take() {
            // If it stays, the next editor offers edits that are already saved or unwanted.
            fs::remove_file(place).ok();
        }
    }
}

/// Beside the root file, and, for when its folder is read-only, among the temporary files.
fn places(root: &Path) -> [Vec<PathBuf>; 2] {
    let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let id = content_id(&[root.as_os_str().as_encoded_bytes()]);
    let firsts = [
        root.with_file_name(format!(".{name}.unsaved")),
        std::env::temp_dir().join(format!("flak-{id:016x}.unsaved")),
    ];
    firsts.map(|first| {
        let place = |number| match number {
            1 => first.clone(),
            _ => first.with_extension(format!("{number}.unsaved")),
        };
        (1..=MOST_STORES).map(place).collect()
    })
}
