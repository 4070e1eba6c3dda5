//! The record becomes marks. Every function here is pure: none reads or writes anything.
//!
//! [`pieces`] says which work counts for whom, [`marking`] adds what the markers typed,
//! [`lateness`] the penalty, and [`adjustments`] the instructor's decisions. Each adds its concerns,
//! and a mark with none left is final.

mod adjustments;
mod booking;
mod class;
mod lateness;
mod marking;
mod penalty;
mod pieces;
mod sharing;
mod stamps;

pub use booking::{Booking, book};
pub use class::{Settled, Typed, settle};
pub use sharing::rows_to_add;
