//! What a student does.

mod check;
mod compiler;
mod diagnosis;
#[cfg(unix)]
mod editor;
mod submit;
#[cfg(unix)]
mod terminal;
mod update;
mod warm_ups;
