//! The names of a course's folders and files, and which of them a course or a handout has.

use std::path::{Path, PathBuf};

/// The folder for a user's data that cannot be rebuilt, such as backups.
pub const STATE_FOLDER: &str = ".patience";
pub const MANIFEST: &str = "course.toml";
/// The crate that a student works in.
pub const EXERCISES: &str = "exercises";
/// The reference crate. A handout has none.
pub const SOLUTIONS: &str = "solutions";
/// A handout's untouched copy of the `exercises` crate, in place of the reference.
pub const STUBS: &str = "stubs";
/// The program that `cargo run` runs. It is the student's to play with, and is not an exercise.
pub const SCRATCH: &str = "scratch.rs";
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
