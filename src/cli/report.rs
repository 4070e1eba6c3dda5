//! `patience report`

use std::path::PathBuf;

use anyhow::Result;

use super::{CourseOption, Exit};
use crate::grading::reports::{self, parts};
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
    let Arguments { folders, out, .. } = arguments;
    let joined = parts::join(folders, arguments.partial)?;
    let summary = reports::write(folders, &joined.results, out, &arguments.reports)?;
    console::show(&summary)?;
    joined.warnings.iter().for_each(|it| console::warn(it));
    // Reports need no course, so a missing one matters only if the user named it.
    match course_option.course() {
        Ok(course) => joined.outdated_by(&course).map_or((), console::warn),
        Err(error) if course_option.course.is_some() => console::warn(&format!("{error:#}")),
        Err(_) => {}
    }
    Ok(Exit::Success)
}
