//! The harness of Patience, a kit for teaching Rust.
//!
//! Its interface is the `patience` command; see the README. `docs/architecture.md` has a map of the
//! modules.

#[cfg(feature = "instructor")]
mod author;
mod cli;
mod course;
mod explain;
mod files;
mod games;
#[cfg(feature = "instructor")]
mod grading;
mod parallel;
mod runner;
mod sandbox;
mod source;
mod student;
mod text;
mod ui;

pub use cli::run;

/// The version, with a hash of the program's source. Cached verdicts are keyed by it, so that none
/// outlives a change to the grader.
const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_HASH"));
