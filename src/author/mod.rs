//! For the author of a course: creating it, checking it, and handing it out.

mod destination;
pub mod handout;
mod selection;
pub mod stubs;
pub mod verify;

use std::path::Path;

use anyhow::Result;

use crate::course::embedded;
use crate::course::workspace::{self, Lock};
use crate::ui::Lines;
use destination::Destination;

/// Starts a course in `folder`, from the one that is built into the program.
pub fn init(folder: &Path) -> Result<(Lines, Lock)> {
    let destination = Destination::folder(folder)?;
    let mut course = embedded::course()?;
    let lock = workspace::trim_lock(&mut course)?;
    destination.write(&course)?;
    let mut lines = Lines::default();
    lines.good(format!("Wrote the course to {}.", folder.display()));
    lines.plain(
        "To learn, go into that folder and run `patience`.\n\
         To teach, read docs/instructors.md there. It holds the answers, so give students a \
         `patience handout`.",
    );
    Ok((lines, lock))
}
