//! Which entries of a download are submissions, and why the others are ignored.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::course_folders::is_course_folder;
use super::entries::{Entry, Storage};
use super::findings::FoundSource;
use super::names::{self, NameMatch, shown};
use super::renames::Renames;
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

/// The entries at the level of the download where the students are.
pub struct Found {
    pub submissions: Vec<Entry>,
    pub ignored: Vec<Ignored>,
    /// By an entry's name, why that entry may not be one student's work.
    pub concerns: BTreeMap<String, Concern>,
    /// The name of an entry such as `src`, which suggests that this is one submission and not a class. It is `None` if
    /// any other entry may be a student's.
    pub sign_of_one_submission: Option<String>,
}

pub struct Ignored {
    name: String,
    why: WhyIgnored,
}

/// From the most to the least likely to be somebody's submission.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum WhyIgnored {
    Paperwork,
    Backup,
    EarlierResults,
    Output,
    Hidden,
    LeftByTool,
}

impl WhyIgnored {
    fn in_words(self) -> &'static str {
        match self {
            WhyIgnored::Paperwork => "is no submission",
            WhyIgnored::Backup => {
                "is named as a backup or a build folder, and has no exercise file"
            }
            WhyIgnored::EarlierResults => "holds the results of an earlier run",
            WhyIgnored::Output => "is a folder that this run writes to",
            WhyIgnored::Hidden => "is hidden, and has no exercise file",
            WhyIgnored::LeftByTool => "was left by a tool",
        }
    }
}

impl Ignored {
    pub fn in_words(&self) -> String {
        format!("{}: {}", shown(&self.name), self.why.in_words())
    }
}

/// Finds the submissions in the folder `top`, looking through any folders that only wrap the class.
pub fn find(wanted: &Wanted, top: &Storage) -> io::Result<Found> {
    let renames = wanted.renames(None);
    let finder = Finder { wanted, renames };
    let mut ignored = Vec::new();
    let mut entries = top.children()?;
    for _ in 0..finder.wrappers(&entries, MAX_WRAPPERS)? {
        let wrapper = finder.submissions_in(&entries, &mut ignored).remove(0);
        entries = wrapper.storage.children()?;
    }
    let submissions = finder.submissions_in(&entries, &mut ignored);
    ignored.sort_by_key(|entry| entry.why);
    let sign = entries.iter().find(|it| finder.is_inside_a_submission(it));
    let sign = sign.filter(|_| finder.possible_students(&submissions) == 0);

    let mut concerns = BTreeMap::new();
    for Entry { name, .. } in &submissions {
        if names::is_clutter_and_no_student(name) {
            concerns.insert(name.clone(), Concern::MayBeABackup { entry: shown(name) });
        }
    }
    if let [only] = submissions.as_slice()
        && lms::read_name(&only.name).is_none()
    {
        let inside = finder.submissions_in(&only.storage.children()?, &mut Vec::new());
        let with_work = inside.iter().filter(|it| finder.holds_work(it));
        if finder.possible_students(&inside) > 0
            && with_work.map(plain_id).collect::<BTreeSet<_>>().len() > 1
        {
            let entry = shown(&only.name);
            concerns.insert(only.name.clone(), Concern::MayBeAClass { entry });
        }
    }
    Ok(Found {
        sign_of_one_submission: sign.map(|entry| entry.name.clone()),
        submissions,
        ignored,
        concerns,
    })
}

struct Finder<'a> {
    wanted: &'a Wanted<'a>,
    renames: Renames,
}

impl Finder<'_> {
    /// The entries that are submissions. Every other one is added to `ignored`.
    fn submissions_in(&self, entries: &[Entry], ignored: &mut Vec<Ignored>) -> Vec<Entry> {
        let mut submissions = Vec::new();
        for entry in entries {
            let name = entry.name.clone();
            match self.why_ignored(entry) {
                Some(why) => ignored.push(Ignored { name, why }),
                None => submissions.push(entry.clone()),
            }
        }
        submissions
    }

    /// Why `entry` is no submission, if it is none. A student may have any name, so an entry that holds work is ignored
    /// only if a tool or this run made it.
    fn why_ignored(&self, entry: &Entry) -> Option<WhyIgnored> {
        use WhyIgnored::*;
        let name = entry.name.as_str();
        let why = match entry.storage {
            Storage::Skipped => return Some(Output),
            _ if names::is_tool_folder(name) => return Some(LeftByTool),
            _ if name == "target" && has_child(entry, "CACHEDIR.TAG") => {
                return Some(LeftByTool);
            }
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

    /// How many folders are wrapped around the class: none if the only folder is a student's.
    fn wrappers(&self, entries: &[Entry], most: usize) -> io::Result<usize> {
        let submissions = self.submissions_in(entries, &mut Vec::new());
        let [only] = submissions.as_slice() else {
            return Ok(0);
        };
        let is_students = lms::read_name(&only.name).is_some() || self.is_inside_a_submission(only);
        if most == 0 || !only.is_folder() || is_students {
            return Ok(0);
        }
        let inside = only.storage.children()?;
        let candidates = self.submissions_in(&inside, &mut Vec::new());
        let has_wrapper_name = WRAPPER_NAMES.contains(&only.name.to_lowercase().as_str());
        if inside.iter().any(|it| self.is_inside_a_submission(it)) {
            // Among other students, one may be called `src`.
            let needed = if has_wrapper_name { 1 } else { 2 };
            let is_manifest = |entry: &Entry| entry.name == MANIFEST || entry.name == "Cargo.toml";
            let has_students = || self.possible_students(&candidates) >= needed;
            return Ok(usize::from(
                !inside.iter().any(is_manifest) && has_students(),
            ));
        }
        let further = self.wrappers(&inside, most - 1)?;
        let is_wrapper = further > 0 || has_wrapper_name || self.is_a_class(&candidates);
        Ok(if is_wrapper { further + 1 } else { 0 })
    }

    /// How many of `entries` hold work and have a name that no part of a course has, up to two.
    fn possible_students(&self, entries: &[Entry]) -> usize {
        let is_part = |it: &Entry| self.is_inside_a_submission(it) || is_course_folder(&it.name);
        let others = entries.iter().filter(|it| !is_part(it));
        others.filter(|it| self.holds_work(it)).take(2).count()
    }

    /// Whether `entries` are the work of several students, or a course system has named one of them.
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
        let named = names::exercise_named(&entry.name, &self.wanted.exercises);
        [EXERCISES, MANIFEST, "cargo.toml", "src", "submission"].contains(&id)
            || self.wanted.exercises.iter().any(is_folder_of)
            || named.is_some_and(|(_, name_match)| name_match > NameMatch::Loose)
    }

    fn holds_work(&self, entry: &Entry) -> bool {
        let mut search = FileSearch::new(self.wanted, &self.renames);
        // An entry that cannot be searched stays in the class, so that its result gives the cause.
        if search.entry(entry, 0).is_err() {
            return true;
        }
        let found = search.into_findings();
        (found.files.iter()).any(|it| matches!(it.source, FoundSource::Text(_)))
            || (found.crate_files.iter())
                .any(|(location, _)| names::crate_root(&location.path).is_some())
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
