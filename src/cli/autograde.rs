//! `patience autograde`, which only the scripts of an exported autograder call.

use std::path::PathBuf;

use anyhow::Result;

use super::grade;
use super::setup::CourseOption;
use crate::grading::gradescope::autograder::Autograder;
use crate::ui::console;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that Gradescope calls /autograder
    #[arg(long, value_name = "DIR")]
    root: PathBuf,
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    #[arg(long)]
    release_hidden: bool,
    /// Grade the reference, and fail unless it gets full marks
    #[arg(long)]
    rehearse: bool,
    /// Confine to an unprivileged user even where there is Landlock
    #[arg(long)]
    without_landlock: bool,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<()> {
    let autograder = Autograder::new(
        course_option.course()?,
        &arguments.root,
        arguments.assignment.as_deref(),
        !arguments.without_landlock,
    )?;
    let progress = grade::show_grading_progress()?;
    if arguments.rehearse {
        autograder.rehearse(progress)?;
        console::print("The reference gets full marks, so the autograder is ready.\n")
    } else {
        console::show(&autograder.grade(arguments.release_hidden, progress)?)
    }
}
