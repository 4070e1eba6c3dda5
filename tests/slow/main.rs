//! The slow suite, in which nearly every test starts the compiler: `cargo test --test slow`.
//!
//! Most tests use the tiny course in `tests/fixtures/tiny_course`, which compiles in a moment. Use
//! the real course only to test something about that course.

mod author;
mod games;
mod grading;
#[cfg(target_os = "linux")]
mod guides;
mod releases;
mod runner;
mod student;

#[cfg(target_os = "linux")]
#[path = "../support/browser.rs"]
mod browser;
#[cfg(target_os = "linux")]
#[path = "../support/mark_command.rs"]
mod mark_command;

// Each suite uses a part of these.
#[allow(dead_code)]
#[path = "../support/class.rs"]
mod class;
#[allow(dead_code)]
#[path = "../support/fixture.rs"]
mod fixture;
#[allow(dead_code)]
#[path = "../support/marker.rs"]
mod marker;
#[cfg(unix)]
#[allow(dead_code)]
#[path = "../support/pty.rs"]
mod pty;
#[allow(dead_code)]
#[path = "../support/release.rs"]
mod release;
