//! Course systems, also called learning management systems: one module for each.
//!
//! To add one, implement [`Lms`] in a new module, and name it in [`CourseSystem`] and [`SYSTEMS`].
//! Gradescope is different: it has no download, and calls the grader for each submission.

mod canvas;
pub mod gradebook;
pub mod gradescope;
mod moodle;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::hand_in::Student;
use super::lateness::DeadlineTerms;
use super::sheet::Sheet;
use gradebook::{GradebookLayout, GradebookOptions};

/// Stored in result files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CourseSystem {
    /// A plain folder or archive.
    None,
    Canvas,
    Moodle,
    Gradescope,
}

/// If two could match, the first wins for an entry's name, and the last for a sheet's header.
pub const SYSTEMS: [&dyn Lms; 2] = [&moodle::Moodle, &canvas::Canvas];

/// How a course system names its downloads, lays out its gradebook and takes feedback back.
pub trait Lms: Sync {
    fn system(&self) -> CourseSystem;

    /// What the name of an entry says, if this system surely gave that name.
    fn read_name<'a>(&self, entry: &'a str) -> Option<EntryName<'a>>;

    /// The same for all the entries of a download, which together may settle doubtful names.
    fn read_names<'a>(&self, entries: &[&'a str]) -> Vec<Option<EntryName<'a>>> {
        entries.iter().map(|entry| self.read_name(entry)).collect()
    }

    /// The path in `feedback.zip` by which the system finds the student, from their `entry`.
    fn feedback_path(&self, student: &Student, entry: &str) -> Option<String>;

    fn is_gradebook_header(&self, cells: &[String], options: &GradebookOptions) -> bool;

    /// `terms` are those of the class's deadline, in whose zone any times are read.
    fn gradebook_layout(
        &self,
        sheet: &Sheet,
        options: &GradebookOptions,
        terms: Option<&DeadlineTerms>,
    ) -> Result<GradebookLayout>;

    /// What the instructor can do if it is not known when some work came.
    fn untimed_advice(&self) -> Option<&'static str> {
        None
    }

    /// What the instructor should know once a late penalty is charged.
    fn penalty_warning(&self) -> Option<&'static str> {
        None
    }
}

impl CourseSystem {
    pub fn lms(self) -> Option<&'static dyn Lms> {
        SYSTEMS.into_iter().find(|lms| lms.system() == self)
    }
}

/// What a course system put in the name of an entry of its download.
#[derive(Clone, Debug)]
pub struct EntryName<'a> {
    pub system: CourseSystem,
    pub id: &'a str,
    pub student: &'a str,
    /// `None` if this system's names do not say.
    pub late: Option<bool>,
    pub upload: Upload<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Upload<'a> {
    File {
        /// The student's own name for the file. It is empty for a folder.
        name: &'a str,
        /// Higher for a later upload.
        order: u64,
    },
    /// What came instead of a file, such as "a link".
    NoFile(&'static str),
}

const TYPED_TEXT: Upload = Upload::NoFile("text typed into the course system");

pub fn read_name(entry: &str) -> Option<EntryName<'_>> {
    SYSTEMS.iter().find_map(|lms| lms.read_name(entry))
}

pub fn read_names<'a>(entries: &[&'a str]) -> Vec<Option<EntryName<'a>>> {
    let by_system = SYSTEMS.map(|lms| lms.read_names(entries));
    let first_match = |index: usize| by_system.iter().find_map(|names| names[index].clone());
    (0..entries.len()).map(first_match).collect()
}

/// A file's name without what a course system put before it.
pub fn students_own_name(entry: &str) -> &str {
    match read_name(entry).map(|name| name.upload) {
        Some(Upload::File { name, .. }) => name,
        _ => entry,
    }
}
