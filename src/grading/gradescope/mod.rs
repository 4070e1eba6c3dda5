//! Gradescope: the zip that an instructor uploads, and the autograder that runs from it.

pub mod autograder;
pub mod export;
mod metadata;
mod results;
