//! Work that is not where the course looks for it: in an earlier handout, or in an exercise that is gone.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::course::handout::record::{self, Record};
use crate::course::{Course, CourseFiles, EXERCISES, Exercise, STUBS, Work, warm_ups};
use crate::files;

/// How many entries beside the handout are searched for the earlier one. A Downloads folder may hold thousands, and
/// the student is waiting.
const MAX_NEIGHBOURS: usize = 500;

/// Tells the student to run `update` in their earlier handout, and names its folder if just one nearby has work.
/// `None` unless this is a corrected handout in which nothing has been written yet.
pub fn correction(course_files: &CourseFiles, work: &Work) -> Option<String> {
    let CourseFiles { course, stubs, .. } = course_files;
    if work.iter().any(|(key, text)| stubs.get(key) != Some(text)) {
        return None;
    }
    let own = record_in(&course.root).filter(|it| it.is_correction)?;
    if let Some(warning) = leftovers_warning(course) {
        return Some(warning);
    }
    // On Windows, `canonicalize` gives a `\\?\` path, which not every shell takes.
    let canonical = course.root.canonicalize().ok().filter(|_| !cfg!(windows));
    let root = canonical.unwrap_or(course.root.clone());
    let parent = root.parent()?;
    let beside = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut folders = Vec::from_iter(beside.take(MAX_NEIGHBOURS).map(|it| it.path()));
    folders.push(parent.into());
    folders.retain(|folder| {
        record_in(folder).is_some_and(|it| it.course == own.course && has_work(folder, &it))
    });
    let update = format!("patience update \"{}\"", root.display());
    Some(match &folders[..] {
        [folder] => format!(
            "Your work is in an earlier handout of this course. To go on with it, and get what is new here, run:\n  \
             cd \"{}\"\n  {update}",
            folder.display()
        ),
        _ => format!(
            "Some of these exercises were in an earlier handout. If you have begun there, go to that folder and run:\n  {update}"
        ),
    })
}

fn record_in(folder: &Path) -> Option<Record> {
    Record::read(&files::read_text(&folder.join(record::FILE)).ok()?).ok()
}

fn has_work(folder: &Path, record: &Record) -> bool {
    let is_written = |path: &String| {
        files::read_text(&folder.join(path)).is_ok_and(|it| !record.is_unchanged(path, &it))
    };
    record.work.iter().any(is_written)
}

/// The paths of the files with work on exercises that the student's copy no longer has. `submit` hands them in too, as
/// an exercise may have been renamed, and the grader may know its new name.
pub fn leftovers(course: &Course) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let Some(record) = record_in(&course.root) else {
        return found;
    };
    let read = |path: &str| files::read_text(&course.root.join(path)).ok();
    let list = |folder: &str| files::list(&course.root.join(folder)).unwrap_or_default();
    // A former exercise shows in one of two ways. After `update`, the record still lists it as work. If a new handout
    // was copied over the old one, its stub is still there.
    let stubs = list(STUBS);
    let with_stubs = stubs.iter().map(|it| format!("{EXERCISES}/{it}"));
    for path in with_stubs.chain(record.work.iter().cloned()) {
        let Some((folder, _)) = path.split_once("/src/") else {
            continue;
        };
        let is_package = folder != EXERCISES;
        let is_here = |it: &Exercise| it.crate_in(EXERCISES) == folder;
        let is_current = record.files.contains_key(&path)
            || record.data.contains_key(&path)
            || (is_package && course.exercises.iter().any(is_here));
        let stub = || record::original_path(&path).and_then(|it| read(&it));
        let has_work = || read(&path).is_some_and(|text| Some(text) != stub());
        if is_current || warm_ups::is_in_folder(&path) || !has_work() {
            continue;
        }
        if is_package {
            let src = format!("{folder}/src");
            found.extend(list(&src).iter().map(|it| format!("{src}/{it}")));
        }
        found.insert(path);
    }
    found
}

/// A warning that names the first of the [`leftovers`], if there is one.
pub fn leftovers_warning(course: &Course) -> Option<String> {
    Some(format!(
        "{} has your work, but is no longer part of the course. If its exercise has a new name, copy the \
         work there. `submit` hands it in all the same.",
        leftovers(course).first()?
    ))
}
