//! The options of `patience add`.

use std::path::PathBuf;

use crate::course::Points;

pub struct Request {
    pub name: String,
    /// The crate to import. With `None`, the exercise is a small template to edit.
    pub from: Option<PathBuf>,
    pub solution: Option<PathBuf>,
    pub stub: Option<PathBuf>,
    /// Only the tests that have this in their names become rules.
    pub tests: Option<String>,
    pub points: Points,
}

impl Request {
    /// Whether `--solution` or `--stub` names a `main.rs`. Students then write the program, even beside a library.
    pub fn wants_program(&self) -> bool {
        let mut named = self.solution.iter().chain(&self.stub);
        named.any(|path| path.ends_with("main.rs"))
    }
}
