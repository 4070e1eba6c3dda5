//! What a student does.

mod check;
mod commands;
mod diagnosis;
mod submit;
#[cfg(unix)]
mod terminal;
mod update;
#[cfg(unix)]
mod watch;
