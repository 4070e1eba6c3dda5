//! Where a copy of the course goes. Nothing of the user's is ever overwritten.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::course::handout::Handout;
use crate::course::{BinaryTree, MANIFEST, archive};
use crate::files;

pub enum Destination {
    Folder(PathBuf),
    /// A `.tar.gz` that unpacks to the folder `top`.
    Archive {
        path: PathBuf,
        top: String,
    },
}

impl Destination {
    /// A folder that is empty or not there yet.
    pub fn folder(path: &Path) -> Result<Destination> {
        let shown = path.display();
        ensure!(!path.is_file(), "{shown} is a file. Name a new folder.");
        match fs::read_dir(path).map(|mut entries| entries.next()) {
            Ok(Some(_)) => {
                bail!("{shown} is not empty, so nothing was written. Name a new folder.")
            }
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(error).with_context(|| format!("cannot use {shown} as a folder"))
            }
            _ => Ok(Destination::Folder(path.into())),
        }
    }

    /// An archive if `path` is named like one, and otherwise a folder. An archive may replace an earlier handout.
    pub fn for_handout(path: &Path) -> Result<Destination> {
        let shown = path.display();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let without = |ending: &str| {
            let has_ending = name.to_ascii_lowercase().ends_with(ending);
            has_ending.then(|| &name[..name.len() - ending.len()])
        };
        let Some(stem) = without(".tar.gz").or(without(".tgz")) else {
            let others = [".zip", ".tar", ".gz", ".7z", ".xz"];
            ensure!(
                others.into_iter().all(|ending| without(ending).is_none()),
                "{shown} is not a kind of file that `handout` writes. Name a .tar.gz, or a folder."
            );
            return Destination::folder(path);
        };
        ensure!(
            !path.exists() || (path.is_file() && Handout::open(path).is_ok()),
            "{shown} is there already, and is no handout. Choose another name."
        );
        let top = Some(stem.trim_matches('.')).filter(|top| !top.is_empty());
        Ok(Destination::Archive {
            path: path.into(),
            top: top.unwrap_or("handout").into(),
        })
    }

    pub fn write(&self, copy: &BinaryTree) -> Result<()> {
        match self {
            Destination::Archive { path, top } => {
                let entries = copy.iter().map(|(file, it)| (format!("{top}/{file}"), it));
                files::write_atomically(path, archive::pack(entries)?)
            }
            Destination::Folder(folder) => {
                // The manifest comes last, so that half a copy is not taken for a course.
                let mut copy = copy.iter().sorted_by_key(|(path, _)| *path == MANIFEST);
                copy.try_for_each(|(path, it)| files::write_atomically(&folder.join(path), it))
            }
        }
    }
}
