//! What an author must hear about the marks in a reference, and about the stubs that come of them.

use anyhow::{Result, ensure};

use super::listing::listing;
use crate::course::{CourseFiles, Exercise, MANIFEST, SOLUTIONS};
use crate::files;
use crate::source::stubs::{self, Remark};
use crate::source::syntax;
use crate::source::tokens::tokenize;

/// Refuses a `// stub:` mark that would not do what it seems to, and a module's reference that is not valid Rust.
pub fn refuse_slips(course_files: &CourseFiles, exercises: &[&Exercise]) -> Result<()> {
    let mut slips = Vec::new();
    for (exercise, file, source) in derived_files(course_files, exercises) {
        let path = exercise.reference_path_of(file);
        if exercise.own_crate().is_none() {
            syntax::rules(&path, source)?;
        }
        // A warm-up may be about a missing bracket.
        let stub = &course_files.stubs[&exercise.key_of(file)];
        if !exercise.practice && tokenize(stub).is_none() && tokenize(source).is_some() {
            slips.push(format!(
                "{path}: its `// stub:` lines leave a bracket or a quote open, so the stub would not compile."
            ));
        }
        let found = stubs::slips(source).into_iter();
        slips.extend(found.map(|(line, advice)| format!("{path}:{line}: {advice}")));
    }
    ensure!(slips.is_empty(), slips.join("\n"));
    Ok(())
}

/// Notes for the author on what the stubs unexpectedly lack or have, and on files whose encoding could not be read.
pub fn notes(course_files: &CourseFiles, exercises: &[&Exercise]) -> Vec<String> {
    let note = |(remark, words)| {
        let mut places = Vec::new();
        for (exercise, file, _) in derived_files(course_files, exercises) {
            let remarks = course_files.derived[&exercise.key_of(file)].remarks.iter();
            let path = exercise.reference_path_of(file);
            let alike = remarks.filter(|(kind, _)| *kind == remark);
            places.extend(alike.map(|(_, line)| format!("{path}:{line}")));
        }
        listing(words, places)
    };
    let (root, mut paths) = (&course_files.course.root, vec![MANIFEST.to_string()]);
    paths.extend(course_files.suite.files.keys().cloned());
    let given = course_files.given.keys();
    paths.extend(given.map(|file| format!("{SOLUTIONS}/src/{file}")));
    for exercise in exercises {
        let reference = course_files.reference_of(exercise);
        paths.extend(reference.map(|(file, _)| exercise.reference_path_of(file)));
        if let Some(package) = course_files.packages.get(&exercise.name) {
            let tests = package.test_sources();
            paths.extend(tests.map(|(path, _)| format!("{}/{path}", package.folder)));
        }
        paths.push(exercise.lesson_path());
    }
    let unread = paths
        .iter()
        .filter_map(|it| files::encoding_warning(root, it));
    NOTES.into_iter().filter_map(note).chain(unread).collect()
}

const NOTES: [(Remark, &str); 4] = [
    (
        Remark::GivenWithoutMark,
        "These go out whole although they have no `// stub: given`, as the exercise is in an earlier \
         format. Patience's CHANGELOG.md says how to upgrade it:",
    ),
    (
        Remark::ValueLeftOut,
        "The stub leaves out these values. If students should get one, put `// stub: given` above it:",
    ),
    (
        Remark::MacroCallLeftOut,
        "The stub leaves out these macro calls. If students should get one, put `// stub: given` above it:",
    ),
    (
        Remark::CommentLeftOut,
        "The stub leaves out these comments, as they may be code. To keep a line, start it with `// stub: //`:",
    ),
];

/// Each file of the reference that a stub is derived from, with its exercise and its text.
fn derived_files<'a>(
    course_files: &'a CourseFiles,
    exercises: &'a [&Exercise],
) -> impl Iterator<Item = (&'a Exercise, &'a str, &'a str)> {
    let files = exercises.iter().flat_map(|&exercise| {
        let own = course_files.reference_of(exercise);
        own.map(move |(file, source)| (exercise, file, source))
    });
    files.filter(|(exercise, file, _)| course_files.derived.contains_key(&exercise.key_of(file)))
}
