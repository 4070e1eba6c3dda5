//! Grading a class, and the reports.

mod adjustments;
mod grade;
mod gradebook;
#[cfg(target_os = "linux")]
mod gradescope;
mod lateness;
mod parts;
mod real_course;
mod regrade;
mod report;
mod result_files;
mod round_trip;
mod sample_class;
