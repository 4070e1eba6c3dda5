//! Finding tests that the runner would not run, so that they would count for nothing.

use super::CourseFiles;
use crate::files::last_part;
use crate::source::{modules, tokens};

/// A message for each file with such tests. Files that cannot be parsed are reported elsewhere.
pub fn unscored_tests(course_files: &CourseFiles) -> Vec<String> {
    let (suite, mut messages) = (&course_files.suite, Vec::new());
    for (path, source) in suite.files.iter().filter(|(path, _)| path.ends_with(".rs")) {
        let attributes = [["#", "[", "test"], ["#", "[", "rstest"]];
        let tests: usize = attributes.iter().map(|it| tokens::count(source, it)).sum();
        let package = course_files
            .packages
            .get(last_part(path).trim_end_matches(".rs"));
        match suite.all_test_files().find(|file| file.path() == *path) {
            Some(file) if suite.rules(file).is_ok_and(|rules| rules.len() < tests) => {
                messages.push(format!(
                    "{path} has a test inside a macro or a function, which would earn no points. \
                     Write it out, or make the exercise a package with `patience add`."
                ));
            }
            None if tests > 0 && let Some(package) = package => messages.push(format!(
                "{path} has tests for an added crate, which keeps its own. Move them to {}/tests, \
                 and put `hidden` in the file's name to hide them.",
                package.folder
            )),
            None if tests > 0 => messages.push(format!(
                "{path} has tests, but is named after no exercise. Rename it, or add its exercise \
                 to course.toml."
            )),
            _ => {}
        }
        for line in source.lines().filter(|_| path.ends_with("/mod.rs")) {
            if let Some((kind, name)) = modules::declaration(line)
                && kind.ends_with("mod ")
                && !modules::declares_file(path, line, |file| suite.files.contains_key(file))
            {
                messages.push(format!(
                    "{path} lists `{name}`, but {name}.rs is missing there. Restore it, or remove the line."
                ));
            }
        }
    }
    messages
}
