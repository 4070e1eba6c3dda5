//! Turns students' code into results: the control run, each student's tests, and the retry.
//!
//! Only [`Rustc`] starts a process. The rest works through the [`Runner`] trait, so its tests need no compiler.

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
