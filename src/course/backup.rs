//! Replacing a file that may hold someone's work.

use std::path::Path;

use anyhow::Result;

use super::layout::STATE_FOLDER;
use crate::files::last_part;
use crate::{files, text};

/// Writes `content` to the file `path` in the course at `root`. If the file held something else, it is backed up
/// first, and the backup's path in the course is returned.
pub fn replace(root: &Path, path: &str, content: &str) -> Result<Option<String>> {
    let backup = match files::if_present(files::read(&root.join(path)))? {
        Some(old) if text::decode(&old) == content => return Ok(None),
        Some(_) => Some(save(root, path)?),
        None => None,
    };
    files::write_atomically(&root.join(path), content)?;
    Ok(backup)
}

/// Copies the file `path` to a new backup, and returns the backup's path in the course.
pub fn save(root: &Path, path: &str) -> Result<String> {
    let name = last_part(path);
    let mut names = (1..).map(|number| format!("{STATE_FOLDER}/backups/{name}.{number}.bak"));
    let backup = names.find(|it| !root.join(it).exists());
    let backup = backup.expect("the numbers never end");
    files::write_atomically(&root.join(&backup), files::read(&root.join(path))?)?;
    Ok(backup)
}
