//! A line of a source file.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// Relative to the course, with `/`.
    pub path: String,
    pub line: usize,
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}

impl Location {
    /// Converts a path as the compiler or a panic prints it. `None` if it is outside the course.
    pub fn in_course(file: &str, line: usize) -> Option<Location> {
        let file = file.replace('\\', "/");
        // The path is absolute for generic code, which is compiled as part of the tests.
        let is_relative = file.starts_with("tests/") || file.starts_with("exercises/");
        let start = match file.rfind("/scratch/exercises/") {
            _ if is_relative => 0,
            Some(at) => at + "/scratch/".len(),
            None => file.rfind("exercises/src/")?,
        };
        let path = file[start..].to_string();
        Some(Location { path, line })
    }

    /// Like [`Self::in_course`], for a `file` that is either absolute or relative to `folder`. That is a folder of
    /// the course, and ends with `/`.
    pub fn seen_from(folder: &str, file: &str, line: usize) -> Option<Location> {
        let is_absolute = file.starts_with(['/', '\\']) || file.contains(":\\");
        let folder = if is_absolute { "" } else { folder };
        Location::in_course(&format!("{folder}{file}"), line)
    }

    /// Whether the line is in the course's tests, and not in the code under test.
    pub fn is_in_tests(&self) -> bool {
        match self.path.split('/').collect::<Vec<_>>()[..] {
            ["exercises", "src", ..] => false,
            ["exercises", _, "src", .., file] => {
                file.contains(crate::source::unit_tests::GIVEN_FILE_SIGN)
            }
            _ => true,
        }
    }
}

/// `message` with `folder` in place of `exercises` in the paths of source files. All code, even the reference, is
/// built in a folder called `exercises`, so the compiler and panics name that one.
pub fn with_paths_in(folder: &str, message: &str) -> String {
    let mut parts = message.split("exercises/");
    let mut changed = parts.next().unwrap_or_default().to_string();
    for rest in parts {
        let mut folders = rest.split('/').take(2);
        let is_code = folders.any(|it| ["src", "tests"].contains(&it));
        changed += &format!("{}/{rest}", if is_code { folder } else { "exercises" });
    }
    changed
}
