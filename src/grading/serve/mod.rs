//! `patience mark`: the class page and the code view, served on this machine, and able to save.
//!
//! [`gate`] lets a request in, and one thread answers them in turn, in [`session`]. It takes no lock on
//! the folder, so `grade` and other markers can work meanwhile. [`report_writer`] writes the reports again
//! whenever the marker pauses.

mod action;
mod answer;
mod gate;
mod queue;
mod report_writer;
mod server;
mod session;

pub use server::{Marking, Request};
