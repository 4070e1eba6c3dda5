//! The versions of a student's work, so that their file is never the only copy.
//!
//! Each version is a file `.patience/history/EXERCISE/NUMBER-KIND-HASH.json`, which is written once. The names alone
//! tell whether the work has changed, or has turned back into its stub.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::layout::SCRATCH_AT_FIRST;
use super::{CourseFiles, Exercise, SCRATCH, STATE_FOLDER, Tree, Work};
use crate::{files, text};

const FORMAT: u32 = 1;
/// The size of one subject's history. Beyond it, the oldest versions are deleted, but never the latest that has
/// work.
const MAX_BYTES: u64 = 8 << 20;

/// The content of a version's file. A field may be added with a default, but none renamed or removed.
#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// An exercise's files by their paths in `src`, or the scratch program.
    files: Tree,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// The student has written something.
    Work,
    /// Work may have been lost. Either every file that was handed out, or every file that has changed since the
    /// version before, is now a stub, empty or missing.
    Stub,
    /// The stub was put back on purpose.
    Reset,
}

impl Kind {
    const ALL: [Kind; 3] = [Kind::Work, Kind::Stub, Kind::Reset];

    /// How it is written in the name of a version's file.
    fn word(self) -> &'static str {
        match self {
            Kind::Work => "work",
            Kind::Stub => "stub",
            Kind::Reset => "reset",
        }
    }
}

pub struct Version {
    pub number: u64,
    kind: Kind,
    hash: String,
    path: PathBuf,
}

/// A part of the student's work that has a history of its own.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Exercise(&'a Exercise),
    Scratch,
}

/// The saved versions of one [`Subject`].
pub struct History<'a> {
    course_files: &'a CourseFiles,
    subject: Subject<'a>,
    /// From the oldest to the latest.
    versions: Vec<Version>,
}

/// Saves a version of each exercise of `work` that has changed, and of the scratch program. Returns the names of the
/// exercises whose work has turned back into the stub. Errors are ignored, so that checking works in a read-only folder.
pub fn keep_all(course_files: &CourseFiles, work: &Work) -> Vec<String> {
    let _ = History::about(course_files, Subject::Scratch).keep(work);
    let lost = course_files.course.exercises.iter().filter(|exercise| {
        let mut history = History::of(course_files, exercise);
        let _ = history.keep(work);
        history.lost_work().is_some()
    });
    lost.map(|exercise| exercise.name.clone()).collect()
}

