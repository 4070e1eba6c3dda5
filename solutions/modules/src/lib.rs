//! Warm-up `modules`: a file for each job.

mod hand;
pub mod scoring;
pub mod suit;

pub use hand::Hand;
