//! `patience reset`

use anyhow::Result;

use super::{CourseOption, Exit};
use crate::course::CourseFiles;
use crate::student::reset;
use crate::ui::{Lines, console};

/// Start an exercise again from its stub, keeping a backup of your file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  patience reset card")]
pub struct Arguments {
    /// An exercise's name or file
    exercise: String,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let course_files = CourseFiles::load(course_option.course()?)?;
    let exercise = course_files.course.exercise(&arguments.exercise)?;
    let backup = reset::run(&course_files, exercise)?;
    let mut lines = Lines::default();
    lines.plain(format!("{} is the stub again.", exercise.work_path()));
    match backup {
        Some(backup) => lines.plain(format!("Your work is kept in {backup}")),
        None => lines.plain("There was no work of yours in it to back up."),
    }
    console::show(&lines)?;
    Ok(Exit::Success)
}
