//! `patience stubs`

use anyhow::Result;

use super::{CourseOption, Exit};
use crate::course::{CourseFiles, Work};
use crate::files;
use crate::ui::{Lines, console};

/// For instructors: write exercises/src from the reference, keeping a backup of each file that it replaces
#[derive(clap::Args)]
#[command(after_help = "Example:\n  patience stubs")]
pub struct Arguments {}

pub fn run(course_option: &CourseOption) -> Result<Exit> {
    let course_files = CourseFiles::load(course_option.course()?)?;
    course_files.need_reference("`stubs`")?;
    let root = &course_files.course.root;
    let mut lines = Lines::default();
    for (path, stub) in course_files.crate_with(&Work::new()) {
        if files::read_text(&root.join(&path)).is_ok_and(|old| old == stub) {
            continue;
        }
        match crate::course::backup::replace_keeping_backup(root, &path, &stub)? {
            Some(backup) => lines.plain(format!("Wrote {path}; the old one is {backup}")),
            None => lines.plain(format!("Wrote {path}")),
        }
    }
    lines.good("The stubs are up to date.");
    console::show(&lines)?;
    Ok(Exit::Success)
}
