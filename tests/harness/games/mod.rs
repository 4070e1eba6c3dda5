//! The two games of the real course.

#[cfg(unix)]
mod play;
#[cfg(unix)]
mod play_failures;
mod replay;
mod script_lines;
