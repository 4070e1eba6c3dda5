//! Writing `exercises/src` from the reference.

use anyhow::Result;

use crate::course::{CourseFiles, Tree, Work, backup};
use crate::files;
use crate::ui::Lines;

/// Writes the outdated files, and says which.
pub fn write(course_files: &CourseFiles) -> Result<Lines> {
    course_files.need_reference("`stubs`")?;
    let mut lines = Lines::default();
    for (path, stub) in outdated(course_files) {
        match backup::replace(&course_files.course.root, &path, &stub)? {
            Some(backup) => lines.plain(format!("Wrote {path}; the old one is {backup}")),
            None => lines.plain(format!("Wrote {path}")),
        }
    }
    lines.good("The stubs are up to date.");
    Ok(lines)
}

/// The files that differ from what the reference gives, with the text that they should have.
pub fn outdated(course_files: &CourseFiles) -> Tree {
    let root = &course_files.course.root;
    let mut tree = course_files.crate_with(&Work::new());
    tree.retain(|path, stub| !files::read_text(&root.join(path)).is_ok_and(|old| old == *stub));
    tree
}
