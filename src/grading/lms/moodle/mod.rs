//! Moodle: the names in its download, and its offline grading worksheet.

mod timing;
mod worksheet;

use anyhow::Result;

use super::gradebook::{GradebookLayout, GradebookOptions, SheetTimings};
use super::{CourseSystem, EntryName, Lms, TYPED_TEXT, Upload};
use crate::grading::hand_in::Student;
use crate::grading::intake::is_number;
use crate::grading::lateness::DeadlineTerms;
use crate::grading::sheet::Sheet;

pub struct Moodle;

impl Lms for Moodle {
    fn system(&self) -> CourseSystem {
        CourseSystem::Moodle
    }

    /// Reads `<name>_<participant id>_assignsubmission_<plugin>[_<file>]`.
    fn read_name<'a>(&self, entry: &'a str) -> Option<EntryName<'a>> {
        let (who, what) = entry.split_once("_assignsubmission_")?;
        let (student, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
        let upload = match what.split_once('_').unwrap_or((what, "")) {
            ("onlinetext", _) => TYPED_TEXT,
            ("comments", _) => Upload::NoFile("a comment"),
            (_, name) => Upload::File { name, order: 0 },
        };
        Some(EntryName {
            system: CourseSystem::Moodle,
            id,
            student,
            late: None,
            upload,
        })
    }

    /// Moodle splits at `_` and takes the second piece as the id, so the name must have no `_`.
    fn feedback_path(&self, student: &Student, entry: &str) -> Option<String> {
        let marker = format!("_{}_assignsubmission_", student.id);
        let (name, rest) = entry.split_once(&marker)?;
        let (name, plugin) = (name.replace('_', " "), rest.split('_').next()?);
        Some(format!("{name}{marker}{plugin}_/feedback.txt"))
    }

    fn is_gradebook_header(&self, cells: &[String], options: &GradebookOptions) -> bool {
        worksheet::is_header(cells, options)
    }

    fn gradebook_layout(
        &self,
        sheet: &Sheet,
        options: &GradebookOptions,
    ) -> Result<GradebookLayout> {
        worksheet::layout(sheet, options)
    }

    fn timings(
        &self,
        sheet: &Sheet,
        options: &GradebookOptions,
        terms: Option<&DeadlineTerms>,
    ) -> SheetTimings {
        timing::read(sheet, options, terms)
    }

    fn untimed_advice(&self) -> Option<&'static str> {
        Some(
            "Moodle says so in its grading worksheet: give that with --gradebook, and with \
             --late-word if it is not in English.",
        )
    }
}
