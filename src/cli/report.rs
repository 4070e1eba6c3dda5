//! `patience report`: the reports, from results that `grade` saved.

use std::path::PathBuf;

use anyhow::Result;

use super::{CourseOption, Exit};
use crate::course::Course;
use crate::grading::reports::{self, parts};
use crate::grading::result::SubmissionResult;
use crate::ui::console;

/// For instructors: write the reports again from saved results, and fill in a gradebook
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patience report results --out results --gradebook export.csv --column \"Lab 1\"
  patience report part-1 part-2 part-3 --out marks")]
pub struct Arguments {
    /// Folders that `grade --out` wrote: one, or each part of a class that was split
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder to write the reports in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Report on a class that was split, even if parts of it are missing
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    reports: reports::Options,
}

pub fn run(course_option: &CourseOption, arguments: &Arguments) -> Result<Exit> {
    let joined = parts::join(&arguments.folders, arguments.partial)?;
    let summary = reports::write_from(
        &arguments.folders,
        &joined.results,
        &arguments.out,
        &arguments.reports,
    )?;
    console::show(&summary)?;
    for warning in &joined.warnings {
        console::warn(warning);
    }
    // Reports need no course, so it is no fault if there is none, unless one was asked for.
    match course_option.course() {
        Ok(course) if joined.results.iter().any(|it| is_outdated(it, &course)) => console::warn(
            "The points or deadlines in course.toml have changed, and these reports use the old \
             ones. Run `patience grade` again: it compiles nothing for that.",
        ),
        Err(error) if course_option.course.is_some() => console::warn(&format!("{error:#}")),
        _ => {}
    }
    Ok(Exit::Success)
}

fn is_outdated(result: &SubmissionResult, course: &Course) -> bool {
    let assignment = result.assignment.as_deref();
    let has_same_points = course.exercises_of(assignment).is_ok_and(|exercises| {
        let now = exercises.iter().map(|it| (&it.name, it.points));
        now.eq(result.exercises.iter().map(|it| (&it.name, it.points)))
    });
    let has_same_deadline = course.deadline_for(assignment, &result.student) == result.deadline;
    result.course == course.title && !(has_same_points && has_same_deadline)
}
