//! Writing `exercises/src` from the reference.

use anyhow::Result;

use crate::course::backup::replace_keeping_backup;
use crate::course::{CourseFiles, Tree, Work};
use crate::files;

/// Writes the outdated files. `on_written` gets the path of each, and of its backup if there is one.
pub fn write(
    course_files: &CourseFiles,
    mut on_written: impl FnMut(&str, Option<String>),
) -> Result<()> {
    course_files.need_reference("`stubs`")?;
    for (path, stub) in outdated(course_files) {
        let backup = replace_keeping_backup(&course_files.course.root, &path, &stub)?;
        on_written(&path, backup);
    }
    Ok(())
}

/// The files that differ from what the reference gives, with the text that they should have.
pub fn outdated(course_files: &CourseFiles) -> Tree {
    let root = &course_files.course.root;
    let mut tree = course_files.crate_with(&Work::new());
    tree.retain(|path, stub| !files::read_text(&root.join(path)).is_ok_and(|old| old == *stub));
    tree
}
