//! From verdicts to marks, and the result files that hold them.

mod attempts;
pub mod grader;
pub mod lateness;
pub mod result;
pub mod review;
pub mod shard;
pub mod store;
