//! The `patience` program, tried as its users run it.

mod adapt;
mod fixture;
mod gradescope;
mod handout;
mod init;
mod report;
mod report_gradebook;
mod report_lateness;
mod report_parts;
mod report_round_trip;
mod report_samples;
mod update;
