//! Code becomes results: the control run, each student's tests, and the retry.
//!
//! Only [`Rustc`] starts a process. All else asks a [`Runner`], so that its tests need no compiler.

mod class;
mod clippy;
mod control;
mod crates;
mod fingerprints;
mod reuse;
mod review;
mod runner;
mod rustc;
mod scorer;

pub use class::{Event, Job, Tally, grade};
pub use fingerprints::tests_fingerprint;
pub use runner::Runner;
pub use rustc::Rustc;
