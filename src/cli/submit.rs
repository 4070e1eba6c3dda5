//! `patience submit`

use std::path::PathBuf;

use anyhow::Result;

use super::{CourseOption, Exit, setup};
use crate::student::{messages, submit};
use crate::text;
use crate::ui::{Lines, console};

/// Write the .tar.gz file to hand in
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  patience submit\n  patience submit --assignment clear-cell --out lab2.tar.gz"
)]
pub struct Arguments {
    /// The file to write [default: submission.tar.gz, in the course's folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Hand in only this assignment's exercises
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let (course_files, tools) = setup::files_and_tools(course_option.course()?)?;
    let (assignment, out) = (arguments.assignment.as_deref(), arguments.out.as_deref());
    let submitted = submit::run(course_files, tools, assignment, out)?;

    let mut lines = messages::progress(&submitted.progress);
    lines.plain("Hidden tests of the same rules may follow, so your mark can differ.");
    console::show(&lines)?;
    submitted.warnings.iter().for_each(|it| console::warn(it));

    let count = text::count(submitted.file_count, "exercise file");
    let mut lines = Lines::default();
    lines.good(format!(
        "\nWrote {}, with {count}.",
        submitted.path.display()
    ));
    lines.plain("Nothing has been sent: upload that file to your course system.");
    console::show(&lines)?;
    Ok(Exit::Success)
}
