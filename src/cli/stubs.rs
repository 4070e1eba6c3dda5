//! `patience stubs`

use anyhow::Result;

use super::{Ending, Location, console};
use crate::explain::{Lines, Tone};
use crate::sources::{Kit, Work};
use crate::{files, student};

/// For instructors: write exercises/src from the reference, keeping a backup of each file that it replaces
#[derive(clap::Args)]
#[command(after_help = "Example:\n  patience stubs")]
pub struct Arguments {}

pub fn run(location: &Location) -> Result<Ending> {
    let kit = Kit::load(location.course()?)?;
    kit.need_reference("`stubs`")?;
    let root = &kit.course.root;
    let mut lines = Lines::default();
    for (path, stub) in kit.crate_with(&Work::new()) {
        if files::read_text(&root.join(&path)).is_ok_and(|old| old == stub) {
            continue;
        }
        match student::replace_keeping_backup(root, &path, &stub)? {
            Some(backup) => lines.add(
                Tone::Plain,
                format!("Wrote {path}; the old one is {backup}"),
            ),
            None => lines.add(Tone::Plain, format!("Wrote {path}")),
        }
    }
    lines.add(Tone::Good, "The stubs are up to date.");
    console::show(&lines)?;
    Ok(Ending::Done)
}
