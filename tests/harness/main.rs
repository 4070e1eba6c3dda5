//! The `patience` program, tried as its users run it.

mod adapt;
mod caches;
mod check;
mod class;
mod course_file;
mod diagnosis;
mod first_release;
mod fixture;
mod grade;
mod grade_again;
mod gradescope;
mod handout;
mod init;
#[cfg(unix)]
mod play;
#[cfg(unix)]
mod play_failures;
#[cfg(unix)]
mod pty;
mod replay;
mod report;
mod report_adjustments;
mod report_gradebook;
mod report_lateness;
mod report_parts;
mod report_round_trip;
mod report_sample_class;
mod report_samples;
mod sandbox;
mod student;
mod update;
mod verify;
#[cfg(unix)]
mod watch;
#[cfg(unix)]
mod watch_terminal;
