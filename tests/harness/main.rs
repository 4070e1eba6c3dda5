//! The `patience` program, tried as its users run it.

mod fixture;
mod report;
mod report_gradebook;
mod report_lateness;
mod report_parts;
mod report_round_trip;
mod report_samples;
