//! The options of `patience add`.

use std::path::PathBuf;

use crate::course::Points;

pub struct Request {
    pub name: String,
    /// Without it, the exercise is a small one to edit.
    pub from: Option<PathBuf>,
    pub solution: Option<PathBuf>,
    pub stub: Option<PathBuf>,
    /// Only the tests that have this in their names become rules.
    pub tests: Option<String>,
    pub points: Points,
}
