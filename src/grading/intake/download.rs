//! The submissions of a class, in a folder or an archive, and reading each.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::choice::{self, Contents};
use super::entries::{Entry, Storage};
use super::findings::Findings;
use super::limits::ReadError;
use super::names::shown;
use super::search::FileSearch;
use super::uploaders::{self, Submission};
use super::wanted::Wanted;
use super::{crates, earlier_handouts, finder};
use crate::grading::model::{Concern, CourseSystem, HandIn, Reading, Roster, Sources, Uploader};
use crate::text;

/// A download whose entries have been listed. A submission's work is read only by [`Submissions::read`].
pub struct Submissions<'a> {
    wanted: &'a Wanted<'a>,
    /// What [`Wanted::others`] gives.
    others: Wanted<'a>,
    /// By the uploader's id.
    submissions: BTreeMap<String, Submission>,
    /// Each entry that belongs to no student, with the reason. Those left by tools come last.
    pub ignored: Vec<String>,
}

/// What helps to read the entries' names.
#[derive(Clone, Copy)]
pub struct Owners<'a> {
    /// The course system, if the instructor has named it.
    pub system: Option<CourseSystem>,
    /// The known students and teams, which settle names that can be read in two ways.
    pub roster: &'a Roster,
}

impl<'a> Submissions<'a> {
    /// The folder or archive at `path` as a class, with one submission for each uploader. The folders in `skip` are
    /// never read.
    pub fn of_class(
        path: &Path,
        skip: &[&Path],
        wanted: &'a Wanted,
        naming: Owners,
    ) -> Result<Self> {
        let name = shown(&path.display().to_string());
        let top = match Entry::at(path, &[skip, &[&wanted.scratch]].concat())?.storage {
            Storage::File(file) => match Storage::of_archive(&file, wanted) {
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
                    bail!(error.context(format!("cannot read {name}")))
                }
            },
            folder => folder,
        };
        ensure!(
            !top.has_duplicate_paths(),
            "{name} has two entries with one path, and only one of them can be read. Download it \
             again, or unpack it, keep the right one, and give the folder."
        );
        let cannot_list = || format!("cannot list {name}");
        let found = finder::find(wanted, &top).with_context(cannot_list)?;
        let concerns = found.concerns().with_context(cannot_list)?;
        if let Some(sign) = found.sign_of_one_submission() {
            bail!(
                "{name} looks like one submission and not a class, as it holds {}. To add it to a \
                 class, grade it with --one.",
                shown(&sign.name)
            );
        }
        let ignored = found.ignored();
        ensure!(
            !found.submissions.is_empty(),
            "{name} holds no submissions. Give the folder or archive whose entries are the \
             students' work.{}",
            String::from_iter(ignored.iter().take(3).map(|it| format!("\n  {it}")))
        );
        let mut class = Submissions::new(&found.submissions, wanted, naming);
        for submission in class.submissions.values_mut() {
            let entries = submission.uploader.entries.iter();
            let own = entries.filter_map(|entry| concerns.get(entry));
            submission.concerns.extend(own.cloned());
        }
        Ok(Submissions { ignored, ..class })
    }

    /// The folder, archive or file at `path` as one submission.
    pub fn of_one(path: &Path, skip: &[&Path], wanted: &'a Wanted, naming: Owners) -> Result<Self> {
        let entry = Entry::at(path, &[skip, &[&wanted.scratch]].concat())?;
        Ok(Submissions::new(&[entry], wanted, naming))
    }

    fn new(entries: &[Entry], wanted: &'a Wanted, naming: Owners) -> Self {
        Submissions {
            wanted,
            others: wanted.others(),
            submissions: uploaders::enrol(entries, naming.system, naming.roster),
            ignored: Vec::new(),
        }
    }

    /// Everyone who handed something in, sorted by id.
    pub fn uploaders(&self) -> Vec<&Uploader> {
        self.submissions.values().map(|it| &it.uploader).collect()
    }

    /// What one of the [`Self::uploaders`] handed in, and its code if it has any.
    pub fn read(&self, id: &str) -> (HandIn, Option<Sources>) {
        let submission = &self.submissions[id];
        let uploader = submission.uploader.clone();
        let (mut hand_in, sources) = match contents(self.wanted, submission) {
            Ok(files) => {
                let sources = Sources::of(&self.wanted.exercises, &files.work);
                let reading = Reading::Code {
                    work: sources.fingerprint(),
                    tokens: text::fingerprint_of_files(&files.hashes),
                    started: files.started(self.wanted),
                };
                let mut hand_in = HandIn::new(uploader, reading);
                (hand_in.concerns, hand_in.notes) = (files.concerns, files.notes);
                (hand_in, Some(sources))
            }
            Err(reading) => (HandIn::new(uploader, reading), None),
        };
        let earlier = self.left_behind(submission, &hand_in);
        let other = self.other_work(submission, &hand_in);
        hand_in.concerns.extend_from_slice(&submission.concerns);
        hand_in.concerns.extend(earlier.into_iter().chain(other));
        (hand_in, sources)
    }

    /// A concern if an earlier attempt has work on an exercise that the `last` has not started.
    fn left_behind(&self, submission: &Submission, last: &HandIn) -> Option<Concern> {
        let mut search = FileSearch::new(self.wanted);
        for entry in &submission.earlier_attempts {
            // Errors are ignored, as a damaged attempt may be the very reason for the later one.
            let _ = search.entry(entry, 0);
        }
        let earlier = choose_files(self.wanted, search.into_findings()).ok()?;
        let mut names = earlier.started(self.wanted);
        names.retain(|name| !last.started().contains(name));
        let files = names.join(", ");
        (!names.is_empty()).then_some(Concern::EarlierAttempt { files })
    }

    /// A concern if the submission has no work on what is graded, but has some on other exercises of the course.
    fn other_work(&self, submission: &Submission, hand_in: &HandIn) -> Option<Concern> {
        let others = (!hand_in.is_started()).then_some(&self.others)?;
        let exercises = contents(others, submission).ok()?.started(others);
        (!exercises.is_empty()).then_some(Concern::OtherWork { exercises })
    }
}

