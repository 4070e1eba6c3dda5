//! From what students hand in to their exercise files. `docs/submissions.md` has the rules.
//!
//! A [`download`] is a tree of entries, and the [`roster`] says whose they are. For one student,
//! the [`search`] finds every copy of an exercise file, and the [`choice`] picks those to grade.

mod archives;
mod choice;
mod download;
mod formats;
mod layout;
mod limits;
mod names;
mod roster;
mod search;
mod systems;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::hand_in::{Contents, Student};
use crate::course::{Exercise, Work};
use download::{Download, Entry, Place};
use limits::Fault;
use roster::{Part, Roster, Survey};
use search::Search;

pub struct Class {
    download: Download,
    scratch: PathBuf,
    students: Vec<Student>,
    /// By the student's id.
    parts: BTreeMap<String, Vec<Part>>,
    warnings: Vec<String>,
}

impl Class {
    /// The class in a folder or archive whose entries are submissions.
    ///
    /// Neither `scratch` nor a folder in `skip` is ever taken for a submission or part of one.
    pub fn open(
        path: &Path,
        scratch: &Path,
        exercises: &[&Exercise],
        skip: &[&Path],
    ) -> Result<Class> {
        let name = names::shown(&path.display().to_string());
        let (download, top) = match locate(path)?.place {
            Place::File(file) => match Download::packed(&file, scratch, exercises) {
                Ok(Some(download)) => (download, Place::PackedFolder(String::new())),
                Ok(None) => bail!(
                    "{name} is not a folder, zip, tar or tar.gz. If it is one submission, grade it with --one."
                ),
                Err(Fault::File(cause)) => {
                    bail!("{name} {cause}. Download it again, or unpack it and give the folder.")
                }
                Err(Fault::Limit(cause)) => bail!("{name} {cause}. Unpack it and give the folder."),
                Err(Fault::Grader(error)) => {
                    return Err(error).context(format!("cannot read {name}"));
                }
            },
            folder => (Download::on_disk(&[skip, &[scratch]].concat()), folder),
        };
        let survey = Survey {
            download: &download,
            exercises,
            scratch,
        };
        let mut roster = survey
            .roster(&top, &name)
            .with_context(|| format!("cannot list {name}"))?;
        if roster.students.is_empty() {
            let passed_over: String = roster
                .warnings
                .iter()
                .take(3)
                .map(|warning| format!(" {warning}"))
                .collect();
            bail!(
                "{name} holds no submissions. Give the folder or archive whose entries are the students' work.{passed_over}"
            );
        }
        if download.hides_entries() {
            roster.warnings.push(format!(
                "{name} has two entries with one path, and only the last of them is read."
            ));
        }
        Ok(Class::new(download, scratch, roster))
    }

    /// A class of one, whose submission is the folder, archive or file at `path`.
    pub fn open_one(
        path: &Path,
        scratch: &Path,
        _exercises: &[&Exercise],
        skip: &[&Path],
    ) -> Result<Class> {
        let mut roster = Roster::default();
        roster.enrol(vec![locate(path)?]);
        let download = Download::on_disk(&[skip, &[scratch]].concat());
        Ok(Class::new(download, scratch, roster))
    }

    fn new(download: Download, scratch: &Path, roster: Roster) -> Class {
        let enrolled = roster.students.into_iter();
        let (students, parts) = enrolled
            .map(|(id, (student, parts))| (student, (id, parts)))
            .unzip();
        Class {
            download,
            scratch: scratch.to_path_buf(),
            students,
            parts,
            warnings: roster.warnings,
        }
    }

    /// Sorted by id.
    pub fn students(&self) -> &[Student] {
        &self.students
    }

    /// What the instructor should know about the download as a whole.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A student's copies of `exercises`, which must be among those that the class was opened with.
    ///
    /// An error is the grader's own fault, never the student's.
    pub fn read(
        &self,
        student: &Student,
        exercises: &[&Exercise],
        stubs: &Work,
    ) -> Result<Contents> {
        let parts = self.parts.get(&student.id);
        let parts =
            parts.ok_or_else(|| anyhow!("{} is not in this class", names::shown(&student.id)))?;
        if let [Part::NoFile(instead), others @ ..] = parts.as_slice()
            && others.iter().all(|part| matches!(part, Part::NoFile(_)))
        {
            let cause = format!("No file was handed in, only {instead}.");
            return Ok(Contents::Unreadable { cause });
        }
        let mut search = Search::new(exercises, &self.scratch);
        for part in parts {
            let Part::Upload { entry, order } = part else {
                continue;
            };
            match search.entry(&self.download, entry, *order) {
                Ok(()) => {}
                Err(Fault::Grader(error)) => return Err(error.into()),
                Err(Fault::File(cause) | Fault::Limit(cause)) => {
                    let cause = format!("{} {cause}.", names::shown(&entry.name));
                    return Ok(Contents::Unreadable { cause });
                }
            }
        }
        Ok(choice::choose(&search.findings, exercises, stubs))
    }
}

/// The path that the instructor named. It is the only link that is followed.
fn locate(path: &Path) -> Result<Entry> {
    let shown = path.display();
    let real = path
        .canonicalize()
        .with_context(|| format!("cannot open {shown}; check the path"))?;
    // `.` has no name of its own.
    let name = path
        .file_name()
        .or(real.file_name())
        .unwrap_or("submission".as_ref());
    let name = names::decode(name.as_encoded_bytes());
    let place = match (real.is_dir(), real.is_file()) {
        (true, _) => Place::Folder(real),
        (_, true) => Place::File(real),
        _ => bail!("{shown} is neither a folder nor a file. Save it as a file first."),
    };
    Ok(Entry { name, place })
}

#[cfg(test)]
mod tests;
