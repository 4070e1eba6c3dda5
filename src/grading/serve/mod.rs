//! `patience mark`: serves the class page and the code view on this machine, and saves what the marker does.
//!
//! [`gate`] decides which requests are let in, and one thread answers them in turn, in [`session`]. That thread takes
//! no lock on the folder, so `grade` and other markers can work meanwhile. [`report_writer`] writes the reports again
//! whenever the marker pauses.

mod action;
mod adjustment_form;
mod answer;
mod gate;
mod queue;
mod report_writer;
mod server;
mod session;

pub use server::MarkingServer;
pub use session::Request;
