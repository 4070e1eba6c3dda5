//! What a failed test did: the calls that it made, and the lines that show them.
//!
//! Lines are quoted only from the stub and from visible tests, which every handout has.

use std::collections::BTreeMap;

use super::notation::{self, TestCall};
use super::test_reader::{Test, quote_lines};
use crate::course::package::is_hidden;
use crate::course::{CourseFiles, EXERCISES, Exercise, Location, SOLUTIONS, Tree, in_folder};
use crate::runner::{Cause, Excerpt, Failure, Quoted, RuleVerdict};
use crate::source::module_files::{self, ModuleFile};
use crate::source::unit_tests::GIVEN_FILE_SIGN;
use crate::text;

/// The files that may have the tests of `exercise`, by their paths in the course.
pub fn sources(exercise: &Exercise, course_files: &CourseFiles) -> Tree {
    let Some(package) = course_files.packages.get(&exercise.name) else {
        let tests = course_files.suite.test_files(&exercise.name, true);
        let with_text =
            |path: String| Some((path.clone(), course_files.suite.files.get(&path)?.clone()));
        return tests.iter().filter_map(|it| with_text(it.path())).collect();
    };
    let files = package.text_with(exercise, &course_files.stubs);
    in_folder(&exercise.crate_in(EXERCISES), files)
}

/// Reads each file of tests once, however many of its tests fail.
pub struct TestFiles<'a> {
    exercise: &'a Exercise,
    course_files: &'a CourseFiles,
    sources: &'a Tree,
    /// Each file that has been read, followed by its modules, by the path of that file.
    parsed: BTreeMap<String, Vec<ModuleFile<'a>>>,
}

impl<'a> TestFiles<'a> {
    pub fn new(exercise: &'a Exercise, course_files: &'a CourseFiles, sources: &'a Tree) -> Self {
        TestFiles {
            exercise,
            course_files,
            sources,
            parsed: BTreeMap::new(),
        }
    }

    /// Works out what the failed `case` of `rule` did. If the test announced its calls, those are used, and otherwise
    /// its source is read. The runner's notes, `announced` and `failed_check`, are taken out of the trace of
    /// `failure`.
    pub fn read(&mut self, rule: &RuleVerdict, case: &str, failure: &mut Failure) -> Test {
        let announced = std::mem::take(&mut failure.trace.announced);
        // Tests that are added to a student's `src` are in files with `GIVEN_FILE_SIGN` in their names. Cut that off, to get the
        // path of the file that they come from.
        let mut failed = failure.trace.failed_check.take();
        if let Some(Location { path, .. }) = &mut failed {
            path.truncate(path.find(GIVEN_FILE_SIGN).unwrap_or(path.len()));
        }
        let (None, Some(place)) = (&failure.call, &rule.place) else {
            let calls = announced.iter().flat_map(|it| notation::calls_in(it));
            return Test {
                calls: calls.collect(),
                ends_with_its_calls: true,
                excerpts: Vec::new(),
            };
        };
        let path = match place.path.strip_prefix(SOLUTIONS) {
            Some(rest) => format!("{EXERCISES}{rest}"),
            None => place.path.clone(),
        };
        let mut test = self.of_program(&path).unwrap_or_else(|| {
            let sources = self.sources;
            let files = (self.parsed.entry(path.clone()))
                .or_insert_with(|| module_files::of_crate(sources, &path));
            Test::read(files, rule, case, failed)
        });
        test.excerpts.retain(|excerpt| {
            !rule.hidden && !failure.is_unwritten() && !is_hidden(self.in_crate(&excerpt.path))
        });
        if let [only] = &mut test.excerpts[..]
            && !case.is_empty()
            && is_spelled_out(failure, only, &test.calls)
        {
            only.lines.clear();
        }
        test
    }

    /// `path` without the folder of the exercise's crate.
    fn in_crate<'p>(&self, path: &'p str) -> &'p str {
        let folder = self.exercise.crate_in(EXERCISES) + "/";
        path.strip_prefix(&folder).unwrap_or(path)
    }

    /// The test for a case that runs the exercise's program, with the case's arguments and input as its excerpts.
    /// `None` unless `path` is such a case's file of expected output or exit status.
    fn of_program(&self, path: &str) -> Option<Test> {
        let package = self.course_files.packages.get(&self.exercise.name)?;
        let case = Some(self.in_crate(path)).filter(|_| !self.sources.contains_key(path))?;
        let parts = [
            (Quoted::Arguments, package.arguments_file_of(case)),
            (Quoted::Input, package.input_file_of(case)),
        ];
        let mut excerpts = vec![quote_lines(Quoted::Test, path, "", [], None)];
        for (kind, file) in parts {
            let Some(file) = file else { continue };
            let path = path.replace(case, &file);
            let text = text::decode(&package.files[&file]);
            excerpts.push(quote_lines(kind, &path, &text, [1..=usize::MAX], None));
        }
        Some(Test {
            calls: notation::calls_in("main()").collect(),
            ends_with_its_calls: true,
            excerpts,
        })
    }
}

/// Whether the message of the failed check already shows every call with its values, as `double(4)` does. The test's
/// lines then add nothing.
fn is_spelled_out(failure: &Failure, test: &Excerpt, calls: &[TestCall]) -> bool {
    let Cause::Mismatch { question, .. } = &failure.cause else {
        return false;
    };
    let is_source = test.lines.iter().any(|(_, line)| line.contains(question));
    !is_source && !calls.is_empty() && calls.iter().all(|it| question.contains(&it.name))
}
