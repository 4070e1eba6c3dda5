//! Who the students of a download are, and which entries are theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use super::download::{Download, Entry, Place};
use super::names::{self, Likeness, shown, without_archive_endings};
use super::search::{Search, What};
use super::systems::{self, Holds, Label};
use crate::course::{EXERCISES, Exercise, MANIFEST};
use crate::grading::hand_in::{CourseSystem, Student, Timing};

/// The instructor's own files, which often lie beside the submissions.
const PAPERWORK_ENDINGS: [&str; 12] = [
    "csv", "tsv", "xls", "xlsx", "ods", "md", "json", "toml", "yml", "yaml", "lock", "log",
];
const PAPERWORK_STEMS: [&str; 3] = ["readme", "notes", "index"];
/// Nobody's name, so a folder that is called so wraps the class even if that has one student.
const CLASS_NAMES: [&str; 4] = ["class", "submissions", "download", "downloads"];
const MAX_WRAPPERS: usize = 8;

/// One of a student's entries.
pub enum Part {
    Upload { entry: Entry, order: u64 },
    NoFile(&'static str),
}

#[derive(Default)]
pub struct Roster {
    pub students: BTreeMap<String, (Student, Vec<Part>)>,
    pub warnings: Vec<String>,
}

pub struct Survey<'a> {
    pub download: &'a Download,
    pub exercises: &'a [&'a Exercise],
    pub scratch: &'a Path,
}

impl Survey<'_> {
    pub fn roster(&self, top: &Place, class_name: &str) -> io::Result<Roster> {
        let mut roster = Roster::default();
        let mut entries = self.download.children(top)?;
        for _ in 0..self.wrappers(&entries, MAX_WRAPPERS)? {
            let wrapper = self.submissions(&entries, &mut roster.warnings).remove(0);
            entries = self.download.children(&wrapper.place)?;
        }
        if let Some(sign) = entries
            .iter()
            .find(|entry| self.is_part_of_a_submission(entry))
        {
            roster.warnings.push(format!(
                "{class_name} looks like one submission and not a class, as it holds {}. If it is, grade it with --one.",
                shown(&sign.name)
            ));
        }
        let submissions = self.submissions(&entries, &mut roster.warnings);
        roster.enrol(submissions);
        Ok(roster)
    }

    /// The entries that are submissions, with a warning for each other one that might have been.
    fn submissions(&self, entries: &[Entry], warnings: &mut Vec<String>) -> Vec<Entry> {
        let mut submissions = Vec::new();
        for entry in entries {
            let name = entry.name.as_str();
            let why = if systems::label(name).is_some() && !name.starts_with('.') {
                None
            } else if name.starts_with('.')
                || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
            {
                continue;
            } else if names::is_clutter(name) {
                Some("is named as a backup or a build folder")
            } else if self.holds_results(entry) {
                Some("holds the results of an earlier run")
            } else if !entry.is_folder() && is_paperwork(name) && !self.holds_work(entry) {
                Some("is no submission")
            } else {
                None
            };
            match why {
                Some(why) => {
                    warnings.push(format!("{} was passed over, as it {why}.", shown(name)))
                }
                None => submissions.push(entry.clone()),
            }
        }
        submissions
    }

    /// How many folders are wrapped around the class: none if the only folder is a student's.
    fn wrappers(&self, entries: &[Entry], most: usize) -> io::Result<usize> {
        let submissions = self.submissions(entries, &mut Vec::new());
        let [only] = submissions.as_slice() else {
            return Ok(0);
        };
        let is_students =
            systems::label(&only.name).is_some() || self.is_part_of_a_submission(only);
        if most == 0 || !only.is_folder() || is_students {
            return Ok(0);
        }
        let inside = self.download.children(&only.place)?;
        if inside
            .iter()
            .any(|entry| self.is_part_of_a_submission(entry))
        {
            return Ok(0);
        }
        let further = self.wrappers(&inside, most - 1)?;
        let is_wrapper = further > 0
            || CLASS_NAMES.contains(&only.name.to_lowercase().as_str())
            || self.is_a_class(&self.submissions(&inside, &mut Vec::new()));
        Ok(if is_wrapper { further + 1 } else { 0 })
    }

    fn is_a_class(&self, entries: &[Entry]) -> bool {
        let mut students = BTreeSet::new();
        entries.iter().any(|entry| {
            if names::has_archive_ending(&entry.name) || self.holds_work(entry) {
                students.insert(plain_id(entry));
            }
            students.len() > 1 || systems::label(&entry.name).is_some()
        })
    }

    /// Whether this is what a submission has at its top, and a class does not.
    fn is_part_of_a_submission(&self, entry: &Entry) -> bool {
        if systems::label(&entry.name).is_some() {
            return false;
        }
        let id = plain_id(entry).to_lowercase().replace('-', "_");
        let id = id.strip_prefix("submission_").unwrap_or(&id);
        let is_folder_of = |exercise: &&Exercise| exercise.file.starts_with(&format!("{id}/"));
        let named = names::exercise_named(&entry.name, self.exercises);
        [EXERCISES, MANIFEST, "cargo.toml", "src", "submission"].contains(&id)
            || self.exercises.iter().any(is_folder_of)
            || named.is_some_and(|(_, likeness)| likeness > Likeness::Loose)
    }

    fn holds_work(&self, entry: &Entry) -> bool {
        let mut search = Search::new(self.exercises, self.scratch);
        // What cannot be searched is left in the class, so that its result names the cause.
        search.entry(self.download, entry, 0).is_err()
            || search
                .findings
                .finds
                .iter()
                .any(|find| matches!(find.what, What::Source { .. }))
    }

    fn holds_results(&self, entry: &Entry) -> bool {
        let children = self.download.children(&entry.place).unwrap_or_default();
        let has = |name| children.iter().any(|child| child.name == name);
        has("grades.csv") && has("results") && !has(EXERCISES) && !self.holds_work(entry)
    }
}

