//! The names of a course's folders and files, which of them a course or a handout has, and reading one.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::{self, Tree};

/// The folder for a user's data that cannot be rebuilt, such as backups.
pub const STATE_FOLDER: &str = ".patience";
pub const MANIFEST: &str = "course.toml";
/// The crate that a student works in.
pub const EXERCISES: &str = "exercises";
/// The reference crate. A handout has none.
pub const SOLUTIONS: &str = "solutions";
/// A handout's untouched copy of the `exercises` crate, in place of the reference.
pub const STUBS: &str = "stubs";
/// The folder of the lessons, each named after its exercise.
pub const LESSONS: &str = "docs/lessons";
/// The program that `cargo run` runs. It is the student's to play with, and is not an exercise.
pub const SCRATCH: &str = "scratch.rs";
pub const SCRATCH_AT_FIRST: &str = include_str!("templates/scratch.rs.in");
/// The folder that has a folder for each driver.
pub const DRIVERS: &str = "tests/drivers";

/// Whether the course at `root` is a complete one, and not a handout.
pub fn has_reference(root: &Path) -> bool {
    root.join(SOLUTIONS).join("src").is_dir()
}

/// Whether `path` is `place`, or is in that folder.
pub fn is_within(path: &str, place: &str) -> bool {
    let rest = path.strip_prefix(place.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Makes the examples in doc comments import the students' crate in place of the reference.
pub fn rename_crate(source: &str) -> String {
    source.replace(&format!("use {SOLUTIONS}::"), &format!("use {EXERCISES}::"))
}

/// The crate that the given code and the stubs come from. Students never edit it.
pub fn original_crate(root: &Path) -> PathBuf {
    let is_handout = !has_reference(root) && root.join(STUBS).is_dir();
    root.join(if is_handout { STUBS } else { SOLUTIONS })
}

/// Like [`read_tree`], for a `folder` of the course at `root`. The paths are relative to the course.
pub fn read_folder(root: &Path, folder: &str) -> Result<Tree> {
    Ok(in_folder(folder, read_tree(&root.join(folder))?))
}

/// `tree` with `folder` in front of each path.
pub fn in_folder(folder: &str, tree: Tree) -> Tree {
    let moved = |(path, text)| (format!("{folder}/{path}"), text);
    tree.into_iter().map(moved).collect()
}

/// The source files and snapshots below `folder`. Other files, such as editors' backups, are ignored.
pub fn read_tree(folder: &Path) -> Result<Tree> {
    const ENDINGS: [&str; 4] = [".rs", ".snap", ".txt", ".md"];
    let paths = files::list(folder)?.into_iter();
    paths
        .filter(|path| ENDINGS.iter().any(|ending| path.ends_with(ending)))
        .map(|path| Ok((path.clone(), files::read_text(&folder.join(path))?)))
        .collect()
}
