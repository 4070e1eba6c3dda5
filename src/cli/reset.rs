//! `patience reset`

use anyhow::Result;

use super::{Ending, Location, console};
use crate::explain::{Lines, Tone};
use crate::sources::Kit;
use crate::student;

/// Start an exercise again from its stub, keeping a backup of your file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  patience reset card")]
pub struct Arguments {
    /// An exercise's name or file
    exercise: String,
}

pub fn run(location: &Location, arguments: &Arguments) -> Result<Ending> {
    let kit = Kit::load(location.course()?)?;
    let exercise = kit.course.exercise(&arguments.exercise)?;
    let path = exercise.work_path();
    let backup =
        student::replace_keeping_backup(&kit.course.root, &path, &kit.stubs[&exercise.name])?;
    let mut lines = Lines::default();
    lines.add(Tone::Plain, format!("{path} is the stub again."));
    match backup {
        Some(backup) => lines.add(Tone::Plain, format!("Your work is kept in {backup}")),
        None => lines.add(Tone::Plain, "There was no work of yours in it to back up."),
    }
    console::show(&lines)?;
    Ok(Ending::Done)
}
