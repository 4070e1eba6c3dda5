//! Which entries of a download are submissions, and why the others are ignored.

use std::collections::BTreeMap;
use std::io;

use derive_more::Display;
use itertools::Itertools;

use super::course_folders::is_course_folder;
use super::entries::{Entry, Storage};
use super::names::{self, NameMatch, shown};
use super::search::FileSearch;
use super::uploaders::plain_id;
use super::wanted::Wanted;
use crate::course::{EXERCISES, Exercise, MANIFEST};
use crate::grading::lms;
use crate::grading::model::Concern;
use crate::grading::model::file_names::ending;

/// The instructor's own files, which often lie beside the submissions.
const PAPERWORK_ENDINGS: [&str; 12] = [
    "csv", "tsv", "xls", "xlsx", "ods", "md", "json", "toml", "yml", "yaml", "lock", "log",
];
const PAPERWORK_STEMS: [&str; 3] = ["readme", "notes", "index"];
/// A lone folder with one of these names holds the class, even if that has only one student.
const WRAPPER_NAMES: [&str; 4] = ["class", "submissions", "download", "downloads"];
const MAX_WRAPPERS: usize = 8;

/// One folder of a download, taken as the one where the students are.
pub struct Level<'a> {
    wanted: &'a Wanted<'a>,
    entries: Vec<Entry>,
    pub submissions: Vec<Entry>,
    /// The names of the other entries, here and in the folders around this one.
    ignored: Vec<(String, WhyIgnored)>,
}

/// From the most to the least likely to be somebody's submission.
#[derive(Clone, Copy, Display, PartialEq, Eq, PartialOrd, Ord)]
enum WhyIgnored {
    #[display("is no submission")]
    Paperwork,
    #[display("is named as a backup or a build folder, and has no exercise file")]
    Backup,
    #[display("holds the results of an earlier run")]
    EarlierResults,
    #[display("is a folder that this run writes to")]
    Output,
    #[display("is hidden, and has no exercise file")]
    Hidden,
    #[display("was left by a tool")]
    LeftByTool,
}

/// Finds the submissions in the folder `top`, looking through any folders that only wrap the class.
pub fn find<'a>(wanted: &'a Wanted, top: &Storage) -> io::Result<Level<'a>> {
    let top = Level::new(wanted, top, Vec::new())?;
    Ok(top.wrapped_class(MAX_WRAPPERS)?.unwrap_or(top))
}

impl<'a> Level<'a> {
    fn new(
        wanted: &'a Wanted,
        folder: &Storage,
        ignored: Vec<(String, WhyIgnored)>,
    ) -> io::Result<Self> {
        let mut level = Level {
            wanted,
            entries: folder.children()?,
            submissions: Vec::new(),
            ignored,
        };
        for entry in &level.entries {
            match level.why_ignored(entry) {
                Some(why) => level.ignored.push((entry.name.clone(), why)),
                None => level.submissions.push(entry.clone()),
            }
        }
        level.ignored.sort_by_key(|(_, why)| *why);
        Ok(level)
    }

    /// Each ignored entry with its reason, in words.
    pub fn ignored(&self) -> Vec<String> {
        let in_words = |(name, why): &(String, _)| format!("{}: {why}", shown(name));
        self.ignored.iter().map(in_words).collect()
    }

    /// An entry such as `src`, which suggests that this is one submission and not a class. It is `None` if any other
    /// entry may be a student's.
    pub fn sign_of_one_submission(&self) -> Option<&Entry> {
        let sign = self
            .entries
            .iter()
            .find(|it| self.is_inside_a_submission(it));
        sign.filter(|_| self.possible_students() == 0)
    }

    /// By an entry's name, why that entry may not be one student's work.
    pub fn concerns(&self) -> io::Result<BTreeMap<&String, Concern>> {
        let mut concerns = BTreeMap::new();
        for Entry { name, .. } in &self.submissions {
            if names::is_clutter_and_no_student(name) {
                concerns.insert(name, Concern::MayBeABackup { entry: shown(name) });
            }
        }
        if let [Entry { name, storage }] = self.submissions.as_slice()
            && lms::read_name(name).is_none()
        {
            let inside = Level::new(self.wanted, storage, Vec::new())?;
            let with_work = inside.submissions.iter().filter(|it| self.holds_work(it));
            if inside.possible_students() > 0 && !with_work.map(plain_id).all_equal() {
                concerns.insert(name, Concern::MayBeAClass { entry: shown(name) });
            }
        }
        Ok(concerns)
    }

