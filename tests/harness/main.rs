//! The `patience` program, tried as its users run it.
//!
//! Most tests use the tiny course in `tests/fixtures/tiny_course`, which compiles in a moment. Use
//! the real course only to test something about that course.

mod author;

mod games;
mod grading;
mod layout;
mod releases;
mod runner;
mod student;

// These hold no tests.
mod class;
mod fixture;
#[cfg(unix)]
mod pty;
