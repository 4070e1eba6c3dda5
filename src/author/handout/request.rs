//! What a handout is made from.

use std::sync::Arc;

use anyhow::Result;

use crate::course::{CourseFiles, Exercise, Tree};
use crate::runner::compile::{ShowWait, Toolchain, Tools};

pub struct Request<'a> {
    pub course_files: &'a CourseFiles,
    /// `None` for the whole course.
    pub assignment: Option<&'a str>,
    pub exercises: Vec<&'a Exercise>,
    /// Where students get the program: a git address or a folder.
    pub install_from: Option<String>,
    pub show_wait: ShowWait,
}

impl Request<'_> {
    pub fn has(&self, exercise: &str) -> bool {
        self.exercises.iter().any(|it| it.name == exercise)
    }

    pub fn covers(&self, assignment: &str) -> bool {
        self.assignment.is_none_or(|only| only == assignment)
    }

    /// The files that students write, by their paths in the handout.
    pub fn stubs(&self) -> Tree {
        let stubs = |exercise: &&Exercise| exercise.tree_in(&self.course_files.stubs);
        self.exercises.iter().flat_map(stubs).collect()
    }

    pub fn tools(&self, course_files: CourseFiles) -> Result<Arc<Tools>> {
        let toolchain = Toolchain::find(&self.course_files.course.root)?;
        Tools::new(Arc::new(course_files), toolchain, self.show_wait.clone())
    }
}
