//! The `patience` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    patience::run(std::env::args_os())
}
