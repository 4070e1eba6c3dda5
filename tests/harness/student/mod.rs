//! What a student does.

mod commands;
#[cfg(unix)]
mod watch;
