//! `patience init`

use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use crate::author::init;
use crate::course::workspace::Lock;
use crate::ui::{Lines, console};

/// For instructors: write a complete copy of the course, with the reference and the hidden tests
#[derive(clap::Args)]
#[command(after_help = "Example:\n  patience init rust-course")]
pub struct Arguments {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let lock = init::write(&arguments.folder)?;
    let mut lines = Lines::default();
    let folder = arguments.folder.display();
    lines.good(format!("Wrote the course to {folder}."));
    lines.plain(
        "To learn, go into that folder and run `patience`.\n\
         To teach, read docs/instructors.md there. It holds the answers, so give students a \
         `patience handout`.",
    );
    console::show(&lines)?;
    warn_if_untrimmed(lock);
    Ok(Exit::Success)
}

pub(super) fn warn_if_untrimmed(lock: Lock) {
    if lock == Lock::Untrimmed {
        console::warn(
            "cargo could not update Cargo.lock, perhaps for lack of a network. The first \
             `cargo test` there does that, and must run without --locked.",
        );
    }
}
