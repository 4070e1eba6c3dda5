//! Marks become files and words. Nothing here changes the record.
//!
//! The same marks always give the same bytes.

mod changes;
mod code_view;
mod comments;
mod criteria;
mod delivery;
pub mod feedback;
mod grades;
mod held;
mod overview;
mod page;
mod reports;
pub mod similarity;
mod summary;

pub use reports::Reports;
