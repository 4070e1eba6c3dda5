//! Works out the marks from the record. Nothing here reads or writes a file.
//!
//! [`candidates`] says which work counts, and [`pieces`] says for whom. [`sheet_marks`] and [`page_marks`] add what
//! the markers typed, [`lateness`] adds the penalty, and [`adjustments`] the instructor's decisions. Each step may
//! add concerns, and a mark with none left is final.

mod adjustment_rows;
mod adjustments;
mod booking;
mod candidates;
mod class;
mod lateness;
mod page_marks;
mod penalty;
mod pieces;
mod seen;
mod sharing;
mod sheet_marks;
mod worksheet;

pub use booking::{Booking, book};
pub use class::{Settled, Settler, Typed, settle};
pub use sharing::rows_to_add;
