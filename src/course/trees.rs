//! Reading the text files of a course's folder into a [`Tree`].

use std::path::Path;

use anyhow::Result;

use crate::files::{self, Tree};

/// Like [`read_tree`], for a `folder` of the course at `root`. The paths are relative to the course.
pub fn read_folder(root: &Path, folder: &str) -> Result<Tree> {
    Ok(in_folder(folder, read_tree(&root.join(folder))?))
}

/// `tree` with `folder` in front of each path.
pub fn in_folder(folder: &str, tree: Tree) -> Tree {
    let moved = |(path, text)| (format!("{folder}/{path}"), text);
    tree.into_iter().map(moved).collect()
}

/// The source files and snapshots below `folder`. Other files, such as editors' backups, are ignored.
pub fn read_tree(folder: &Path) -> Result<Tree> {
    const ENDINGS: [&str; 4] = [".rs", ".snap", ".txt", ".md"];
    let paths = files::list(folder)?.into_iter();
    paths
        .filter(|path| ENDINGS.iter().any(|ending| path.ends_with(ending)))
        .map(|path| Ok((path.clone(), files::read_text(&folder.join(path))?)))
        .collect()
}
