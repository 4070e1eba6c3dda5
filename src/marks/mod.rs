//! From verdicts to marks, and the result files that hold them.

pub mod result;
