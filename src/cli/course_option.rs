//! The `--course` option, which every command takes.

use std::path::PathBuf;

use anyhow::Result;

use crate::course::Course;

#[derive(clap::Args)]
pub struct CourseOption {
    /// The course's folder [default: the nearest one, from here up, with a course.toml]
    #[arg(long, global = true, value_name = "DIR")]
    pub course: Option<PathBuf>,
}

impl CourseOption {
    /// Loads the course, and refuses one that has no exercise yet.
    pub fn course(&self) -> Result<Course> {
        Course::load(&self.root()?)?.with_exercises()
    }

    /// Finds the course's folder, without loading the course.
    pub fn root(&self) -> Result<PathBuf> {
        Course::find_root(self.course.as_deref())
    }
}
