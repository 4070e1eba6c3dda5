//! `patience stubs`

use anyhow::Result;

use super::{CourseOption, Exit};
use crate::author::stubs;
use crate::course::CourseFiles;
use crate::ui::{Lines, console};

/// For instructors: write exercises/src from the reference, keeping a backup of each file that it replaces
#[derive(clap::Args)]
#[command(after_help = "Example:\n  patience stubs")]
pub struct Arguments {}

pub fn run(course_option: &CourseOption) -> Result<Exit> {
    let course_files = CourseFiles::load(course_option.course()?)?;
    let mut lines = Lines::default();
    stubs::write(&course_files, |path, backup| match backup {
        Some(backup) => lines.plain(format!("Wrote {path}; the old one is {backup}")),
        None => lines.plain(format!("Wrote {path}")),
    })?;
    lines.good("The stubs are up to date.");
    console::show(&lines)?;
    Ok(Exit::Success)
}
