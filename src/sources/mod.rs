//! The code to test: the course's own, and a student's.

#[cfg(feature = "instructor")]
pub mod hand_in;
pub mod tokens;

use std::collections::BTreeMap;

/// A student's code: the text of each exercise file, by the exercise's name.
/// An exercise that is not in it counts as its stub.
pub type Work = BTreeMap<String, String>;
