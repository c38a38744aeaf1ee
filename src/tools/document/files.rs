//! The text of an effect file and of all that it includes, at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::sync::Arc;

use crate::assets::{AssetSource, path};
use crate::defs::includes;
use crate::syntax::{Report, Splice, SyntaxTree, decoded, encode_like, parse, spliced};

/// These two are just past the library's limits, so that it is the one to refuse, and to say why.
const MOST_BYTES: u64 = (16 << 20) + 1;
const MOST_FILES: usize = 1_001;

#[derive(Debug)]
pub(crate) struct File {
    /// From the folder of the root file.
    pub path: String,
    pub bytes: Vec<u8>,
    /// A file with a mistake of syntax has none.
    pub tree: Option<SyntaxTree>,
}

impl File {
    pub fn new(path: &str, bytes: Vec<u8>) -> Arc<Self> {
        // What was read only in part must never be edited, and saved over the whole.
        let is_whole = (bytes.len() as u64) < MOST_BYTES;
        Arc::new(Self {
            path: path.to_owned(),
            tree: parse(path.to_owned(), &bytes, &mut Report::default()).filter(|_| is_whole),
            bytes,
        })
    }

    pub fn read(source: &dyn AssetSource, path: &str) -> io::Result<Arc<Self>> {
        let mut bytes = Vec::new();
        source
            .open(path)?
            .take(MOST_BYTES)
            .read_to_end(&mut bytes)?;
        Ok(Self::new(path, bytes))
    }

    /// Whether its text says all that its bytes do.
    pub fn is_exact(&self) -> bool {
        (self.bytes.len() as u64) < MOST_BYTES
            && encode_like(&self.bytes, &decoded(&self.bytes)) == self.bytes
    }

    /// The same file with other text. It is refused if saving would lose a byte, or if it would not
    /// parse.
    pub fn with_text(&self, text: &str) -> Result<Arc<Self>, String> {
        if !self.is_exact() {
            return Err(format!(
                "{} has damaged characters, which an edit would lose; save it as UTF-8 first",
                self.path
            ));
        }
        let file = Self::new(&self.path, encode_like(&self.bytes, text));
        match file.tree {
            Some(_) => Ok(file),
            None => Err(format!("{} would no longer parse", self.path)),
        }
    }

    /// How this file would write `target`, which is a path from the root file's folder.
    pub fn path_to(&self, target: &str) -> String {
        if path::is_absolute(target) {
            return target.to_owned();
        }
        let folders: Vec<_> = path::split(&self.path).0.split_terminator('/').collect();
        let parts: Vec<_> = target.split('/').collect();
        let shared = folders
            .iter()
            .zip(&parts)
            .take_while(|(a, b)| a == b)
            .count();
        "../".repeat(folders.len() - shared) + &parts[shared..].join("/")
    }
}

/// Cloning it copies no text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    /// Every file that has been opened. One that is no longer included keeps its unsaved edits.
    pub(super) all: BTreeMap<String, Arc<File>>,
    /// The root file, and then what it includes, depth first.
    included: Vec<String>,
    /// New assets, which are written when the files that name them are.
    pub assets: BTreeMap<String, Arc<[u8]>>,
}

impl Files {
    pub fn open(source: &dyn AssetSource, root: &str) -> Self {
        let mut files = Self::default();
        files.gather(source, root, |path| File::read(source, path).ok());
        files
    }

    /// Follows the includes again. `open` gives each file that is not open yet.
    pub(super) fn gather(
        &mut self,
        source: &dyn AssetSource,
        root: &str,
        mut open: impl FnMut(&str) -> Option<Arc<File>>,
    ) {
        self.included.clear();
        let mut seen = BTreeSet::new();
        let mut waiting = vec![root.to_owned()];
        while let Some(path) = waiting.pop().filter(|_| seen.len() < MOST_FILES) {
            if !seen.insert(source.identity(&path)) {
                continue;
            }
            let Some(file) = self.all.get(&path).cloned().or_else(|| open(&path)) else {
                continue;
            };
            let named = file.tree.iter().flat_map(|tree| includes(&tree.root));
            waiting.extend(
                named
                    .rev()
                    .map(|(include, _)| path::beside(&path, &include)),
            );
            self.put(file);
            self.included.push(path);
        }
    }

    /// The root file first.
    pub fn iter(&self) -> impl Iterator<Item = &File> {
        self.included.iter().map(|path| &*self.all[path])
    }

    pub(super) fn put(&mut self, file: Arc<File>) {
        self.all.insert(file.path.clone(), file);
    }

    /// Makes splices, each in the file that is named with it.
    pub fn splice(
        &mut self,
        splices: impl IntoIterator<Item = (String, Splice)>,
    ) -> Result<(), String> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (path, splice) in splices {
            by_file.entry(path).or_default().push(splice);
        }
        for (path, splices) in by_file {
            let file = &self.all[&path];
            let text = file.tree.as_ref().map_or("", |tree| &tree.file.text);
            self.put(file.with_text(&spliced(text, 0..text.len(), splices))?);
        }
        Ok(())
    }

    pub(super) fn has_text_of(&self, other: &Self) -> bool {
        let is_same = |file: &Arc<File>| {
            other
                .all
                .get(&file.path)
                .is_some_and(|other| other.bytes == file.bytes)
        };
        self.all.values().all(is_same)
    }

    /// A source that has these files and new assets, and whatever else `below` has.
    pub fn over<'a>(&'a self, below: &'a dyn AssetSource) -> impl AssetSource + 'a {
        Overlay { files: self, below }
    }
}

struct Overlay<'a> {
    files: &'a Files,
    below: &'a dyn AssetSource,
}

impl AssetSource for Overlay<'_> {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let text = self.files.all.get(path).map(|file| &file.bytes[..]);
        match text.or_else(|| Some(&self.files.assets.get(path)?[..])) {
            Some(bytes) => Ok(Box::new(bytes)),
            None => self.below.open(path),
        }
    }

    fn identity(&self, path: &str) -> String {
        self.below.identity(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.below.list(folder)
    }
}
