//! For the author of a course: creating it, checking it, and handing it out.

pub mod destination;
pub mod handout;
mod selection;
pub mod verify;