    /// The class inside this level's only folder, at `most` so many folders down. There is none if that folder is a
    /// student's.
    fn wrapped_class(&self, most: usize) -> io::Result<Option<Self>> {
        let [only] = self.submissions.as_slice() else {
            return Ok(None);
        };
        let is_students = lms::read_name(&only.name).is_some() || self.is_inside_a_submission(only);
        if most == 0 || !only.is_folder() || is_students {
            return Ok(None);
        }
        let inside = Level::new(self.wanted, &only.storage, self.ignored.clone())?;
        let has_wrapper_name = WRAPPER_NAMES.contains(&only.name.to_lowercase().as_str());
        let is_class = if (inside.entries.iter()).any(|it| self.is_inside_a_submission(it)) {
            // Among other students, one may be called `src`.
            let needed = if has_wrapper_name { 1 } else { 2 };
            let is_manifest = |entry: &Entry| entry.name == MANIFEST || entry.name == "Cargo.toml";
            !inside.entries.iter().any(is_manifest) && inside.possible_students() >= needed
        } else if let Some(further) = inside.wrapped_class(most - 1)? {
            return Ok(Some(further));
        } else {
            has_wrapper_name || inside.is_a_class()
        };
        Ok(is_class.then_some(inside))
    }

    /// Why `entry` is no submission, if it is none. A student may have any name, so an entry that holds work is ignored
    /// only if a tool or this run made it.
    fn why_ignored(&self, entry: &Entry) -> Option<WhyIgnored> {
        use WhyIgnored::*;
        let name = entry.name.as_str();
        let why = match entry.storage {
            Storage::Skipped => return Some(Output),
            _ if names::is_tool_folder(name) => return Some(LeftByTool),
            _ if name == "target" && has_child(entry, "CACHEDIR.TAG") => return Some(LeftByTool),
            // macOS puts a `._NAME` beside each file, whatever that is called.
            _ if name.starts_with("._") && !entry.is_folder() => LeftByTool,
            _ if lms::read_name(name).is_some() => return None,
            _ if [".DS_Store", "Thumbs.db", "desktop.ini"].contains(&name) => LeftByTool,
            _ if name.starts_with('.') => Hidden,
            _ if names::is_clutter(name) => Backup,
            _ if holds_results(entry) => EarlierResults,
            _ if !entry.is_folder() && is_paperwork(name) => Paperwork,
            _ => return None,
        };
        (!self.holds_work(entry)).then_some(why)
    }

    /// How many submissions hold work and have a name that no part of a course has, up to two.
    fn possible_students(&self) -> usize {
        let is_part = |it: &Entry| self.is_inside_a_submission(it) || is_course_folder(&it.name);
        let others = self.submissions.iter().filter(|it| !is_part(it));
        others.filter(|it| self.holds_work(it)).take(2).count()
    }

    /// Whether the submissions are the work of several students, or a course system has named one of them.
    fn is_a_class(&self) -> bool {
        let may_be_work = |it: &&Entry| names::has_archive_ending(&it.name) || self.holds_work(it);
        let mut students = self.submissions.iter().filter(may_be_work).map(plain_id);
        let is_named = |entry: &Entry| lms::read_name(&entry.name).is_some();
        self.submissions.iter().any(is_named) || !students.all_equal()
    }

    /// Whether this is what a submission has at its top, and a class does not: `src`, for example.
    fn is_inside_a_submission(&self, entry: &Entry) -> bool {
        if lms::read_name(&entry.name).is_some() {
            return false;
        }
        let id = plain_id(entry).to_lowercase().replace('-', "_");
        let id = id.strip_prefix("submission_").unwrap_or(&id);
        let is_folder_of = |exercise: &&Exercise| exercise.file.starts_with(&format!("{id}/"));
        let named = names::exercise_named(&entry.name, &self.wanted.exercises);
        [EXERCISES, MANIFEST, "cargo.toml", "src", "submission"].contains(&id)
            || self.wanted.exercises.iter().any(is_folder_of)
            || named.is_some_and(|(_, name_match)| name_match > NameMatch::Loose)
    }

    fn holds_work(&self, entry: &Entry) -> bool {
        let mut search = FileSearch::new(self.wanted);
        // An entry that cannot be searched stays in the class, so that its result gives the cause.
        if search.entry(entry, 0).is_err() {
            return true;
        }
        let found = search.into_findings();
        found.files.iter().any(|it| it.text().is_some())
            || (found.crate_files.iter()).any(|(at, _)| names::crate_root(&at.path).is_some())
    }
}

/// Whether this looks like the output folder of an earlier run.
fn holds_results(entry: &Entry) -> bool {
    has_child(entry, "grades.csv") && has_child(entry, "results") && !has_child(entry, EXERCISES)
}

fn has_child(entry: &Entry, name: &str) -> bool {
    let children = entry.storage.children().unwrap_or_default();
    children.iter().any(|child| child.name == name)
}

fn is_paperwork(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).to_lowercase();
    PAPERWORK_ENDINGS.contains(&ending(name).as_str()) || PAPERWORK_STEMS.contains(&stem.as_str())
}
