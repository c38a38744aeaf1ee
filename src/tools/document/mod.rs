//! An effect file and its includes, open for editing: what `flak edit` and `flak set` share.
//!
//! The text is the only truth. Each edit splices a few bytes of it, and the library is then loaded
//! from the result, just as a game would load it.

// Without the editor, only what `flak set` needs is used.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports))]

mod address;
mod edits;
mod files;
mod merge;
mod names;
mod recovery;
pub(crate) mod schema;
mod slot;
mod storage;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use address::Address;
pub(crate) use files::{File, Files};
pub(crate) use names::{first_free, sections_of};
pub(crate) use slot::{Origin, Slot};

use crate::assets::FileSystem;
use crate::library::Library;
use crate::syntax::LoadError;
use merge::merge;
use recovery::{Bytes, Recovery, Store};

const MOST_UNDO_STEPS: usize = 500;

/// Changes or adds one value in a file or an include, as `flak set` does, and gives the library as
/// it then is. Unless that loads, nothing is written.
///
/// # Errors
/// What to show the user.
pub fn set_value(file: &Path, path: &str, value: &str) -> Result<Library, String> {
    let mut document = Document::open(file);
    if document.files.all.is_empty() || document.files.iter().any(|file| file.tree.is_none()) {
        document
            .load(&document.files)
            .map_err(|error| error.to_string())?;
    }
    let as_error = |reason| format!("error: {reason}");
    let address = Address::parse(path);
    document
        .edit(None, |files| files.set(&address, value))
        .map_err(as_error)?;
    let library = document.load(&document.files);
    let library = library.map_err(|error| format!("{error}\n\nNothing was changed."))?;
    document.write().map_err(as_error)?;
    Ok(library)
}

pub(crate) struct Document {
    pub disk: FileSystem,
    files: Files,
    /// Each file as it was last seen on disk.
    saved: BTreeMap<String, Arc<File>>,
    /// The files that have since gone from there.
    missing: BTreeSet<String>,
    /// Newer files on disk, which change what unsaved edits change too.
    conflicts: BTreeMap<String, Arc<File>>,
    undo: Vec<Files>,
    redo: Vec<Files>,
    /// The gesture that made the last edit. More edits of the same one join its undo step.
    gesture: Option<u64>,
    store: Store,
}

