//! The two games of the real course.

#[cfg(unix)]
mod play;
mod replay;
mod script_lines;
