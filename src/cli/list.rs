//! `patience list`

use anyhow::Result;

use super::{CourseOption, Exit, setup};
use crate::student::messages;
use crate::ui::console;

/// Show every exercise with its points so far
#[derive(clap::Args)]
#[command(after_help = "Example:\n  patience list")]
pub struct Arguments {}

pub fn run(course_option: &CourseOption) -> Result<Exit> {
    let course = course_option.course()?;
    let progress = setup::checker(course.clone())?.progress()?;
    let mut lines = messages::progress(&progress);
    lines.gap();
    for assignment in &course.assignments {
        if let Some(next) = progress.next_in(assignment) {
            let path = course.exercise(next)?.work_path();
            lines.plain(format!("Next in {}: {path}", assignment.name));
        }
    }
    console::show(&lines)?;
    Ok(Exit::Success)
}
