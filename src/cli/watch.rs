//! `patience`, with no command

use std::io;

use anyhow::Result;

use super::{Ending, Location, check, console};
use crate::watch;

/// Watch mode in a terminal, and else `check`.
pub fn run(location: &Location) -> Result<Ending> {
    if !console::is_capable(&io::stdin()) || !console::is_capable(&io::stdout()) {
        return check::run(location, &check::Arguments::default());
    }
    watch::run(location.course()?.root)?;
    Ok(Ending::Done)
}
