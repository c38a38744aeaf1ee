//! `flak demo` and `flak new`, from the copy of `data/` inside the binary.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use clap::builder::PossibleValuesParser;
use flak::{Library, assets::Memory};
use include_dir::{Dir, include_dir};

use super::console::{counted, say};
use super::run::{Outputs, headless};
use super::{Failure, check, playback::Playback};

static DATA: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/data");

#[derive(clap::Args)]
pub struct DemoArgs {
    /// The scene
    #[arg(default_value = "bullets", value_parser = PossibleValuesParser::new(scenes()))]
    name: String,
    #[command(flatten)]
    playback: Playback,
}

pub fn demo(args: &DemoArgs) -> Result<(), Failure> {
    let source = all_files()
        .into_iter()
        .fold(Memory::new(), |source, (path, bytes)| {
            source.with(&path, bytes)
        });
    let library = check::reported(Library::from_source(&source, &format!("{}.ron", args.name)))?;
    if super::view::show(&args.name, &library, &args.playback)? {
        return Ok(());
    }
    headless(library, &args.playback, &Outputs::default())
}

pub fn write_out(dir: &Path) -> Result<(), Failure> {
    let mut written = 0;
    let mut kept = 0;
    for (path, bytes) in all_files() {
        let path = dir.join(path);
        let is_new =
            write_new(&path, bytes).map_err(|error| Failure::writing(path.display(), error))?;
        *(if is_new { &mut written } else { &mut kept }) += 1;
    }
    let kept = if kept > 0 {
        format!(", and kept {} already there", counted(kept, "file"))
    } else {
        String::new()
    };
    say(format_args!(
        "Wrote {} to {}{kept}.",
        counted(written, "file"),
        dir.display()
    ))?;
    let command = if cfg!(feature = "viewer") {
        "view"
    } else {
        "run"
    };
    say(format_args!(
        "Next: flak {command} {}",
        dir.join("bullets.ron").display()
    ))
}

/// Writes a file unless it is already there, and returns whether it did.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
        file => file?,
    };
    // A partly written file is removed, or the next attempt would keep it.
    file.write_all(bytes)
        .inspect_err(|_| drop(fs::remove_file(path)))?;
    Ok(true)
}

/// The names of the effect files directly in `data/`.
fn scenes() -> impl Iterator<Item = &'static str> {
    DATA.files()
        .filter_map(|file| file.path().to_str()?.strip_suffix(".ron"))
}

/// Every bundled file, with its path from `data/`.
pub fn all_files() -> Vec<(String, &'static [u8])> {
    files(&DATA)
}

/// Every file under `dir`, with its path from `data/`.
fn files(dir: &'static Dir<'static>) -> Vec<(String, &'static [u8])> {
    let own = dir.files().map(|file| {
        (
            file.path().to_string_lossy().replace('\\', "/"),
            file.contents(),
        )
    });
    own.chain(dir.dirs().flat_map(files)).collect()
}
