//! `patience`, with no command

use std::io;

use anyhow::Result;

use super::{CourseOption, Exit, check};
use crate::student::watch;
use crate::ui::console;

/// Watch mode in a terminal, and otherwise `check`.
pub fn run(course_option: &CourseOption) -> Result<Exit> {
    if !console::is_capable(&io::stdin()) || !console::is_capable(&io::stdout()) {
        return check::run(course_option, &check::Arguments::default());
    }
    watch::run(course_option.course()?.root)?;
    Ok(Exit::Success)
}
