//! The code to test: the course's own, and a student's.

#[cfg(feature = "instructor")]
pub mod hand_in;
#[cfg(feature = "instructor")]
pub mod intake;
mod kit;
pub mod names;
mod place;
mod pruning;
pub mod stubs;
mod suite;
mod test_crate;
pub mod tokens;
mod unfolding;

use std::collections::BTreeMap;

pub use kit::Kit;
pub use place::Place;
pub use suite::{Rule, Suite, TEST_ROOT, TestFile};
pub use test_crate::{Harness, Service, TestCrate};

/// A student's code: the text of each exercise file, by the exercise's name.
/// An exercise that is not in it counts as its stub.
pub type Work = BTreeMap<String, String>;

/// Files by their relative paths, with `/`.
pub type Tree = BTreeMap<String, String>;
