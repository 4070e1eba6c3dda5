//! `patience submit`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::setup::{self, CourseOption};
use crate::course::{Course, CourseFiles};
use crate::student::{messages, submit};
use crate::text;
use crate::ui::{Lines, Tone, console};

/// Write the .tar.gz file to hand in
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patience submit
  patience submit --assignment clear-cell --out lab2.tar.gz")]
pub struct Arguments {
    /// The file to write [default: submission.tar.gz, in the course's folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Hand in only this assignment's exercises
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
}

/// Says at once that the archive is written, and returns what checking it has found.
pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Lines> {
    let (assignment, out) = (arguments.assignment.as_deref(), arguments.out.as_deref());
    let written = submit::write_archive(&course_option.root()?, assignment, out)?;
    let path = written.path.display();
    let contents = match written.course {
        Ok(_) => text::count(written.file_count, "exercise file"),
        Err(_) => format!("every source file in exercises ({})", written.file_count),
    };
    if !written.unreadable.is_empty() {
        written.unreadable.iter().for_each(console::error);
        bail!(
            "{path} is incomplete: it has {contents}, but not those above. Mend them, and submit again."
        );
    }
    let mut lines = Lines::new(Tone::Good, format!("Wrote {path}, with {contents}."));
    lines.plain("Nothing has been sent: upload that file to your course system.");
    lines.faint("Checking your work now. Ctrl-C stops that, and keeps the file.");
    console::show(lines.gap())?;

    Ok(check(written.course, assignment).unwrap_or_else(|error| {
        console::warn(&format!("{error:#}"));
        Lines::new(Tone::Plain, format!("You can upload {path} all the same."))
    }))
}

/// Prints the warnings and returns the points. An error says which checks could not be run.
fn check(course: Result<Course>, assignment: Option<&str>) -> Result<Lines> {
    const NOTHING: &str = "Your files were not checked, and your code was not tested";
    let course_files = course.and_then(CourseFiles::load).context(NOTHING)?;
    for warning in submit::warnings(&course_files, assignment).context(NOTHING)? {
        console::warn(&warning);
    }
    let progress = submit::test(course_files, assignment, setup::show_wait())
        .context("Your code was not tested")?;
    let mut lines = messages::progress(&progress);
    lines.plain("Hidden tests of the same rules may follow, so your mark can differ.");
    Ok(lines)
}
