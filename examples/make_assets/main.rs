//! Makes every sound, texture and model under `data/`, from arithmetic alone.
//!
//! `cargo run --release --example make_assets [DIR]` writes the same files on every run.

mod atlases;
mod branches;
mod glb;
mod modeller;
mod models;
mod noise;
mod patterns;
mod range;
mod scenery;
mod sheets;
mod sounds;
mod synth;
mod textures;
mod volumes;

use std::{error::Error, fs, path::PathBuf};

/// A file's name, and its contents.
type Asset = (&'static str, Vec<u8>);
type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let data = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("data");
    let root = std::env::args_os().nth(1).map_or(data, PathBuf::from);
    for (folder, assets) in [
        ("models", models::all()),
        ("models", scenery::all()),
        ("models", sheets::all()),
        ("sounds", sounds::all()?),
        ("textures", atlases::all()?),
        ("textures", branches::all()?),
        ("textures", patterns::all()?),
        ("textures", textures::all()?),
    ] {
        fs::create_dir_all(root.join(folder))?;
        for (name, bytes) in assets {
            fs::write(root.join(folder).join(name), &bytes)?;
            println!("{:>8} bytes  {folder}/{name}", bytes.len());
        }
    }
    Ok(())
}
