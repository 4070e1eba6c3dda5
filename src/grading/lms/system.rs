//! What every course system has to say about its names and sheets.

use anyhow::Result;
use jiff::civil::DateTime;

use super::layout::GradebookLayout;
use crate::grading::model::names::letters_of;
use crate::grading::model::{
    CourseSystem, GradebookOptions, Roster, Student, Terms, Timing, Uploader,
};
use crate::grading::sheet::Sheet;

/// The headings under which the systems and people list students, the likeliest first.
pub const ID_HEADINGS: [&str; 14] = [
    "canvas user id",
    "identifier",
    "username",
    "id",
    "student",
    "student id",
    "user id",
    "login id",
    "login",
    "sis user id",
    "sis login id",
    "id number",
    "email address",
    "email",
];

/// How a course system names its downloads, lays out its gradebook and takes feedback back.
pub trait Lms: Sync {
    fn system(&self) -> CourseSystem;

    /// What the name of an entry says, if this system surely gave that name.
    fn read_name<'a>(&self, entry: &'a str) -> Option<EntryName<'a>>;

    /// Reads the names of all the entries of a download from this system. Together, they may settle names that are
    /// doubtful alone.
    fn read_names<'a>(&self, entries: &[&'a str], _: &Roster) -> Vec<Option<EntryName<'a>>> {
        entries.iter().map(|entry| self.read_name(entry)).collect()
    }

    /// Forgets the names that may be ordinary ones, for when nobody has said which system the download is from.
    fn keep_credible(&self, _: &mut [Option<EntryName>]) {}

    /// What an [`Upload::Receipt`] with this text says.
    fn read_receipt(&self, _text: &str) -> Receipt {
        Receipt::default()
    }

    /// The path in `feedback.zip` by which the system finds whoever uploaded `entry`.
    fn feedback_path(&self, _: &Uploader, _entry: &str) -> Option<String> {
        None
    }

    /// The path in `feedback.zip` for a member of a team who has uploaded nothing.
    fn member_feedback_path(&self, _: &Student) -> Option<String> {
        None
    }

    fn is_gradebook_header(&self, cells: &[String], options: &GradebookOptions) -> bool;

    /// Finds the columns and the students in this system's gradebook. Any times are read in the zone of `terms`.
    fn gradebook_layout(
        &self,
        sheet: &Sheet,
        options: &GradebookOptions,
        terms: Option<&Terms>,
    ) -> Result<GradebookLayout>;

    /// Whether the system writes this in the gradebook's cell while there is no mark.
    fn is_placeholder(&self, _cell: &str) -> bool {
        false
    }

    /// The team of each row of the gradebook, if it lists teams.
    fn teams<'a>(&self, _: &'a Sheet, _class: &[&Uploader]) -> Vec<Option<&'a str>> {
        Vec::new()
    }
}

/// What a course system put in the name of an entry of its download.
#[derive(Clone, Debug)]
pub struct EntryName<'a> {
    pub system: CourseSystem,
    pub id: &'a str,
    /// The name of the student or the group. Blackboard gives only the username.
    pub student: &'a str,
    /// Whether the work is marked late. It is `None` if this system's names do not say.
    pub late: Option<bool>,
    /// When the attempt was made, if the download may hold several.
    pub attempt: Option<DateTime>,
    /// Higher for a later upload of a file, or 0 if the name does not say.
    pub order: u64,
    /// Whether the name can also be read with another student's id.
    pub is_ambiguous: bool,
    pub upload: Upload<'a>,
}

impl<'a> EntryName<'a> {
    pub fn new(system: CourseSystem, id: &'a str, student: &'a str, upload: Upload<'a>) -> Self {
        EntryName {
            system,
            id,
            student,
            late: None,
            attempt: None,
            order: 0,
            is_ambiguous: false,
            upload,
        }
    }
}

/// What a course system wrote about one attempt.
#[derive(Default)]
pub struct Receipt {
    /// The student's id and name.
    pub student: Option<(String, String)>,
    pub timing: Option<Timing>,
}

/// What an entry of a download is.
#[derive(Clone, Copy, Debug)]
pub enum Upload<'a> {
    /// Has the student's own name for the file, which is empty for a folder.
    File(&'a str),
    /// What came instead of a file, such as "a link".
    NoFile(&'static str),
    /// The system's own note about an attempt.
    Receipt,
}

pub const TYPED_TEXT: Upload = Upload::NoFile("text typed into the course system");

/// The columns that have one of `names`, in the order of those. Only letters and digits count.
pub fn columns_called(header: &[String], names: &[&str]) -> Vec<usize> {
    let header: Vec<String> = header.iter().map(|cell| letters_of(cell)).collect();
    let column = |name: &&str| header.iter().position(|cell| *cell == letters_of(name));
    names.iter().filter_map(column).collect()
}