impl Document {
    /// Opens whatever can be read. Loading says what cannot.
    pub fn open(path: &Path) -> Self {
        let disk = FileSystem::around(path);
        let files = Files::open(&disk, &disk.name);
        Self {
            saved: files.all.clone(),
            disk,
            files,
            missing: BTreeSet::new(),
            conflicts: BTreeMap::new(),
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
            store: Store::default(),
        }
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn root_path(&self) -> PathBuf {
        self.disk.resolve(&self.disk.name)
    }

    /// Loads `files`, which are these or a variation on them.
    pub fn load(&self, files: &Files) -> Result<Library, LoadError> {
        self.load_with(files, &Library::default())
    }

    /// The same, but much sooner: it takes the assets that `earlier` has, and does not read them again.
    pub fn load_with(&self, files: &Files, earlier: &Library) -> Result<Library, LoadError> {
        earlier.edited(&self.disk, &files.over(&self.disk))
    }

    /// Makes a change, as one undo step. If it fails, nothing has changed.
    pub fn edit<T>(
        &mut self,
        gesture: Option<u64>,
        change: impl FnOnce(&mut Files) -> Result<T, String>,
    ) -> Result<T, String> {
        let mut files = self.files.clone();
        let outcome = change(&mut files)?;
        if !files.has_text_of(&self.files) {
            let is_new_step = gesture.is_none() || gesture != self.gesture;
            let before = self.replace(files);
            if is_new_step {
                self.undo.push(before);
                self.undo
                    .drain(..self.undo.len().saturating_sub(MOST_UNDO_STEPS));
            }
            self.gesture = gesture;
            self.redo.clear();
        }
        Ok(outcome)
    }

    /// Changes to `files`, opens any that they newly include, and gives those that it had.
    fn replace(&mut self, mut files: Files) -> Files {
        self.gesture = None;
        files.gather(&self.disk, &self.disk.name, |path| {
            if !self.saved.contains_key(path) {
                self.saved
                    .insert(path.to_owned(), File::read(&self.disk, path).ok()?);
            }
            self.saved.get(path).cloned()
        });
        std::mem::replace(&mut self.files, files)
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(files) = self.undo.pop() {
            let later = self.replace(files);
            self.redo.push(later);
        }
    }

    pub fn redo(&mut self) {
        if let Some(files) = self.redo.pop() {
            let earlier = self.replace(files);
            self.undo.push(earlier);
        }
    }

    fn unsaved(&self) -> impl Iterator<Item = &Arc<File>> {
        let differs = |file: &&Arc<File>| {
            let is_gone = self.missing.contains(&file.path)
                && self.files.iter().any(|own| own.path == file.path);
            is_gone || self.saved[&file.path].bytes != file.bytes
        };
        self.files.all.values().filter(differs)
    }

    pub fn is_unsaved(&self) -> bool {
        self.unsaved().next().is_some()
    }

    /// The new assets that the files name.
    fn new_assets(&self) -> BTreeMap<String, Arc<[u8]>> {
        let mut named = BTreeMap::new();
        self.files.walk(&mut |slot| {
            let asset = slot
                .asset()
                .filter(|path| !self.disk.resolve(path).exists());
            named.extend(
                asset.and_then(|path| Some((path.clone(), self.files.assets.get(&path)?.clone()))),
            );
        });
        named
    }

    /// Takes up what has changed on disk. Unsaved edits are kept on top of it, and so are the undo
    /// steps. A file in which both have changed one value becomes a conflict, and stays as it is.
    pub fn refresh(&mut self) {
        self.conflicts.clear();
        self.missing.clear();
        for (path, base) in self.saved.clone() {
            let theirs = match File::read(&self.disk, &path) {
                Ok(theirs) if theirs.bytes != base.bytes => theirs,
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    self.missing.insert(path);
                    continue;
                }
                _ => continue,
            };
            let rebase = |files: &mut Files| {
                let ours = files.all.get(&path).unwrap_or(&base);
                merge(&base, ours, &theirs).map(|merged| files.put(merged))
            };
            if rebase(&mut self.files).is_none() {
                self.conflicts.insert(path, theirs);
                continue;
            }
            // A step that would undo their change is dropped, with those beyond it.
            for steps in [&mut self.undo, &mut self.redo] {
                let kept = steps.iter_mut().rev().map_while(rebase).count();
                steps.drain(..steps.len() - kept);
            }
            self.saved.insert(path, theirs);
        }
        let gesture = self.gesture;
        self.replace(self.files.clone());
        self.gesture = gesture;
    }

    /// A file that has changed both here and on disk, in ways that cannot be joined.
    pub fn conflict(&self) -> Option<&str> {
        self.conflicts.keys().next().map(String::as_str)
    }

    /// Ends the conflict in favour of the disk. Undo brings the unsaved edits back.
    pub fn take_theirs(&mut self) {
        if let Some((path, theirs)) = self.conflicts.pop_first() {
            self.saved.insert(path, theirs.clone());
            let mut files = self.files.clone();
            files.put(theirs);
            let ours = self.replace(files);
            self.undo.push(ours);
            self.redo.clear();
        }
    }

    /// Ends the conflict in favour of the unsaved edits, once the disk's version has been copied to
    /// the path that it gives.
    pub fn keep_ours(&mut self) -> Result<PathBuf, String> {
        let theirs = self
            .conflicts
            .values()
            .next()
            .ok_or("there is no conflict")?
            .clone();
        let copy = self.path_for_copy(&theirs, "theirs");
        storage::write_all(&[(copy.clone(), &theirs.bytes)])?;
        self.conflicts.remove(&theirs.path);
        self.saved.insert(theirs.path.clone(), theirs);
        Ok(copy)
    }

