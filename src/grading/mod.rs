//! For the instructor who grades a class: from the download to marks and reports.
//!
//! The output folder is a record of all that it was told, and each mark is a function of that
//! record. A part imports only those before it in this order, which `tests/harness/layout.rs`
//! checks: `model`, `sheet`, `lms`, `intake`, `record`, `score`, `settle`, `render`, `run`,
//! `serve`, `gradescope`.

pub mod gradescope;
mod intake;
mod lms;
pub mod model;
mod record;
mod render;
pub mod run;
mod score;
pub mod serve;
mod settle;
mod sheet;

#[cfg(test)]
mod tests;
