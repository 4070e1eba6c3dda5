//! The result files in an output folder.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::result::{SubmissionResult, TooNew, file_stem};
use crate::files;

/// The folder of result files, inside the one that `grade --out` names.
pub const FOLDER: &str = "results";
/// The folder for what no longer counts.
pub const SET_ASIDE: &str = "set-aside";

/// An output folder, locked against other runs.
pub struct ResultStore {
    out: PathBuf,
    /// By the student's id. A damaged file is left out, so that its student is graded again.
    pub earlier: BTreeMap<String, SubmissionResult>,
    _lock: File,
}

/// The paths of the result files in `out`.
pub fn result_files(out: &Path) -> Result<Vec<PathBuf>> {
    let folder = out.join(FOLDER);
    let names = files::list(&folder)?.into_iter();
    let names = names.filter(|name| name.ends_with(".json") && !name.contains('/'));
    Ok(names.map(|name| folder.join(name)).collect())
}

pub fn path_of(out: &Path, result: &SubmissionResult) -> PathBuf {
    out.join(FOLDER).join(file_name(result))
}

impl ResultStore {
    pub fn open(out: &Path, assignment: Option<&str>) -> Result<ResultStore> {
        let name = out.display();
        let lock = files::lock_file(&out.join(FOLDER).join(".lock"))?;
        // Any other error means a file system without locks, which is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(
                "another `patience grade` is writing to {name}. Wait for it, or choose another --out."
            );
        }
        for entry in fs::read_dir(out.join(FOLDER))
            .into_iter()
            .flatten()
            .flatten()
        {
            if files::is_draft(&entry.path()) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let mut earlier = BTreeMap::new();
        for path in result_files(out)? {
            match SubmissionResult::load(&path) {
                Ok(result) => drop(earlier.insert(result.student.id.clone(), result)),
                Err(error) if error.is::<TooNew>() => return Err(error),
                Err(_) => {}
            }
        }
        let mut assignments = earlier.values().map(|result| result.assignment.as_deref());
        if let Some(other) = assignments.find(|other| *other != assignment) {
            let what = other.map_or("the whole course".into(), |it| {
                format!("the assignment `{it}`")
            });
            bail!("{name} holds the results of {what}. Choose another --out.");
        }
        Ok(ResultStore {
            out: out.to_path_buf(),
            earlier,
            _lock: lock,
        })
    }

    pub fn save(&self, result: &SubmissionResult) -> Result<()> {
        if self.earlier.get(&result.student.id) == Some(result) {
            return Ok(());
        }
        let path = path_of(&self.out, result);
        files::write_atomically(&path, serde_json::to_string(result)? + "\n")
    }

    /// Moves a result out of the reports' way. No result is ever deleted.
    pub fn set_aside(&self, result: &SubmissionResult) -> Result<()> {
        let from = path_of(&self.out, result);
        files::make_folder(&self.set_aside_folder())?;
        match fs::rename(&from, self.set_aside_folder().join(file_name(result))) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
            moved => moved.with_context(|| format!("cannot move {}", from.display())),
        }
    }

    pub fn set_aside_folder(&self) -> PathBuf {
        self.out.join(SET_ASIDE)
    }
}

/// Removes a file, if it is there.
pub fn remove_file(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}

fn file_name(result: &SubmissionResult) -> String {
    format!("{}.json", file_stem(&result.student.id))
}
