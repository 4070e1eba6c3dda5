//! Starting an exercise again.

use anyhow::Result;

use crate::course::backup::replace_keeping_backup;
use crate::course::{CourseFiles, Exercise};

/// Puts the stub back, and returns the path of the backup if the file held any work.
pub fn run(course_files: &CourseFiles, exercise: &Exercise) -> Result<Option<String>> {
    let stub = &course_files.stubs[&exercise.name];
    replace_keeping_backup(&course_files.course.root, &exercise.work_path(), stub)
}
