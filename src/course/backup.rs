//! Replacing a file that may hold someone's work.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};

use super::STATE_FOLDER;
use crate::{files, text};

/// Writes `content` to the file `path` in the course at `root`. If it held something else, that is
/// saved first, and the backup's path in the course is returned. No backup is ever overwritten.
pub fn replace_keeping_backup(root: &Path, path: &str, content: &str) -> Result<Option<String>> {
    let file = root.join(path);
    let backup = match fs::read(&file) {
        Ok(old) if text::decode(&old) == content => return Ok(None),
        Ok(old) => Some(save(root, path, &old)?),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error).with_context(|| format!("cannot read {}", file.display())),
    };
    files::write_atomically(&file, content)?;
    Ok(backup)
}

fn save(root: &Path, path: &str, content: &[u8]) -> Result<String> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let mut number = 1;
    loop {
        let backup = format!("{STATE_FOLDER}/backups/{name}.{number}.bak");
        if !root.join(&backup).exists() {
            files::write_atomically(&root.join(&backup), content)?;
            return Ok(backup);
        }
        number += 1;
    }
}
