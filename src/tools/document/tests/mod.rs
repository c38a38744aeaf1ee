mod edits;
mod random;
mod saving;

use std::fs;

use include_dir::{Dir, include_dir};

use super::*;

pub(crate) static DATA: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/data");

const ROOT: &str = r#"// The gun.
(
    include: ["parts/shot.ron"],
    effects: {"gun": [Spawn("bullet"), OneOf([Spawn("bullet")]), Effect("puff")]},
    rules: [(on: Collide(["bullet", "shell"]), with: "bullet", then: [Destroy])],
    scene: (play: [(effect: "gun")]),
)
"#;

const PART: &str = r#"(
    sprites: {
        "smoke": (size: 0.50, drag: 1), // grey
    },
    bodies: {
        "bullet": (sprite: "smoke"),
        "shell": (),
    },
    effects: {"puff": [Spawn(system: "smoke", count: 3)]},
    rules: [(on: Birth("bullet"), then: [Effect("puff")])],
)
"#;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("parts")).unwrap();
        folder.write("a.ron", ROOT);
        folder.write("parts/shot.ron", PART);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn texts(&self) -> [String; 2] {
        ["a.ron", "parts/shot.ron"].map(|name| fs::read_to_string(self.path(name)).unwrap())
    }

    fn open(&self) -> Document {
        Document::open(&self.path("a.ron"))
    }
}

fn at(path: &str) -> Address {
    Address::parse(path)
}

fn set(document: &mut Document, path: &str, value: &str) {
    document
        .edit(None, |files| files.put_value(&at(path), value))
        .unwrap();
}

fn texts(document: &Document) -> Vec<String> {
    let text = |file: &File| file.tree.as_ref().unwrap().file.text.clone();
    document.files.iter().map(text).collect()
}

/// The bundled effect files, at any depth.
pub(crate) fn bundled(dir: &'static Dir<'static>) -> Vec<&'static include_dir::File<'static>> {
    dir.files().chain(dir.dirs().flat_map(bundled)).collect()
}

/// Writes all of the bundled files into a folder.
fn bundle_on_disk() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    DATA.extract(folder.path()).unwrap();
    folder
}
