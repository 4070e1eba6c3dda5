//! The names that an exercise may have, and the message for a name that the course does not know.

use super::{EXERCISES, SOLUTIONS, STUBS};
use crate::text;

/// The columns of `grades.csv` that are not named after an exercise or a criterion.
pub const RESERVED_NAMES: [&str; 6] = ["student", "name", "total", "max", "status", "late"];

pub fn is_module_name(name: &str) -> bool {
    let is_allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '_');
    name.starts_with(|first: char| first.is_ascii_lowercase()) && name.chars().all(is_allowed)
}

/// Why an exercise cannot have this name, if it cannot.
pub fn name_problem(name: &str, is_package: bool) -> Option<&'static str> {
    if !is_module_name(name) || ["lib", "mod"].contains(&name) {
        Some("cannot name a module. Use lower-case letters, digits and `_`.")
    } else if RESERVED_NAMES.contains(&name) {
        Some("is a column of grades.csv. Give the exercise another name.")
    } else if is_package && ["src", "tests", "target", "main"].contains(&name) {
        Some("has a meaning to cargo. Give the exercise another name.")
    } else if is_package && [EXERCISES, SOLUTIONS, STUBS].contains(&name) {
        Some("is a folder of every course. Give the exercise another name.")
    } else {
        None
    }
}

/// The message that there is no `kind` of thing, such as an exercise, with the name `typed`. It suggests `known`
/// names.
pub fn no_such<'a>(kind: &str, typed: &str, known: impl Iterator<Item = &'a String>) -> String {
    let advice = text::did_you_mean(typed, known.map(String::as_str));
    format!("there is no {kind} `{typed}`. {advice}")
}
