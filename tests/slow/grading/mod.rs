//! Grading a class, and the reports.

mod added;
mod adjustments;
mod blackboard;
mod code_view;
mod control;
mod damage;
mod grade;
mod gradebook;
#[cfg(target_os = "linux")]
mod gradescope;
mod ignored;
mod lateness;
mod limits;
mod marking;
mod mixed_releases;
mod own_due;
mod parts;
mod real_course;
mod regrade;
mod regrade_by_exercise;
mod report;
mod result_files;
mod review;
mod round_trip;
mod same_as_cargo;
mod sample_class;
mod teams;
mod unfinished;
mod weights;
mod worksheet;
