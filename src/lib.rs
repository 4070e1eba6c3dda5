//! The harness of Patience, a kit for teaching Rust.
//!
//! Its interface is the `patience` command; see the README. `docs/architecture.md` has a map of the
//! modules.

mod build;
mod cli;
mod course;
mod explain;
mod files;
#[cfg(feature = "instructor")]
mod marks;
#[cfg(feature = "instructor")]
mod parallel;
mod play;
mod publish;
mod replay;
#[cfg(feature = "instructor")]
mod reports;
mod run;
mod sandbox;
mod sources;
mod student;
mod terminal;
mod text;
mod verdicts;
#[cfg(feature = "instructor")]
mod verify;
mod watch;

pub use cli::run;
