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
    /// The place that the compiler or a panic means by `file`, if it is in the crate or in the tests.
    pub fn in_course(file: &str, line: usize) -> Option<Location> {
        let file = file.replace('\\', "/");
        // Generic code is compiled with the tests, which know its file by the full path.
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
