//! Writing `exercises/src` from the reference.

use std::collections::BTreeMap;

use anyhow::Result;

use super::needs::Needs;
use super::stub_check;
use crate::course::history::History;
use crate::course::package;
use crate::course::{CourseFiles, EXERCISES, Tree, Work, backup, warm_ups, workspace};
use crate::files;
use crate::ui::Lines;

/// Writes the outdated files, and says which.
pub fn write(course_files: &CourseFiles) -> Result<Lines> {
    course_files.need_reference("`stubs`")?;
    let all = Vec::from_iter(&course_files.course.exercises);
    stub_check::refuse_slips(course_files, &all)?;
    let mut lines = Lines::default();
    for (path, stub) in outdated(course_files)? {
        match backup::replace(&course_files.course.root, &path, &stub)? {
            Some(backup) => lines.plain(format!("Wrote {path}; the old one is {backup}")),
            None => lines.plain(format!("Wrote {path}")),
        }
    }
    for (path, content) in outdated_in_packages(course_files)? {
        let root = &course_files.course.root;
        let backup = root.join(&path).exists().then(|| backup::save(root, &path));
        let backup = backup
            .transpose()?
            .map(|it| format!("; the old one is {it}"));
        let verb = match content {
            Some(content) => {
                files::write_atomically(&root.join(&path), content).map(|()| "Wrote")?
            }
            None => std::fs::remove_file(root.join(&path)).map(|()| "Removed")?,
        };
        lines.plain(format!("{verb} {path}{}", backup.unwrap_or_default()));
    }
    for exercise in &all {
        History::of(course_files, exercise).keep_reset()?;
    }
    stub_check::notes(course_files, &all)
        .iter()
        .for_each(|it| lines.advice(it));
    lines.good("The stubs are up to date.");
    Ok(lines)
}

/// The files that differ from what the reference gives, with the text that they should have.
pub fn outdated(course_files: &CourseFiles) -> Result<Tree> {
    let course = &course_files.course;
    let mut tree = course_files.crate_with(&Work::new());
    let all: Vec<_> = course.exercises.iter().collect();
    tree.extend(all.iter().flat_map(|it| it.tree_in(&course_files.stubs)));
    tree.extend(workspace::cargo_files(course_files, &all)?);
    let read = |path: &str| files::read_text(&course.root.join(path));
    // An author may edit the manifest, so only its list of warm-ups is ours.
    let manifest = format!("{EXERCISES}/Cargo.toml");
    if let Ok(old) = read(&manifest) {
        tree.insert(manifest, warm_ups::with_targets(&old, &all));
    }
    tree.retain(|path, new| !read(path).is_ok_and(|old| old == *new));
    Ok(tree)
}

/// The course's files in the students' packages that differ from the reference's, each with the content that it
/// should have. `None` means that the file should be removed.
pub fn outdated_in_packages(
    course_files: &CourseFiles,
) -> Result<BTreeMap<String, Option<Vec<u8>>>> {
    let (course, mut outdated) = (&course_files.course, BTreeMap::new());
    for name in course_files.packages.keys() {
        let exercise = course.exercise(name)?;
        let (mut wanted, folder) = (
            Needs::of(course_files, exercise).public_files_in_course(),
            exercise.crate_in(EXERCISES),
        );
        let stubs = exercise.tree_in(&course_files.stubs);
        let present = course.root.join(&folder);
        let present = present
            .is_dir()
            .then(|| package::read_files(&present, |_| true));
        for (path, old) in present.transpose()?.unwrap_or_default() {
            let is_built = path.starts_with("tests/") || path.starts_with("src/");
            let path = format!("{folder}/{path}");
            match wanted.remove(&path) {
                Some(new) if new == old => {}
                None if !is_built || stubs.contains_key(&path) => {}
                new => drop(outdated.insert(path, new)),
            }
        }
        outdated.extend(wanted.into_iter().map(|(path, new)| (path, Some(new))));
    }
    Ok(outdated)
}
