//! The `flak` command.

#[path = "tools/cli/mod.rs"]
mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
