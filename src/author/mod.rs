//! For the author of a course: creating it, checking it, and handing it out.

pub mod add;
mod destination;
pub mod handout;
pub mod init;
mod listing;
mod mentions;
mod needs;
mod package_check;
mod stub_check;
pub mod stubs;
pub mod verify;
