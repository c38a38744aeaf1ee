//! The command line: one module for each subcommand.

mod bundle;
mod check;
mod console;
mod failure;
mod playback;
mod records;
mod run;
mod summary;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};

use failure::Failure;

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "To begin: `flak demo`, then `flak new effects` and `flak view effects/bullets.ron`."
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
    /// Show a bundled scene; with no display, run it and report
    Demo(bundle::DemoArgs),
    /// Write the bundled effects and their assets out, to edit
    New {
        /// Where to put them. Files that are already there are kept
        dir: PathBuf,
    },
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check { files } => check::check(&files),
        Command::Run(args) => run::run(&args),
        Command::Demo(args) => bundle::demo(&args),
        Command::New { dir } => bundle::write_out(&dir),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