    /// A path beside `file` where nothing is, such as `fire.copy.ron`.
    fn path_for_copy(&self, file: &File, tag: &str) -> PathBuf {
        let path = |tag: &str| {
            self.disk
                .resolve(&file.path)
                .with_extension(format!("{tag}.ron"))
        };
        path(&first_free(tag, |tag| !path(tag).exists()))
    }

    /// Writes every edited file and new asset, or none. It never overwrites a change on disk.
    pub fn save(&mut self) -> Result<(), String> {
        self.write()?;
        self.forget_recovery();
        Ok(())
    }

    fn write(&mut self) -> Result<(), String> {
        self.refresh();
        if let Some(path) = self.conflict() {
            return Err(format!("{path} has changed on disk too"));
        }
        self.write_to(|file| self.disk.resolve(&file.path))?;
        self.saved.extend(self.files.all.clone());
        self.missing.clear();
        self.gesture = None;
        Ok(())
    }

    /// Writes a copy beside each edited file, for when it is read-only, and gives their paths.
    pub fn save_copies(&self) -> Result<Vec<PathBuf>, String> {
        let paths = self
            .unsaved()
            .map(|file| self.path_for_copy(file, "copy"))
            .collect();
        self.write_to(|file| self.path_for_copy(file, "copy"))?;
        Ok(paths)
    }

    fn write_to(&self, place: impl Fn(&File) -> PathBuf) -> Result<(), String> {
        let assets = self.new_assets();
        // Assets go first, so that a game that reloads at once finds them.
        let assets = assets
            .iter()
            .map(|(path, bytes)| (self.disk.resolve(path), &bytes[..]));
        let texts = self.unsaved().map(|file| (place(file), &file.bytes[..]));
        storage::write_all(&assets.chain(texts).collect::<Vec<_>>())
    }

    /// Stores the unsaved edits where [`recover`](Self::recover) will find them.
    pub fn keep_recovery(&mut self) -> io::Result<()> {
        if !self.is_unsaved() {
            self.forget_recovery();
            return Ok(());
        }
        let versions = |file: &Arc<File>| {
            (
                file.path.clone(),
                [&self.saved[&file.path], file].map(|file| Bytes(file.bytes.clone())),
            )
        };
        let assets = self.new_assets().into_iter();
        let recovery = Recovery {
            files: self.unsaved().map(versions).collect(),
            assets: assets
                .map(|(path, bytes)| (path, Bytes(bytes.to_vec())))
                .collect(),
        };
        self.store.write(&self.root_path(), &recovery)
    }

    pub fn forget_recovery(&mut self) {
        self.store.remove();
    }

    /// Brings back, as one undo step, the edits of a run that ended without saving or discarding
    /// them. It gives whether there were any.
    pub fn recover(&mut self) -> bool {
        let Some(mut recovery) = self.store.adopt(&self.root_path()) else {
            return false;
        };
        let mut files = Files::default();
        files.gather(&self.disk, &self.disk.name, |path| {
            match recovery.files.remove(path) {
                Some([saved, edited]) => {
                    self.saved.insert(path.to_owned(), File::new(path, saved.0));
                    Some(File::new(path, edited.0))
                }
                None => {
                    let file = File::read(&self.disk, path).ok()?;
                    self.saved.insert(path.to_owned(), file.clone());
                    Some(file)
                }
            }
        });
        files.assets = (recovery.assets.into_iter())
            .map(|(path, bytes)| (path, bytes.0.into()))
            .collect();
        let on_disk = self.replace(files);
        self.undo.push(on_disk);
        self.refresh();
        self.is_unsaved()
    }
}
