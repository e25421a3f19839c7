//! The `stagelight` program: the command line, and the language server behind `stagelight serve`.

mod cli;
mod compilers;
mod config;
mod disk;
mod lsp;
mod workspace;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::main()
}
