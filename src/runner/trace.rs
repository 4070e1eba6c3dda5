//! Where a failure comes from. The runner notes what it has seen, and `explain` works out the rest.
//!
//! These types are stored, as those of a verdict are.

use serde::{Deserialize, Serialize};

use crate::course::Location;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// The code on the failure's line, if the failure is traced to that very line.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub line: String,
    /// For a stack overflow: the functions of the recursion. Each calls the next, and the last calls the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cycle: Vec<String>,
    /// Where a panic began, if that is in given code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<Location>,
    /// The student's functions that the test went through, the likeliest cause first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trail: Vec<Lead>,
    /// What a visible test did, if it announced no call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub test: Vec<Excerpt>,
    /// The line of the tests whose check failed.
    #[serde(skip)]
    pub failed_check: Option<Location>,
    /// The last calls that the test announced, in their order.
    #[serde(skip)]
    pub announced: Vec<String>,
}

/// A function to look at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub function: String,
    pub place: Location,
    /// What the function relies on, the nearest first. Other leads, and the helpers of earlier leads, are left out.
    pub helpers: Vec<Helper>,
}

/// A function or a constant of the student's that a lead relies on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Helper {
    pub name: String,
    pub place: Location,
    /// Whether the lead's own code calls it.
    pub is_called: bool,
}

/// Some lines of one of a test's files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub of: Quoted,
    pub path: String,
    /// The lines, each with its number in the file.
    pub lines: Vec<(usize, String)>,
    /// The number of the line whose check failed, if that is here.
    pub failed: Option<usize>,
}

/// What an excerpt is taken from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quoted {
    Test,
    /// A function, a constant or a macro that the test uses.
    Helper,
    Arguments,
    Input,
}

impl Trace {
    pub fn is_empty(&self) -> bool {
        *self == Trace::default()
    }
}
