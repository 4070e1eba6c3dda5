//! For the instructor who grades a class: from the download to marks and reports.

pub mod grader;
pub mod hand_in;
pub mod intake;
pub mod lateness;
pub mod lms;
mod marks;
pub mod reports;
pub mod result;
pub mod review;
pub mod shard;
pub mod store;