impl Roster {
    pub fn enrol(&mut self, entries: Vec<Entry>) {
        let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
        // By the name as well as the kind, as a tar may hold one entry twice.
        let mut plain: BTreeMap<(&str, bool), Vec<&Entry>> = BTreeMap::new();
        for (entry, label) in entries.iter().zip(systems::labels(&names)) {
            match label {
                Some(label) => self.enrol_labelled(entry, &label),
                None => plain
                    .entry((&entry.name, entry.is_folder()))
                    .or_default()
                    .push(entry),
            }
        }
        let mut namesakes: BTreeMap<String, Vec<&[&Entry]>> = BTreeMap::new();
        for entries in plain.values() {
            namesakes
                .entry(plain_id(entries[0]).to_lowercase())
                .or_default()
                .push(entries);
        }
        for group in namesakes.values() {
            let is_alone = group.len() == 1 && !self.students.contains_key(plain_id(group[0][0]));
            let ids: Vec<String> = group
                .iter()
                .map(|entries| self.enrol_plain(entries, is_alone))
                .collect();
            if !is_alone {
                self.warnings.push(format!(
                    "Several entries have the name {}, so each is graded as a student of its own: {}. If they are one student's, remove those that should not count.",
                    shown(plain_id(group[0][0])),
                    shown(&ids.join(", "))
                ));
            }
        }
    }

    fn enrol_labelled(&mut self, entry: &Entry, label: &Label) {
        let taken = self.students.get(label.id);
        let id = match taken.is_some_and(|(other, _)| other.system != label.system) {
            true => format!("{} (2)", label.id),
            false => label.id.to_string(),
        };
        let (student, parts) = self.students.entry(id.clone()).or_insert_with(|| {
            let name = if label.name.is_empty() {
                label.id
            } else {
                label.name
            };
            (student(id, name, label.system), Vec::new())
        });
        if label.system == CourseSystem::Canvas {
            let late = label.late || student.timing == Timing::Flag { late: true };
            student.timing = Timing::Flag { late };
        }
        if !student.entries.contains(&entry.name) {
            student.entries.push(entry.name.clone());
        }
        parts.push(match label.holds {
            Holds::File(_) => Part::Upload {
                entry: entry.clone(),
                order: label.upload,
            },
            Holds::NoFile(instead) => Part::NoFile(instead),
        });
    }

    fn enrol_plain(&mut self, entries: &[&Entry], is_alone: bool) -> String {
        let name = plain_id(entries[0]);
        let wanted = if is_alone { name } else { &entries[0].name };
        let mut id = wanted.to_string();
        for number in 2.. {
            if !self.students.contains_key(&id) {
                break;
            }
            id = format!("{wanted} ({number})");
        }
        let mut student = student(id.clone(), name, CourseSystem::None);
        student.entries.push(entries[0].name.clone());
        let parts = entries.iter().map(|&entry| Part::Upload {
            entry: entry.clone(),
            order: 0,
        });
        self.students.insert(id.clone(), (student, parts.collect()));
        id
    }
}

fn student(id: String, name: &str, system: CourseSystem) -> Student {
    Student {
        id,
        name: name.to_string(),
        system,
        entries: Vec::new(),
        timing: Timing::Unknown,
    }
}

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
