//! `patience`, with no command

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::{CourseOption, Exit, check};
use crate::student::watch;
use crate::ui::console;

/// Watch mode in a terminal, and otherwise `check`.
pub fn run(course_option: &CourseOption) -> Result<Exit> {
    // The lines of `--verbose` would be written over the screen, unless they go to a file.
    let logs_to_screen = log::log_enabled!(log::Level::Info) && io::stderr().is_terminal();
    if logs_to_screen || !console::is_capable(&io::stdin()) || !console::is_capable(&io::stdout()) {
        return check::run(course_option, &check::Arguments::default());
    }
    watch::run(course_option.course()?.root)?;
    Ok(Exit::Success)
}
