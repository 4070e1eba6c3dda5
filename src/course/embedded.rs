//! The course and the source that this program was built from. `build.rs` lists the files.

use anyhow::Result;

use super::{BinaryTree, Course, CourseFiles, Work, workspace};
use crate::files::write_to_temp_folder;

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// A workspace from which cargo builds this program again.
pub fn program() -> Result<BinaryTree> {
    let mut files = carried();
    let temp = write_to_temp_folder(&files)?;
    let course_files = CourseFiles::load(Course::load(temp.path())?)?;
    // The students' crate is a member of the workspace, so it must be there.
    let mut exercises = course_files.crate_with(&Work::new());
    exercises.extend(workspace::cargo_files(&course_files, &[])?);
    files.extend(
        exercises
            .into_iter()
            .map(|(path, text)| (path, text.into())),
    );
    Ok(files)
}

/// The files of the built-in course, without those that are derived from it, such as the stubs. Its lock file still
/// lists the program's dependencies.
pub fn course() -> BinaryTree {
    let mut files = carried();
    let is_program =
        |path: &str| ["build.rs", "Cargo.toml"].contains(&path) || path.starts_with("src/");
    files.retain(|path, _| !is_program(path));
    let readme = include_str!("templates/course.md");
    files.insert("README.md".into(), readme.into());
    files
}

fn carried() -> BinaryTree {
    let owned = |&(path, content): &(&str, &[u8])| (path.into(), content.into());
    FILES.iter().map(owned).collect()
}
