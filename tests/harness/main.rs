//! The `patience` program, tried as its users run it: the main paths, and each screen's snapshot.
//!
//! Plain `cargo test` waits for these, so any further test that compiles code goes in `tests/slow`.

mod circles;
mod games;
mod layout;
mod releases;
mod round_trip;
mod student;

// Each suite uses a part of these.
#[allow(dead_code)]
#[path = "../support/class.rs"]
mod class;
#[allow(dead_code)]
#[path = "../support/fixture.rs"]
mod fixture;
#[cfg(unix)]
#[allow(dead_code)]
#[path = "../support/pty.rs"]
mod pty;
#[allow(dead_code)]
#[path = "../support/release.rs"]
mod release;
