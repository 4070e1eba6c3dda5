//! Who the students of a download are, and which entries are theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use super::entries::{Entry, Storage};
use super::names::{self, NameMatch, shown, without_archive_endings};
use super::search::{FoundSource, Search};
use crate::course::{EXERCISES, Exercise, MANIFEST};
use crate::grading::hand_in::{Student, Timing};
use crate::grading::lms::{self, CourseSystem, EntryName, Upload};

/// The instructor's own files, which often lie beside the submissions.
const PAPERWORK_ENDINGS: [&str; 12] = [
    "csv", "tsv", "xls", "xlsx", "ods", "md", "json", "toml", "yml", "yaml", "lock", "log",
];
const PAPERWORK_STEMS: [&str; 3] = ["readme", "notes", "index"];
/// A lone folder with one of these names holds the class, even if that has only one student.
const WRAPPER_NAMES: [&str; 4] = ["class", "submissions", "download", "downloads"];
const MAX_WRAPPERS: usize = 8;

/// All of one student's entries.
pub struct Submission {
    pub student: Student,
    /// Each with a number that is higher for a later upload.
    pub uploads: Vec<(Entry, u64)>,
    /// What else the student handed in, such as "a link".
    pub instead_of_file: Option<&'static str>,
}

#[derive(Default)]
pub struct Roster {
    /// By the student's id.
    pub submissions: BTreeMap<String, Submission>,
    pub warnings: Vec<String>,
}

/// Finds the level of a download at which the students are.
pub struct StudentFinder<'a> {
    pub exercises: &'a [&'a Exercise],
    pub scratch: &'a Path,
}

impl StudentFinder<'_> {
    pub fn roster(&self, top: &Storage, download_name: &str) -> io::Result<Roster> {
        let mut roster = Roster::default();
        let mut entries = top.children()?;
        for _ in 0..self.wrappers(&entries, MAX_WRAPPERS)? {
            let wrapper = self.submissions(&entries, &mut roster.warnings).remove(0);
            entries = wrapper.storage.children()?;
        }
        if let Some(sign) = entries.iter().find(|it| self.is_inside_a_submission(it)) {
            roster.warnings.push(format!(
                "{download_name} looks like one submission and not a class, as it holds {}. If it is, grade it with --one.",
                shown(&sign.name)
            ));
        }
        let submissions = self.submissions(&entries, &mut roster.warnings);
        roster.enrol(&submissions);
        Ok(roster)
    }

    /// The entries that are submissions, with a warning for each other one that might have been.
    fn submissions(&self, entries: &[Entry], warnings: &mut Vec<String>) -> Vec<Entry> {
        let mut submissions = Vec::new();
        for entry in entries {
            let name = entry.name.as_str();
            if name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name) {
                continue;
            }
            match self.why_ignored(entry) {
                Some(why) => {
                    warnings.push(format!("{} was passed over, as it {why}.", shown(name)));
                }
                None => submissions.push(entry.clone()),
            }
        }
        submissions
    }

    fn why_ignored(&self, entry: &Entry) -> Option<&'static str> {
        if lms::read_name(&entry.name).is_some() {
            None
        } else if names::is_clutter(&entry.name) {
            Some("is named as a backup or a build folder")
        } else if self.holds_results(entry) {
            Some("holds the results of an earlier run")
        } else if !entry.is_folder() && is_paperwork(&entry.name) && !self.holds_work(entry) {
            Some("is no submission")
        } else {
            None
        }
    }

    /// How many folders are wrapped around the class: none if the only folder is a student's.
    fn wrappers(&self, entries: &[Entry], most: usize) -> io::Result<usize> {
        let submissions = self.submissions(entries, &mut Vec::new());
        let [only] = submissions.as_slice() else {
            return Ok(0);
        };
        let is_students = lms::read_name(&only.name).is_some() || self.is_inside_a_submission(only);
        if most == 0 || !only.is_folder() || is_students {
            return Ok(0);
        }
        let inside = only.storage.children()?;
        if inside.iter().any(|it| self.is_inside_a_submission(it)) {
            return Ok(0);
        }
        let further = self.wrappers(&inside, most - 1)?;
        let is_wrapper = further > 0
            || WRAPPER_NAMES.contains(&only.name.to_lowercase().as_str())
            || self.is_a_class(&self.submissions(&inside, &mut Vec::new()));
        Ok(if is_wrapper { further + 1 } else { 0 })
    }

    fn is_a_class(&self, entries: &[Entry]) -> bool {
        let mut students = BTreeSet::new();
        entries.iter().any(|entry| {
            if names::has_archive_ending(&entry.name) || self.holds_work(entry) {
                students.insert(plain_id(entry));
            }
            students.len() > 1 || lms::read_name(&entry.name).is_some()
        })
    }

    /// Whether this is what a submission has at its top, and a class does not: `src`, for example.
    fn is_inside_a_submission(&self, entry: &Entry) -> bool {
        if lms::read_name(&entry.name).is_some() {
            return false;
        }
        let id = plain_id(entry).to_lowercase().replace('-', "_");
        let id = id.strip_prefix("submission_").unwrap_or(&id);
        let is_folder_of = |exercise: &&Exercise| exercise.file.starts_with(&format!("{id}/"));
        let named = names::exercise_named(&entry.name, self.exercises);
        [EXERCISES, MANIFEST, "cargo.toml", "src", "submission"].contains(&id)
            || self.exercises.iter().any(is_folder_of)
            || named.is_some_and(|(_, name_match)| name_match > NameMatch::Loose)
    }

    fn holds_work(&self, entry: &Entry) -> bool {
        let mut search = Search::new(self.exercises, self.scratch);
        // An entry that cannot be searched stays in the class, so that its result gives the cause.
        search.entry(entry, 0).is_err()
            || (search.findings.files.iter()).any(|it| matches!(it.source, FoundSource::Text(_)))
    }

    fn holds_results(&self, entry: &Entry) -> bool {
        let children = entry.storage.children().unwrap_or_default();
        let has = |name| children.iter().any(|child| child.name == name);
        has("grades.csv") && has("results") && !has(EXERCISES) && !self.holds_work(entry)
    }
}

