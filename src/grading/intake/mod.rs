//! From what students hand in to their exercise files. `docs/submissions.md` has the rules.
//!
//! A download is a tree of [`entries`]. The [`finder`] says which are submissions, and the
//! [`roster`] whose they are. For one student, the [`search`] finds every copy of an exercise file,
//! and [`choice`] picks the ones to grade.

mod archives;
mod choice;
mod course_folders;
mod entries;
mod finder;
mod formats;
mod limits;
mod names;
mod roster;
mod search;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::hand_in::{Contents, Student};
use crate::course::{Exercise, Work};
use entries::{Entry, Storage};
use finder::{Ignored, StudentFinder};
use limits::ReadError;
use names::shown;
use roster::Roster;
use search::FileSearch;

pub use names::{ending, is_number, without_archive_endings};

/// The submissions of a class, in a folder or an archive.
pub struct Download {
    scratch: PathBuf,
    students: Vec<Student>,
    roster: Roster,
}

impl Download {
    /// Opens a folder or archive whose entries are submissions.
    ///
    /// `scratch` and the folders in `skip` are never read as students' work.
    pub fn open(
        path: &Path,
        scratch: &Path,
        exercises: &[&Exercise],
        skip: &[&Path],
    ) -> Result<Download> {
        let name = shown(&path.display().to_string());
        let top = match Entry::at(path, &[skip, &[scratch]].concat())?.storage {
            Storage::File(file) => match Storage::of_archive(&file, scratch, exercises) {
                Ok(Some(archive)) => archive,
                Ok(None) => bail!(
                    "{name} is not a folder, zip, tar or tar.gz. If it is one submission, grade it with --one."
                ),
                Err(ReadError::BadFile(cause)) => {
                    bail!("{name} {cause}. Download it again, or unpack it and give the folder.")
                }
                Err(ReadError::OverLimit(cause)) => {
                    bail!("{name} {cause}. Unpack it and give the folder.")
                }
                Err(ReadError::Grader(error)) => {
                    return Err(error).context(format!("cannot read {name}"));
                }
            },
            folder => folder,
        };
        let roster = StudentFinder { exercises, scratch }.roster(&top, &name);
        let mut roster = roster.with_context(|| format!("cannot list {name}"))?;
        if roster.submissions.is_empty() {
            let reasons = roster.ignored.iter().take(3);
            let reasons: String = reasons.map(|it| format!(" {}", it.warning())).collect();
            bail!(
                "{name} holds no submissions. Give the folder or archive whose entries are the students' work.{reasons}"
            );
        }
        if top.has_duplicate_paths() {
            roster.warnings.push(format!(
                "{name} has two entries with one path, and only the last of them is read."
            ));
        }
        Ok(Download::new(scratch, roster))
    }

    /// Opens the folder, archive or file at `path` as the only submission.
    pub fn open_one(
        path: &Path,
        scratch: &Path,
        _exercises: &[&Exercise],
        skip: &[&Path],
    ) -> Result<Download> {
        let mut roster = Roster::default();
        roster.enrol(&[Entry::at(path, &[skip, &[scratch]].concat())?]);
        Ok(Download::new(scratch, roster))
    }

    fn new(scratch: &Path, roster: Roster) -> Download {
        let submissions = roster.submissions.values();
        Download {
            scratch: scratch.to_path_buf(),
            students: submissions.map(|it| it.student.clone()).collect(),
            roster,
        }
    }

    /// Sorted by id.
    pub fn students(&self) -> &[Student] {
        &self.students
    }

    /// What the instructor should know about the download as a whole.
    pub fn warnings(&self) -> &[String] {
        &self.roster.warnings
    }

    /// Each entry that belongs to no student, with the reason. Those left by tools come last.
    pub fn ignored(&self) -> Vec<String> {
        self.roster.ignored.iter().map(Ignored::to_string).collect()
    }

    /// A student's copies of `exercises`, which must be among those given to [`Download::open`].
    ///
    /// An error is the grader's own fault, never the student's.
    pub fn read(
        &self,
        student: &Student,
        exercises: &[&Exercise],
        stubs: &Work,
    ) -> Result<Contents> {
        let submission = (self.roster.submissions.get(&student.id))
            .with_context(|| format!("{} is not in this class", shown(&student.id)))?;
        if let ([], Some(instead)) = (&submission.uploads[..], submission.instead_of_file) {
            let cause = format!("No file was handed in, only {instead}.");
            return Ok(Contents::Unreadable { cause });
        }
        let mut search = FileSearch::new(exercises, &self.scratch);
        for (entry, upload) in &submission.uploads {
            match search.entry(entry, *upload) {
                Ok(()) => {}
                Err(ReadError::Grader(error)) => return Err(error.into()),
                Err(ReadError::BadFile(cause) | ReadError::OverLimit(cause)) => {
                    let cause = format!("{} {cause}.", shown(&entry.name));
                    return Ok(Contents::Unreadable { cause });
                }
            }
        }
        Ok(choice::choose(&search.findings, exercises, stubs))
    }
}

#[cfg(test)]
mod tests;