impl<'a> History<'a> {
    pub fn of(course_files: &'a CourseFiles, exercise: &'a Exercise) -> History<'a> {
        History::about(course_files, Subject::Exercise(exercise))
    }

    pub fn about(course_files: &'a CourseFiles, subject: Subject<'a>) -> History<'a> {
        let mut history = History {
            course_files,
            subject,
            versions: Vec::new(),
        };
        let entries = fs::read_dir(history.folder())
            .into_iter()
            .flatten()
            .flatten();
        history.versions = entries.filter_map(|it| Version::at(it.path())).collect();
        history.versions.sort_by_key(|it| it.number);
        history
    }

    /// The name by which `patience restore` knows the subject.
    pub fn name(&self) -> &'a str {
        match self.subject {
            Subject::Exercise(exercise) => &exercise.name,
            Subject::Scratch => SCRATCH,
        }
    }

    /// Saves the subject's files as a new version, unless they equal the latest one or were never changed.
    pub fn keep(&mut self, work: &Work) -> Result<()> {
        let (own, stubs) = (self.files_in(work)?, self.stubs());
        let is_stub = |file: &String| match (stubs.get(file), own.get(file)) {
            (Some(stub), Some(text)) => text == stub || text.trim().is_empty(),
            (stub, _) => stub.is_some(),
        };
        let (is_all_stubs, hash) = (stubs.keys().all(is_stub), text::fingerprint_of_files(&own));
        let Some(latest) = self.versions.last() else {
            return match is_all_stubs {
                true if own.keys().all(is_stub) => Ok(()),
                true => self.add(Kind::Stub, own),
                false => self.add(Kind::Work, own),
            };
        };
        if latest.hash == hash {
            // A corrected stub may be seen a moment before the rest of its course is updated. It is then saved as
            // work, which is undone here.
            if is_all_stubs && latest.kind == Kind::Work {
                fs::remove_file(&latest.path)?;
                self.versions.pop();
                return self.keep(work);
            }
            return Ok(());
        }
        // Stubs may overwrite the files one by one, or overwrite only some of them.
        let has_only_lost_work = latest.files().is_ok_and(|before| {
            let all = before.keys().chain(own.keys());
            all.filter(|it| before.get(*it) != own.get(*it))
                .all(is_stub)
        });
        match is_all_stubs || has_only_lost_work {
            true => self.add(Kind::Stub, own),
            false => self.add(Kind::Work, own),
        }
    }

    /// Notes that the subject is its stub again on purpose.
    pub fn keep_reset(&mut self) -> Result<()> {
        match self.versions.last() {
            Some(latest) if latest.kind != Kind::Reset => self.add(Kind::Reset, self.stubs()),
            _ => Ok(()),
        }
    }

    /// The last version with work, if the subject has since turned back into its stub without a reset.
    pub fn lost_work(&self) -> Option<&Version> {
        self.versions.last().filter(|it| it.kind == Kind::Stub)?;
        let before_the_stubs = self.versions().find(|it| it.kind != Kind::Stub);
        before_the_stubs.filter(|it| it.is_work())
    }

    /// The version with work to go back to from the latest one. If the latest was itself restored, the search starts
    /// from where it first appeared, so that going back again leads further back.
    pub fn previous(&self) -> Option<&Version> {
        let latest = self.versions.last()?;
        let is_same_work = |it: &Version| latest.is_work() && it.hash == latest.hash;
        let first = self.versions.iter().position(is_same_work);
        let is_other_work = |it: &&Version| it.is_work() && it.hash != latest.hash;
        let before = first.and_then(|first| self.versions[..first].iter().rfind(is_other_work));
        before.or(self.versions.iter().rfind(is_other_work))
    }

    /// From the latest to the oldest.
    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.versions.iter().rev()
    }

    /// Writes the files of `version` in place of the `present` work. The caller must have saved that with
    /// [`Self::keep`].
    pub fn restore(&self, version: &Version, present: &Work) -> Result<()> {
        let (own, present) = (version.files()?, self.files_in(present)?);
        for (file, source) in &own {
            files::write_if_changed(&self.path_of(file), source)?;
        }
        let mut added = present.keys().filter(|file| !own.contains_key(*file));
        added.try_for_each(|file| files::remove_file(&self.path_of(file)))
    }

    /// The subject's files in `work`. The scratch program is in no [`Work`], so it is read from the disk.
    fn files_in(&self, work: &Work) -> Result<Tree> {
        Ok(match self.subject {
            Subject::Exercise(exercise) => files_of(exercise, work),
            Subject::Scratch => {
                let source = files::if_present(files::read_text(&self.path_of(SCRATCH)))?;
                Tree::from_iter(source.map(|source| (SCRATCH.into(), source)))
            }
        })
    }

    fn stubs(&self) -> Tree {
        match self.subject {
            Subject::Exercise(exercise) => files_of(exercise, &self.course_files.stubs),
            Subject::Scratch => Tree::from([(SCRATCH.into(), SCRATCH_AT_FIRST.into())]),
        }
    }

    fn path_of(&self, file: &str) -> PathBuf {
        let root = &self.course_files.course.root;
        match self.subject {
            Subject::Exercise(exercise) => root.join(exercise.path_of(file)),
            Subject::Scratch => root.join(SCRATCH),
        }
    }

    fn folder(&self) -> PathBuf {
        let state = self.course_files.course.root.join(STATE_FOLDER);
        state.join("history").join(self.name())
    }

    fn add(&mut self, kind: Kind, files: Tree) -> Result<()> {
        let number = self.versions.last().map_or(1, |it| it.number + 1);
        let name = format!(
            "{number}-{}-{}.json",
            kind.word(),
            text::fingerprint_of_files(&files)
        );
        let path = self.folder().join(name);
        let stored = Stored {
            format: FORMAT,
            files,
        };
        files::write_atomically(&path, serde_json::to_string_pretty(&stored)?)?;
        self.versions.extend(Version::at(path));
        self.drop_oldest();
        Ok(())
    }

    fn drop_oldest(&mut self) {
        let last_work = self.versions.iter().rposition(Version::is_work);
        let mut bytes = 0;
        let first_over = self.versions.iter().rposition(|version| {
            bytes += fs::metadata(&version.path).map_or(0, |it| it.len());
            bytes > MAX_BYTES
        });
        let spare = last_work.unwrap_or(self.versions.len() - 1);
        let count = first_over.map_or(0, |it| it + 1).min(spare);
        for version in self.versions.drain(..count) {
            let _ = fs::remove_file(version.path);
        }
    }
}

impl Version {
    /// The version in the file at `path`, going by the file's name.
    fn at(path: PathBuf) -> Option<Version> {
        let name = path.file_name()?.to_str()?.strip_suffix(".json")?;
        let [number, kind, hash] = name.split('-').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Version {
            number: number.parse().ok()?,
            kind: Kind::ALL.into_iter().find(|it| it.word() == kind)?,
            hash: hash.into(),
            path,
        })
    }

    pub fn is_work(&self) -> bool {
        self.kind == Kind::Work
    }

    pub fn age(&self) -> Duration {
        let time = fs::metadata(&self.path).and_then(|it| it.modified());
        time.map_or(Duration::ZERO, |it| it.elapsed().unwrap_or_default())
    }

    /// Reads the files of this version, by their paths in `src`.
    pub fn files(&self) -> Result<Tree> {
        let shown = self.path.display();
        let damaged = format!(
            "{shown} is damaged, or for a newer patience. Choose another version with --version"
        );
        let json = files::read(&self.path)?;
        let stored: Stored = serde_json::from_slice(&json).context(damaged.clone())?;
        let is_plain = |name: &str| !["", ".."].contains(&name) && !name.contains(':');
        let mut names = stored.files.keys().flat_map(|it| it.split(['/', '\\']));
        ensure!(stored.format <= FORMAT && names.all(is_plain), "{damaged}.");
        Ok(stored.files)
    }
}

fn files_of(exercise: &Exercise, work: &Work) -> Tree {
    let files = exercise.files_in(work);
    Tree::from_iter(files.map(|(file, text)| (file.into(), text.into())))
}