impl Roster {
    pub fn enrol(&mut self, entries: &[Entry]) {
        let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
        // The entries that no course system named, by their id in lower case.
        let mut plain: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
        for (entry, name) in entries.iter().zip(lms::read_names(&names)) {
            let key = plain_id(entry).to_lowercase();
            match name {
                Some(name) => self.enrol_named(entry, &name),
                None => plain.entry(key).or_default().push(entry),
            }
        }
        for namesakes in plain.values() {
            // A tar may hold one entry twice, and that is still one student.
            let students: Vec<_> = namesakes
                .chunk_by(|a, b| a.name == b.name && a.is_folder() == b.is_folder())
                .collect();
            let name = plain_id(namesakes[0]);
            if students.len() == 1 && !self.submissions.contains_key(name) {
                self.enrol_plain(name, namesakes);
                continue;
            }
            let ids = students.iter().map(|it| self.enrol_plain(&it[0].name, it));
            let ids = shown(&ids.collect::<Vec<_>>().join(", "));
            self.warnings.push(format!(
                "Several entries have the name {}, so each is graded as a student of its own: {ids}. If they are one student's, remove those that should not count.",
                shown(name)
            ));
        }
    }

    fn enrol_named(&mut self, entry: &Entry, named: &EntryName) {
        let id = match self.submissions.get(named.id) {
            Some(other) if other.student.system != named.system => format!("{} (2)", named.id),
            _ => named.id.to_string(),
        };
        let name = Some(named.student).filter(|name| !name.is_empty());
        let submission = self.submission(&id, name.unwrap_or(named.id), named.system, entry);
        if let Some(late) = named.late {
            let late = late || submission.student.timing == Timing::Flag { late: true };
            submission.student.timing = Timing::Flag { late };
        }
        match named.upload {
            Upload::File { order, .. } => submission.uploads.push((entry.clone(), order)),
            Upload::NoFile(what) => drop(submission.instead_of_file.get_or_insert(what)),
        }
    }

    /// Enrols a student under `wanted`, with a number if that id is taken, and returns the id.
    fn enrol_plain(&mut self, wanted: &str, entries: &[&Entry]) -> String {
        let (mut id, mut number) = (wanted.to_string(), 1);
        while self.submissions.contains_key(&id) {
            number += 1;
            id = format!("{wanted} ({number})");
        }
        for &entry in entries {
            let submission = self.submission(&id, plain_id(entry), CourseSystem::None, entry);
            submission.uploads.push((entry.clone(), 0));
        }
        id
    }

    /// The submission with this id, which is created if need be, with `entry` listed in it.
    fn submission(
        &mut self,
        id: &str,
        name: &str,
        system: CourseSystem,
        entry: &Entry,
    ) -> &mut Submission {
        let submission = self.submissions.entry(id.into()).or_insert(Submission {
            student: Student {
                id: id.into(),
                name: name.into(),
                system,
                entries: Vec::new(),
                timing: Timing::Unknown,
            },
            uploads: Vec::new(),
            instead_of_file: None,
        });
        if !submission.student.entries.contains(&entry.name) {
            submission.student.entries.push(entry.name.clone());
        }
        submission
    }
}

/// The id of a student whose entry no course system has named.
fn plain_id(entry: &Entry) -> &str {
    match entry.is_folder() {
        true => &entry.name,
        false => without_archive_endings(&entry.name),
    }
}

fn is_paperwork(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).to_lowercase();
    PAPERWORK_ENDINGS.contains(&names::ending(name).as_str())
        || PAPERWORK_STEMS.contains(&stem.as_str())
}
