//! Why code did not compile.
//!
//! These types are stored in result files: a field or a variant may be added, but none renamed or
//! removed.

use serde::{Deserialize, Serialize};

use crate::course::Location;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompileFailure {
    pub culprit: Culprit,
    /// The compiler's errors as it wrote them, without colour. They never quote a hidden test.
    pub errors: String,
    pub place: Option<Location>,
}

/// What the compiler objected to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Culprit {
    /// The student's file of this exercise, or of one that it needs.
    Exercise { name: String },
    /// A test or given code, so the student changed a public name or signature that it uses.
    ChangedInterface,
    /// No line: the compiler crashed, went past a limit, or could not link.
    Unknown,
}