fn contents(wanted: &Wanted, submission: &Submission) -> Contents {
    if let ([], Some(instead)) = (&submission.uploads[..], submission.instead_of_file) {
        let cause = format!("No file was handed in, only {instead}.");
        return Err(Reading::NoCode { cause });
    }
    let findings = search_uploads(wanted, submission)?;
    // The search may have found out which handout the work is from. If that changes what the files' names mean,
    // search again.
    match (findings.handout.as_ref()).and_then(|it| wanted.in_handout(it)) {
        Some(wanted) => choose_files(&wanted, search_uploads(&wanted, submission)?),
        None => choose_files(wanted, findings),
    }
}

fn search_uploads(wanted: &Wanted, submission: &Submission) -> Result<Findings, Reading> {
    let mut search = FileSearch::new(wanted);
    for (entry, upload) in &submission.uploads {
        search.entry(entry, *upload).map_err(|error| match error {
            ReadError::Grader(error) => Reading::Failed {
                cause: format!("{error:#}"),
            },
            ReadError::BadFile(cause) | ReadError::OverLimit(cause) => Reading::Unreadable {
                cause: format!("{} {cause}.", shown(&entry.name)),
            },
        })?;
    }
    Ok(search.into_findings())
}

fn choose_files(wanted: &Wanted, mut findings: Findings) -> Contents {
    crates::adopt(&mut findings, wanted);
    earlier_handouts::note_lost_work(&mut findings, wanted);
    let mut files = choice::choose(&findings, wanted)?;
    earlier_handouts::account_for(&mut files, findings, wanted);
    Ok(files)
}
