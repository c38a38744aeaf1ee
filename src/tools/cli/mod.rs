//! The command line: one module for each subcommand.

mod animation;
mod bundle;
mod check;
mod console;
mod edit;
mod failure;
mod playback;
mod records;
mod render;
mod run;
mod save_file;
mod schema;
mod set;
mod summary;
mod view;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};

use failure::Failure;

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "To begin: `flak demo` shows a scene, and `flak edit effects.ron` starts a file of your own."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Load files and their assets, and report every problem
    Check {
        /// Effect files
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Run a file's scene with no window, and report what happened
    Run(run::RunArgs),
    /// Show a file's scene in a window, which reloads it on save
    View(view::ViewArgs),
    /// Edit a file's effects in a window. A missing file is made from a template
    Edit(view::ViewArgs),
    /// Change or add one value in a file, and no byte that need not change
    Set(set::SetArgs),
    /// Draw a file's scene to a PNG or an animated GIF
    Render(render::RenderArgs),
    /// Show a bundled scene; with no display, run it and report
    Demo(bundle::DemoArgs),
    /// Write the bundled effects and their assets out, to edit
    New {
        /// Where to put them. Files that are already there are kept
        dir: PathBuf,
    },
    /// Print every field of the file format as JSON, with its kind, unit, default, limits and
    /// meaning
    Schema,
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check { files } => check::check(&files),
        Command::Run(args) => run::run(&args),
        Command::View(args) => view::view(&args),
        Command::Edit(args) => edit::edit(&args),
        Command::Set(args) => set::set(&args),
        Command::Render(args) => render::render(&args),
        Command::Demo(args) => bundle::demo(&args),
        Command::New { dir } => bundle::write_out(&dir),
        Command::Schema => schema::schema(),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
