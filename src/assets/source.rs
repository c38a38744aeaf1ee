//! Where effect files and assets come from.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read};

use super::path;

/// Somewhere to read effect files and assets from: a folder, memory, or the game's own pack.
///
/// Paths have `/` between folders and no `.` parts. They come from effect files, so they may start
/// with `..` or be absolute: a source that reaches the file system for a mod should refuse those,
/// as [`Directory`](super::Directory) does.
///
/// ```
/// use std::io::{self, Read};
///
/// struct Pack;
///
/// impl flak::assets::AssetSource for Pack {
///     fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
///         match path {
///             "fx/main.ron" => Ok(Box::new(&br#"(sprites: {"spark": ()})"#[..])),
///             _ => Err(io::ErrorKind::NotFound.into()),
///         }
///     }
/// }
///
/// let library = flak::Library::from_source(&Pack, "fx/main.ron")?;
/// assert!(library.defs().sprites.contains_key("spark"));
/// # Ok::<(), flak::LoadError>(())
/// ```
pub trait AssetSource {
    /// Opens a file. The loader stops reading at its size limits, and shows an error's text to the
    /// designer.
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>>;

    /// The same text for all paths that lead to one file, so that it is included only once.
    /// Default: the path.
    fn identity(&self, path: &str) -> String {
        path.to_owned()
    }

    /// The names of the files in a folder, to suggest in place of a missing one. Default: none.
    ///
    /// `folder` is empty for the root, and otherwise ends in `/`.
    fn list(&self, folder: &str) -> Vec<String> {
        let _ = folder;
        Vec::new()
    }

    /// Whether the textures and sounds that files name are to be opened. Default: true.
    fn has_media(&self) -> bool {
        true
    }
}

/// A source whose textures and sounds are never opened, and need not be there: for a server.
///
/// Sprites of a library that is loaded from it have no texture, and its sounds are never asked for.
/// The only models that are read are those that a `Hull` or a `Mesh` is made from, or that bodies are
/// born on, and they need none of their images.
#[derive(Clone, Debug)]
pub struct WithoutMedia<S>(pub S);

impl<S: AssetSource> AssetSource for WithoutMedia<S> {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        self.0.open(path)
    }

    fn identity(&self, path: &str) -> String {
        self.0.identity(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.0.list(folder)
    }

    fn has_media(&self) -> bool {
        false
    }
}

/// Files held in memory, such as those from `include_bytes!`.
#[derive(Clone, Default)]
pub struct Memory {
    files: BTreeMap<String, Vec<u8>>,
}

impl Memory {
    /// A source with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces it.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<str>, bytes: impl AsRef<[u8]>) -> Self {
        self.files
            .insert(path::tidy(path.as_ref()), bytes.as_ref().to_vec());
        self
    }
}

impl AssetSource for Memory {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(
            self.files
                .get(path)
                .ok_or(io::ErrorKind::NotFound)?
                .as_slice(),
        ))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let files = self.files.keys().map(|file| path::split(file));
        files
            .filter(|&(parent, _)| parent == folder)
            .map(|(_, name)| name.to_owned())
            .collect()
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.files.keys()).finish()
    }
}
