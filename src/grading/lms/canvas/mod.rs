//! Canvas: the names in its download, and its gradebook export.

mod export;
mod names;

use anyhow::Result;

use super::gradebook::{GradebookLayout, GradebookOptions};
use super::{CourseSystem, EntryName, Lms};
use crate::grading::hand_in::Student;
use crate::grading::sheet::Sheet;

pub struct Canvas;

impl Lms for Canvas {
    fn system(&self) -> CourseSystem {
        CourseSystem::Canvas
    }

    fn read_name<'a>(&self, entry: &'a str) -> Option<EntryName<'a>> {
        names::parse(entry).filter(names::is_surely_canvas)
    }

    fn read_names<'a>(&self, entries: &[&'a str]) -> Vec<Option<EntryName<'a>>> {
        names::parse_together(entries)
    }

    /// Canvas finds the submission by the two numbers in the name of an uploaded file.
    fn feedback_path(&self, _: &Student, entry: &str) -> Option<String> {
        let is_file = !entry.ends_with("_text.html") && !entry.ends_with("_link.html");
        is_file.then(|| entry.into())
    }

    fn is_gradebook_header(&self, cells: &[String], _: &GradebookOptions) -> bool {
        export::is_header(cells)
    }

    fn gradebook_layout(
        &self,
        sheet: &Sheet,
        options: &GradebookOptions,
    ) -> Result<GradebookLayout> {
        export::layout(sheet, options)
    }

    fn penalty_warning(&self) -> Option<&'static str> {
        Some(
            "Canvas says only that work was late, so the penalty was charged once. If the course \
             has a late policy in Canvas, Canvas applies its own penalty as well: turn one of the \
             two off.",
        )
    }
}
