//! The commands `grade` and `report`, which call the other parts in order.
//!
//! Each opens the record, refuses what does not fit before it saves anything, and ends by settling the marks and
//! writing the reports.

mod addition;
mod class_list;
mod course;
mod download;
mod finish;
mod fit;
mod grade;
mod prepare;
mod report;
mod request;
mod snapshot;

pub use crate::grading::score::Event;
pub use finish::Outcome;
pub use grade::{grade, grade_course};
pub use report::report;
pub use request::{Grade, Input, Machine, Report, ShowProgress};
pub use snapshot::Snapshot;
