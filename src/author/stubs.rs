//! Writing `exercises/src` from the reference.

use anyhow::Result;

use super::needs::Needs;
use super::stub_check;
use crate::course::history::History;
use crate::course::{CourseFiles, EXERCISES, Exercise, Work, backup, package, warm_ups, workspace};
use crate::files;
use crate::ui::Lines;

/// The path of a file in the course, and the content that it should have. `None` means that it should be removed.
type Change = (String, Option<Vec<u8>>);

/// Writes the outdated files, and says which.
pub fn write(course_files: &CourseFiles) -> Result<Lines> {
    course_files.need_reference("`stubs`")?;
    let root = &course_files.course.root;
    let all = Vec::from_iter(&course_files.course.exercises);
    stub_check::refuse_slips(course_files, &all)?;
    let mut lines = Lines::default();
    for (path, content) in outdated(course_files)? {
        let file = root.join(&path);
        let backup = match file.exists() {
            true => format!("; the old one is {}", backup::save(root, &path)?),
            false => String::new(),
        };
        let verb = match content {
            Some(content) => files::write_atomically(&file, content).map(|()| "Wrote")?,
            None => files::remove_file(&file).map(|()| "Removed")?,
        };
        lines.plain(format!("{verb} {path}{backup}"));
    }
    for exercise in &all {
        History::of(course_files, exercise).keep_reset()?;
    }
    for note in stub_check::notes(course_files, &all) {
        lines.advice(note);
    }
    lines.good("The stubs are up to date.");
    Ok(lines)
}

/// The files that differ from what the reference gives.
pub fn outdated(course_files: &CourseFiles) -> Result<Vec<Change>> {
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
    let mut changes = Vec::from_iter(tree.into_iter().map(|(path, new)| (path, Some(new.into()))));
    for name in course_files.packages.keys() {
        changes.extend(outdated_in_package(course_files, course.exercise(name)?)?);
    }
    Ok(changes)
}

/// The course's files in the students' package that differ from the reference's, in the order of their paths.
fn outdated_in_package(course_files: &CourseFiles, exercise: &Exercise) -> Result<Vec<Change>> {
    let mut wanted = Needs::of(course_files, exercise).public_files_in_course();
    let (stubs, mut changes) = (exercise.tree_in(&course_files.stubs), Vec::new());
    let folder = exercise.crate_in(EXERCISES);
    let on_disk = course_files.course.root.join(&folder);
    if on_disk.is_dir() {
        for (path, old) in package::read_files(&on_disk, |_| true)? {
            let is_built = path.starts_with("tests/") || path.starts_with("src/");
            let path = format!("{folder}/{path}");
            match wanted.remove(&path) {
                Some(new) if new == old => {}
                None if !is_built || stubs.contains_key(&path) => {}
                new => changes.push((path, new)),
            }
        }
    }
    changes.extend(wanted.into_iter().map(|(path, new)| (path, Some(new))));
    changes.sort();
    Ok(changes)
}
