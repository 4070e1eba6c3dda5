//! The results that are already in an output folder.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::result::{FOLDER, SubmissionResult, TooNew};
use crate::files;

/// Where the results of students who have left the class go. Nothing is deleted.
const SET_ASIDE: &str = "set-aside";

pub struct Store {
    pub out: PathBuf,
    /// By the student's id. A damaged file is not among them, so it is simply made again.
    pub earlier: BTreeMap<String, SubmissionResult>,
    _lock: File,
}

impl Store {
    pub fn open(out: &Path, assignment: Option<&str>) -> Result<Store> {
        let folder = out.join(FOLDER);
        let lock = files::lock_file(&folder.join(".lock"))?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(
                "another `patience grade` is writing to {}. Wait for it, or choose another --out.",
                out.display()
            );
        }
        let mut earlier = BTreeMap::new();
        for entry in
            fs::read_dir(&folder).with_context(|| format!("cannot list {}", folder.display()))?
        {
            let path = entry?.path();
            if files::is_draft(&path) {
                let _ = fs::remove_file(path);
            } else if path.extension().is_some_and(|ending| ending == "json") {
                match SubmissionResult::load(&path) {
                    Ok(result) => drop(earlier.insert(result.student.id.clone(), result)),
                    Err(error) if error.is::<TooNew>() => return Err(error),
                    Err(_) => {}
                }
            }
        }
        if let Some(other) = earlier
            .values()
            .find(|result| result.assignment.as_deref() != assignment)
        {
            let what = other
                .assignment
                .as_ref()
                .map_or("the whole course".into(), |name| {
                    format!("the assignment `{name}`")
                });
            bail!(
                "{} holds the results of {what}. Choose another --out.",
                out.display()
            );
        }
        Ok(Store {
            out: out.to_path_buf(),
            earlier,
            _lock: lock,
        })
    }

    /// Moves a result out of the way of the reports, and gives the folder that it is in now.
    pub fn set_aside(&self, result: &SubmissionResult) -> Result<PathBuf> {
        let from = SubmissionResult::path(&self.out, &result.student);
        let folder = self.out.join(SET_ASIDE);
        files::make_folder(&folder)?;
        match fs::rename(&from, folder.join(from.file_name().unwrap_or_default())) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                Err(error).with_context(|| format!("cannot move {}", from.display()))
            }
            _ => Ok(folder),
        }
    }
}
