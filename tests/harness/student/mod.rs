//! What a student does.

mod commands;
mod history;
#[cfg(unix)]
mod watch;
