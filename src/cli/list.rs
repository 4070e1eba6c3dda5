//! `patience list`

use std::sync::Arc;

use anyhow::Result;

use super::{CourseOption, Exit, setup};
use crate::student::words;
use crate::ui::console;

/// Show every exercise with its points so far
#[derive(clap::Args)]
#[command(after_help = "Example:\n  patience list")]
pub struct Arguments {}

pub fn run(course_option: &CourseOption) -> Result<Exit> {
    let mut checker = setup::checker(course_option.course()?)?;
    let course_files = Arc::clone(&checker.course_files);
    let progress = checker.progress(
        &course_files.read_work()?,
        &course_files.course.exercises_of(None)?,
    )?;
    let mut lines = words::progress(&progress);
    lines.gap();
    for assignment in &course_files.course.assignments {
        let mut unfinished = progress.unfinished();
        if let Some(next) =
            unfinished.find(|standing| assignment.exercises.contains(&standing.name))
        {
            let path = course_files.course.exercise(&next.name)?.work_path();
            lines.plain(format!("Next in {}: {path}", assignment.name));
        }
    }
    console::show(&lines)?;
    Ok(Exit::Success)
}
