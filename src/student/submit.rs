//! Writing the archive that a student hands in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Checker, Progress};
use crate::course::{CourseFiles, archive};
use crate::files;
use crate::runner::Scope;
use crate::runner::compile::Tools;

pub struct Submitted {
    pub path: PathBuf,
    pub file_count: usize,
    pub progress: Progress,
    pub warnings: Vec<String>,
}

pub fn run(
    course_files: Arc<CourseFiles>,
    tools: Arc<Tools>,
    assignment: Option<&str>,
    out: Option<&Path>,
) -> Result<Submitted> {
    let course = &course_files.course;
    let path = out.map_or_else(|| course.root.join("submission.tar.gz"), PathBuf::from);
    ensure!(
        !path.exists() || archive::is_gzip_or_empty(&path),
        "{} is there already, and is no .tar.gz file. Give --out another name.",
        path.display()
    );
    let exercises = course.exercises_of(assignment)?;
    let mut work = course_files.read_work()?;
    let mut checker = Checker::new(
        Arc::clone(&course_files),
        tools,
        Scope::Visible,
        work.clone(),
    )?;
    let warnings = checker.warnings(&exercises)?;
    let handed_in = course.with_bases(&exercises);
    work.retain(|name, _| handed_in.iter().any(|exercise| exercise.name == *name));
    checker.set_work(work.clone());
    let progress = Progress::of(&checker.check(&exercises)?);
    let files = handed_in
        .iter()
        .filter_map(|it| Some((it.work_path(), work.get(&it.name)?)));
    files::write_atomically(&path, archive::pack(files)?)?;
    Ok(Submitted {
        path,
        file_count: work.len(),
        progress,
        warnings,
    })
}
