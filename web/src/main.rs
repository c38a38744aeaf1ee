//! Builds the page into `web/dist`: `cargo run --manifest-path web/Cargo.toml`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    let web = Path::new(env!("CARGO_MANIFEST_DIR"));
    let target_dir = web.join("target");
    let built = Command::new(env!("CARGO"))
        .current_dir(web)
        .args(["build", "--lib", "--release", "--target", TARGET])
        .arg("--target-dir")
        .arg(&target_dir)
        .status()?;
    if !built.success() {
        return Err("the WebAssembly did not build".into());
    }

    let dist = web.join("dist");
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(target_dir.join(TARGET).join("release/player.wasm"))
        .web(true)?
        .omit_default_module_path(false)
        .generate(&dist)?;
    for file in fs::read_dir(web.join("page"))? {
        let file = file?;
        fs::copy(file.path(), dist.join(file.file_name()))?;
    }
    println!(
        "Built the page. Serve {} with any web server.",
        dist.display()
    );
    Ok(())
}
