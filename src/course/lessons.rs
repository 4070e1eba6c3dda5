//! An exercise's lesson: a page of Markdown that is named after it.

use anyhow::Result;

use super::{Course, Exercise};
use crate::files;

impl Exercise {
    /// Where its lesson is or would be, relative to the course.
    pub fn lesson_path(&self) -> String {
        format!("docs/lessons/{}.md", self.name)
    }
}

impl Course {
    pub fn lesson(&self, exercise: &Exercise) -> Result<Option<String>> {
        files::if_present(files::read_text(&self.root.join(exercise.lesson_path())))
    }
}
