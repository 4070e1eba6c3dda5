//! Keeping a game as a replay script.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};

use crate::files;

/// The first line of a saved game, by which one is known.
pub const SCRIPT_HEADING: &str = "# A game saved by `patience play`.";

/// Writes `script` in the current folder, under a name that starts with `stem` and is not taken.
pub fn save_beside_others(stem: &str, script: &str) -> Result<String> {
    let mut name = format!("{stem}.script");
    for number in 2.. {
        match File::create_new(&name) {
            Ok(_) => break,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                name = format!("{stem}-{number}.script");
            }
            Err(error) => return Err(error).context(format!("cannot write {name}")),
        }
    }
    files::write_atomically(Path::new(&name), script)?;
    Ok(name)
}
