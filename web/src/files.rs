//! The copy of `data/` inside the WebAssembly, with the user's edits over it.

use std::collections::BTreeMap;
use std::io::{self, Read};

use flak::assets::AssetSource;
use include_dir::{Dir, File, include_dir};

static DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/../data");

pub struct Files {
    /// Each effect file as it now reads, by its path.
    pub texts: BTreeMap<String, String>,
}

impl Files {
    pub fn bundled() -> Self {
        let texts = files_under(&DATA).into_iter().filter_map(|file| {
            let path = file.path().to_str().filter(|path| path.ends_with(".ron"))?;
            Some((path.to_owned(), file.contents_utf8()?.to_owned()))
        });
        Self {
            texts: texts.collect(),
        }
    }
}

impl AssetSource for Files {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let text = self.texts.get(path).map(String::as_bytes);
        let bytes = text.or_else(|| DATA.get_file(path).map(File::contents));
        Ok(Box::new(bytes.ok_or(io::ErrorKind::NotFound)?))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let names = files_under(&DATA).into_iter().filter_map(|file| {
            let name = file.path().to_str()?.strip_prefix(folder)?;
            (!name.contains('/')).then(|| name.to_owned())
        });
        names.collect()
    }
}

fn files_under(dir: &'static Dir) -> Vec<&'static File<'static>> {
    dir.files()
        .chain(dir.dirs().flat_map(files_under))
        .collect()
}
