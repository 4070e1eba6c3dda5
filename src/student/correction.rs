//! Leading a student who has unpacked a corrected handout back to their work, and to `update`.

use std::fs;
use std::path::Path;

use super::leftovers;
use crate::course::handout::record::{self, Record};
use crate::course::{CourseFiles, Work};
use crate::files;

/// How many entries beside the handout are searched for the earlier one. A Downloads folder may hold thousands, and
/// the student is waiting.
const MAX_NEIGHBOURS: usize = 500;

/// Tells the student to run `update` in their earlier handout, and names its folder if just one nearby has work.
/// `None` unless this is a corrected handout in which nothing has been written yet.
pub fn advice(course_files: &CourseFiles, work: &Work) -> Option<String> {
    let root = &course_files.course.root;
    let is_untouched = work
        .iter()
        .all(|(key, text)| course_files.stubs.get(key) == Some(text));
    let own = is_untouched
        .then(|| record_in(root))?
        .filter(|it| it.is_correction)?;
    if let Some(warning) = leftovers::warning(&course_files.course) {
        return Some(warning);
    }
    // On Windows, `canonicalize` gives a `\\?\` path, which not every shell takes.
    let root = root
        .canonicalize()
        .ok()
        .filter(|_| !cfg!(windows))
        .unwrap_or(root.clone());
    let parent = root.parent()?;
    let beside = fs::read_dir(parent)
        .into_iter()
        .flatten()
        .flatten()
        .take(MAX_NEIGHBOURS);
    let mut folders = Vec::from_iter(beside.map(|it| it.path()).chain([parent.into()]));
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
