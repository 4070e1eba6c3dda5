//! The two games of the real course.

#[cfg(unix)]
mod play_failures;
