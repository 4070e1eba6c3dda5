//! Starting a course from the one that is built into the program.

use std::path::Path;

use anyhow::Result;

use super::destination::Destination;
use crate::course::embedded;
use crate::course::workspace::{self, Lock};

pub fn write(folder: &Path) -> Result<Lock> {
    let destination = Destination::folder(folder)?;
    let mut course = embedded::course()?;
    let lock = workspace::trim_lock(&mut course)?;
    destination.write(&course)?;
    Ok(lock)
}
