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
        let start = file
            .rfind("exercises/src/")
            .or(file.starts_with("tests/").then_some(0))?;
        Some(Location {
            path: file[start..].to_string(),
            line,
        })
    }

    pub fn is_in_tests(&self) -> bool {
        self.path.starts_with("tests/")
    }
}

/// `message` with its paths in the crate `folder`. Any code is built in a folder that is named like
/// the student's crate, so the compiler and panics name that one.
pub fn with_paths_in(folder: &str, message: &str) -> String {
    message.replace("exercises/src/", &format!("{folder}/src/"))
}
