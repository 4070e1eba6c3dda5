//! Files in a temporary folder, for what can only read them from a disk.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::files;

pub fn stage(tree: &BTreeMap<String, impl AsRef<[u8]>>) -> Result<TempDir> {
    let folder = TempDir::new().context("cannot make a temporary folder")?;
    for (path, content) in tree {
        let path = folder.path().join(path);
        path.parent().map_or(Ok(()), files::make_folder)?;
        fs::write(&path, content).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(folder)
}
