//! The archive that a student hands in.
//!
//! Writing it needs only the student's files, so that no fault of the machine or the course can make
//! them miss a deadline. Checking it is a separate step, which may fail.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Checker, Progress, restore, stray_work, warnings};
use crate::course::editions::{ORIGIN, StartingStubs};
use crate::course::{
    Course, CourseFiles, EXERCISES, archive, exercise_of, has_reference, history, warm_ups,
};
use crate::files;
use crate::runner::Scope;
use crate::runner::compile::{ShowWait, Toolchain, Tools};
use crate::runner::links::Links;

pub struct WrittenArchive {
    pub path: PathBuf,
    pub file_count: usize,
    /// Why each file that should be in the archive is not.
    pub unreadable: Vec<anyhow::Error>,
    /// The course, or why it cannot be loaded. In that case the archive holds every source file under `exercises`.
    pub course: Result<Course>,
}

/// Packs the work on `assignment`, or on the whole course, into the file `out`. That is `submission.tar.gz` in `root`
/// by default.
pub fn write_archive(
    root: &Path,
    assignment: Option<&str>,
    out: Option<&Path>,
) -> Result<WrittenArchive> {
    let default = std::path::absolute(root.join("submission.tar.gz"))?;
    let path = out.map_or(default, PathBuf::from);
    files::check_replaceable(&path, archive::MAGIC, ".tar.gz file", "--out")?;
    let course = Course::load(root);
    let (mut wanted, mut packages) = (Vec::new(), Vec::new());
    if let Ok(course) = &course {
        for exercise in course.with_bases(&course.exercises_of(assignment)?) {
            let files = exercise.files_on_disk(root)?;
            wanted.extend(files.iter().map(|file| exercise.path_of(file)));
            packages.extend(exercise.own_crate());
        }
        wanted.extend(stray_work::leftovers(course));
    } else {
        wanted = every_source_file(root)?;
    }
    let (mut sources, mut unreadable) = (Vec::new(), Vec::new());
    let read = |file: &str| match file.ends_with(".rs") {
        true => files::read_text(&root.join(file)).map(String::into_bytes),
        false => files::read(&root.join(file)),
    };
    for file in wanted {
        match files::if_present(read(&file)) {
            Ok(source) => sources.extend(source.map(|source| (file, source))),
            Err(error) => unreadable.push(error),
        }
    }
    let file_count = sources.len();
    // The grader never builds with the student's `Cargo.toml`, but can see in it a dependency that the course lacks.
    for name in packages {
        let manifest = format!("{EXERCISES}/{name}/Cargo.toml");
        sources.extend(read(&manifest).map(|content| (manifest, content)));
    }
    let origin = course.as_ref().ok().and_then(origin_of);
    sources.extend(origin.map(|json| (ORIGIN.into(), json)));
    files::write_atomically(&path, archive::pack(sources)?)
        .context("nothing was written. Give --out a file in a folder that you can write to")?;
    Ok(WrittenArchive {
        path,
        file_count,
        unreadable,
        course,
    })
}

/// What to hand in if the course cannot be loaded: all in each package's `src`, and the Rust files of the shared
/// library, without the warm-ups.
fn every_source_file(root: &Path) -> Result<Vec<String>> {
    let entries = files::paths_in(&root.join(EXERCISES)).unwrap_or_default();
    let src_of = |entry: &PathBuf| format!("{EXERCISES}/{}/src", files::name_of(entry));
    let mut paths = Vec::new();
    for folder in (entries.iter().map(src_of)).chain([format!("{EXERCISES}/src")]) {
        let inside = files::list(&root.join(&folder))?.into_iter();
        paths.extend(inside.map(|file| format!("{folder}/{file}")));
    }
    let is_shared = |path: &str| path.starts_with(&format!("{EXERCISES}/src/"));
    paths.retain(|it| (it.ends_with(".rs") || !is_shared(it)) && !warm_ups::is_in_folder(it));
    Ok(paths)
}

/// The content of `origin.json`, which tells the grader which stubs the work began with, as the course may have
/// changed since. Only a handout has one.
fn origin_of(course: &Course) -> Option<Vec<u8>> {
    let handout = Some(course.clone()).filter(|it| !has_reference(&it.root))?;
    let stubs = CourseFiles::load(handout).ok()?.stubs;
    serde_json::to_vec_pretty(&StartingStubs::of(&course.exercises, &stubs)).ok()
}

/// What the grader will not see of the student's folder. This needs no compiler.
pub fn warnings(course_files: &CourseFiles, assignment: Option<&str>) -> Result<Vec<String>> {
    let work = course_files.read_work()?;
    let exercises = course_files.course.exercises_of(assignment)?;
    let links = Links::find(course_files, &work);
    let mut warnings = warnings::find(course_files, &work, &links, &exercises)?;
    warnings.extend(restore::warning(&history::keep_all(course_files, &work)));
    let leftovers = stray_work::leftovers_warning(&course_files.course);
    warnings.extend(leftovers.or_else(|| stray_work::correction(course_files, &work)));
    Ok(warnings)
}

/// Runs the visible tests on only the files that are handed in.
pub fn test(
    course_files: CourseFiles,
    assignment: Option<&str>,
    show_wait: ShowWait,
) -> Result<Progress> {
    let course = course_files.course.clone();
    let exercises = course.exercises_of(assignment)?;
    let handed_in = course.with_bases(&exercises);
    let mut work = course_files.read_work()?;
    work.retain(|key, _| handed_in.iter().any(|it| it.name == exercise_of(key)));
    let toolchain = Toolchain::find(&course.root)?;
    let tools = Tools::new(Arc::new(course_files), toolchain, show_wait)?;
    let mut checker = Checker::new(&tools, Scope::Visible, work)?;
    let checked = checker.check(&exercises)?.into_iter();
    Ok(Progress(checked.map(|it| it.progress).collect()))
}
