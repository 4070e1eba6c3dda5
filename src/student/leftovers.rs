//! Work on exercises that a student's copy no longer has, which may have been renamed.

use std::collections::BTreeSet;

use crate::course::handout::record::{self, Record};
use crate::course::{Course, EXERCISES, STUBS, warm_ups};
use crate::files;

/// The paths of the files that hold such work. `submit` hands them in too, as the grader may know the exercise's new
/// name.
pub fn find(course: &Course) -> BTreeSet<String> {
    let read = |path: &str| files::read_text(&course.root.join(path)).ok();
    let Some(record) = read(record::FILE).and_then(|it| Record::read(&it).ok()) else {
        return BTreeSet::new();
    };
    let list = |folder: &str| files::list(&course.root.join(folder)).unwrap_or_default();
    // A former exercise shows in one of two ways. After `update`, the record still lists it as work. If a new handout
    // was copied over the old one, its stub is still there.
    let with_stubs = list(STUBS)
        .into_iter()
        .map(|it| format!("{EXERCISES}/{it}"));
    let mut found = BTreeSet::new();
    for path in with_stubs.chain(record.work.iter().cloned()) {
        let Some((folder, _)) = path.split_once("/src/") else {
            continue;
        };
        let is_current = record.files.contains_key(&path)
            || record.data.contains_key(&path)
            || course
                .exercises
                .iter()
                .any(|it| folder != EXERCISES && it.crate_in(EXERCISES) == folder);
        let stub = || record::original_path(&path).and_then(|it| read(&it));
        if is_current
            || warm_ups::is_in_folder(&path)
            || read(&path).is_none_or(|text| Some(text) == stub())
        {
            continue;
        }
        if folder != EXERCISES {
            found.extend(
                list(&format!("{folder}/src"))
                    .iter()
                    .map(|it| format!("{folder}/src/{it}")),
            );
        }
        found.insert(path);
    }
    found
}

/// A warning that names the first such file, if there is one.
pub fn warning(course: &Course) -> Option<String> {
    Some(format!(
        "{} has your work, but is no longer part of the course. If its exercise has a new name, copy the \
         work there. `submit` hands it in all the same.",
        find(course).first()?
    ))
}
