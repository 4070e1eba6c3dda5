//! From verdicts to marks, and the result files that hold them.

pub mod lateness;
pub mod result;
pub mod review;
