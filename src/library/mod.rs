//! Checked definitions, with their assets.
//!
//! The engine trusts a [`Library`]: every name and path in it resolves, every number is within its
//! limits, and no chain of actions is without end. [`check`] sees to that, for files and for
//! definitions built in Rust alike.

mod asset_table;
mod check;
mod diagnostics;
mod files;
mod likeness;
mod merge;
mod place;
mod source_map;
#[cfg(feature = "watch")]
mod watcher;

use std::{path::Path, sync::Arc};

use crate::assets::{AssetSource, Clip, FileSystem, Memory, Model, Texture, WithoutMedia, path};
use crate::defs::Defs;
use crate::syntax::{LoadError, Problem, Report};
use asset_table::AssetTable;
use diagnostics::Diagnostics;
use source_map::SourceMap;
#[cfg(feature = "watch")]
pub use watcher::Watcher;

/// The checked contents of an effect file, with its includes and assets. Cloning it is cheap.
///
/// ```
/// let error = flak::Library::from_ron(r#"(sprites: {"spark": (lifetme: 2)})"#).unwrap_err();
/// assert_eq!(error.problems()[0].help(), Some("did you mean `lifetime`?"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Library(Arc<LibraryData>);

#[derive(Debug, Default)]
struct LibraryData {
    defs: Defs,
    assets: AssetTable,
    warnings: Vec<Problem>,
    first_effect: Option<String>,
}

impl Library {
    /// Loads a file with its includes and assets, which may be anywhere on the file system.
    ///
    /// For files that you do not trust, use [`from_source`](Self::from_source) with a
    /// [`Directory`](crate::assets::Directory).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let disk = FileSystem::around(path.as_ref());
        Self::from_disk(&disk, &disk)
    }

    /// As [`load`](Self::load), but it opens only what gameplay needs. See [`WithoutMedia`].
    pub fn load_without_media(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let disk = FileSystem::around(path.as_ref());
        Self::from_disk(&disk, &WithoutMedia(FileSystem::around(path.as_ref())))
    }

    /// Loads the file at `path` in `source`, with its includes and assets.
    pub fn from_source(source: &dyn AssetSource, path: &str) -> Result<Self, LoadError> {
        Self::from_files(
            source,
            &path::tidy(path),
            &str::to_owned,
            AssetTable::default(),
        )
    }

    /// Loads the text of a file that has no includes or assets. Messages call it `effects.ron`.
    pub fn from_ron(text: &str) -> Result<Self, LoadError> {
        Self::from_source(&Memory::new().with("effects.ron", text), "effects.ron")
    }

    /// Checks definitions built in Rust as a file would be checked, and loads their assets from
    /// `source`. A definition with `like` copies each field that it leaves at its default.
    ///
    /// ```
    /// use flak::{Library, assets::Memory, defs};
    ///
    /// let mut all = defs::Defs::default();
    /// all.sprites.insert("spark".into(), defs::Sprite::default());
    /// all.effects.insert("burst".into(), vec![defs::Action::Spawn(defs::Spawn::new("spark"))]);
    /// let library = Library::from_defs(all, &Memory::new())?;
    /// # Ok::<(), flak::LoadError>(())
    /// ```
    pub fn from_defs(mut defs: Defs, source: &dyn AssetSource) -> Result<Self, LoadError> {
        merge::resolve_paths(&mut defs, "");
        let first_effect = defs.effects.keys().next().cloned();
        Self::checked(
            defs,
            first_effect,
            source,
            AssetTable::default(),
            Diagnostics::new(SourceMap::default(), Report::default()),
        )
    }

    /// `source` reads the files of `disk`, which messages name as the user would type them.
    fn from_disk(disk: &FileSystem, source: &dyn AssetSource) -> Result<Self, LoadError> {
        Self::default().edited(disk, source)
    }

    /// As [`from_disk`](Self::from_disk), but the assets that this library has are not read again.
    pub(crate) fn edited(
        &self,
        disk: &FileSystem,
        source: &dyn AssetSource,
    ) -> Result<Self, LoadError> {
        let title = |path: &str| disk.resolve(path).display().to_string();
        Self::from_files(source, &disk.name, &title, self.0.assets.clone())
    }

    fn from_files(
        source: &dyn AssetSource,
        root: &str,
        title: &dyn Fn(&str) -> String,
        assets: AssetTable,
    ) -> Result<Self, LoadError> {
        let mut report = Report::default();
        let files = files::parse_with_includes(source, root, title, &mut report);
        let all_parsed = !report.has_errors();
        let merged = merge::merge(&files, &mut report);
        // With a file missing, its names would all be reported as unknown.
        let defs = if all_parsed {
            merged.defs
        } else {
            Defs::default()
        };
        Self::checked(
            defs,
            merged.first_effect,
            source,
            assets,
            Diagnostics::new(merged.sources, report),
        )
    }

    fn checked(
        mut defs: Defs,
        first_effect: Option<String>,
        source: &dyn AssetSource,
        mut assets: AssetTable,
        mut diagnostics: Diagnostics<'_>,
    ) -> Result<Self, LoadError> {
        likeness::resolve(&mut defs, &mut diagnostics);
        assets.load(&defs, source, &mut diagnostics);
        check::check(&defs, &assets, &mut diagnostics);
        Ok(Self(Arc::new(LibraryData {
            warnings: diagnostics.finish()?,
            defs,
            assets,
            first_effect,
        })))
    }

    /// The definitions, with includes merged, and each `like` replaced by what it copies. Paths in
    /// them start from the source's root, or from the folder of the file given to
    /// [`load`](Self::load).
    pub fn defs(&self) -> &Defs {
        &self.0.defs
    }

    /// What is legal but surely a mistake, such as an unknown layer. Only the first 100 are kept.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }

    /// The effect that a file with no scene previews: the first that the root file defines, or else
    /// its includes.
    pub(crate) fn first_effect(&self) -> Option<&str> {
        self.0.first_effect.as_deref()
    }

    pub(crate) fn texture(&self, path: &str) -> Option<&Texture> {
        self.0.assets.textures.get(path)?.as_ref().ok()
    }

    pub(crate) fn model(&self, path: &str) -> Option<&Model> {
        self.0.assets.model(path)
    }

    pub(crate) fn clip(&self, path: &str) -> Option<&Clip> {
        self.0.assets.clips.get(path)?.as_ref().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_effect_is_the_root_files_first_as_written() {
        let first = |root: &str| {
            let source = Memory::new()
                .with("root", root)
                .with("part", r#"(effects: {"n": [], "m": []})"#);
            Library::from_source(&source, "root")
                .unwrap()
                .first_effect()
                .map(str::to_owned)
        };
        assert_eq!(
            first(r#"(include: "part", effects: {"z": [], "a": []})"#).as_deref(),
            Some("z")
        );
        assert_eq!(first(r#"(include: "part")"#).as_deref(), Some("n"));
        assert_eq!(first("()"), None);
    }
}
