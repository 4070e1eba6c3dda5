//! Copies of the course for others: a new course, a handout and an autograder.
//!
//! What a handout is, the students' program knows too, as `update` reads one.

#[cfg(feature = "instructor")]
pub mod destination;
#[cfg(feature = "instructor")]
pub mod embedded;
#[cfg(feature = "instructor")]
pub mod gradescope;
#[cfg(feature = "instructor")]
pub mod handout;
pub mod modules;
pub mod outline;
pub mod received;
pub mod record;
#[cfg(feature = "instructor")]
mod selection;
mod staging;
#[cfg(feature = "instructor")]
pub mod workspace;

/// Files of any kind, by their relative paths, with `/`.
#[cfg(feature = "instructor")]
pub type Files = std::collections::BTreeMap<String, Vec<u8>>;
