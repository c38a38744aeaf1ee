//! `flak set`.

use std::path::PathBuf;

use super::{Failure, console::tell};

#[derive(clap::Args)]
pub struct SetArgs {
    /// An effect file. The value may be in one that it includes
    file: PathBuf,
    /// Names and indices with dots between, such as sprites.spark.size or rules.0.then.1.count
    path: String,
    /// As the file would spell it, such as 5, "(0.1, 0.2)" or '"smoke.png"'
    #[arg(allow_hyphen_values = true)]
    value: String,
}

pub fn set(args: &SetArgs) -> Result<(), Failure> {
    let library = flak::set_value(&args.file, &args.path, &args.value).map_err(|message| {
        tell(message);
        Failure::BadFile
    })?;
    library.warnings().iter().for_each(tell);
    Ok(())
}
