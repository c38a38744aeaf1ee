//! Sources on the file system.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::AssetSource;

/// A folder that files cannot leave, whether by `..`, an absolute path or a symbolic link. Use it
/// for mods.
///
/// Links are followed before a file is opened, so it does not guard against another process that
/// swaps them in between.
#[derive(Clone, Debug)]
pub struct Directory {
    root: PathBuf,
}

impl Directory {
    /// The files in and below `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The real path, with links followed.
    fn resolve(&self, path: &str) -> io::Result<PathBuf> {
        let outside =
            || io::Error::other("it is outside the folder that these effects must keep to");
        // Checked before the disk is asked, so that the answer does not tell what exists outside.
        if !Path::new(path)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(outside());
        }
        let root = fs::canonicalize(or_here(&self.root))?;
        let real = fs::canonicalize(root.join(path))?;
        if real.starts_with(&root) {
            Ok(real)
        } else {
            Err(outside())
        }
    }
}

impl AssetSource for Directory {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        open_regular(&self.resolve(path)?)
    }

    fn identity(&self, path: &str) -> String {
        identity(self.resolve(path), path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.resolve(folder)
            .map(|folder| names_in(&folder))
            .unwrap_or_default()
    }
}

/// The whole file system, as seen from the folder of one effect file.
#[derive(Clone, Debug)]
pub(crate) struct FileSystem {
    file: PathBuf,
    /// The path by which the loader asks for that file, whose own name need not be text.
    pub name: String,
}

impl FileSystem {
    pub fn around(file: &Path) -> Self {
        let name = file
            .file_name()
            .unwrap_or(file.as_os_str())
            .to_string_lossy()
            .into_owned();
        Self {
            file: file.to_owned(),
            name,
        }
    }

    pub fn resolve(&self, path: &str) -> PathBuf {
        if path == self.name {
            self.file.clone()
        } else {
            self.file.with_file_name(path)
        }
    }
}

impl AssetSource for FileSystem {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        open_regular(&self.resolve(path))
    }

    fn identity(&self, path: &str) -> String {
        identity(fs::canonicalize(self.resolve(path)), path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names_in(or_here(&self.resolve(folder)))
    }
}

fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    }
}

/// Opens a regular file. It checks the kind of file first, because merely opening a pipe can block
/// for ever.
fn open_regular(path: &Path) -> io::Result<Box<dyn Read>> {
    match fs::metadata(path)? {
        kind if kind.is_file() => Ok(Box::new(File::open(path)?)),
        kind if kind.is_dir() => Err(io::Error::other("it is a folder, not a regular file")),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

fn identity(real: io::Result<PathBuf>, path: &str) -> String {
    real.map_or_else(
        |_| path.to_owned(),
        |real| real.to_string_lossy().into_owned(),
    )
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .take(10_000)
        .flatten();
    entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect()
}
