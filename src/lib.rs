//! The harness of Patience, a kit for teaching Rust.
//!
//! Its interface is the `patience` command; see the README. `docs/architecture.md` has a map of the
//! modules.

mod cli;
mod course;
mod explain;
mod files;
#[cfg(feature = "instructor")]
mod marks;
#[cfg(feature = "instructor")]
mod reports;
mod sources;
mod text;
mod verdicts;

pub use cli::run;
