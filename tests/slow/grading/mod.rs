//! Grading a class, and the reports.

mod code_view;
mod control;
mod criteria;
mod damage;
mod grade;
#[cfg(target_os = "linux")]
mod gradescope;
mod limits;
#[cfg(target_os = "linux")]
mod mark;
mod real_course;
mod regrade;
mod regrade_by_exercise;
mod review;
mod same_as_cargo;
mod sample_class;
mod unfinished;
mod weights;
