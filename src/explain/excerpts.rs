//! What a failed test did: the calls that it made, and the lines that show them.
//!
//! Lines are quoted only from the stub and from visible tests, which every handout has.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::notation;
use crate::course::package::is_hidden;
use crate::course::{CourseFiles, EXERCISES, Exercise, Location, SOLUTIONS, Tree};
use crate::runner::{Cause, Excerpt, Failure, Quoted, RuleVerdict};
use crate::source::functions::{self, Receiver};
use crate::source::module_files::{self, ModuleFile};
use crate::source::outline::{Item, Outline};
use crate::source::unit_tests::MARK;
use crate::text;

/// Of a longer excerpt, the middle is left out.
const MOST_LINES: usize = 30;
const MOST_HELPERS: usize = 3;

#[derive(Default)]
pub struct Test {
    /// In the order in which they ran, as far as that can be told.
    pub calls: Vec<(Receiver, String)>,
    pub excerpts: Vec<Excerpt>,
}

/// The files that may have the tests of `exercise`, by their paths in the course.
pub fn sources(exercise: &Exercise, course_files: &CourseFiles) -> Tree {
    let Some(package) = course_files.packages.get(&exercise.name) else {
        let files = course_files
            .suite
            .test_files(&exercise.name, true)
            .into_iter();
        let with_text =
            |path: String| Some((path.clone(), course_files.suite.files.get(&path)?.clone()));
        return files.filter_map(|it| with_text(it.path())).collect();
    };
    let (files, folder) = (
        package.text_with(exercise, &course_files.stubs),
        exercise.crate_in(EXERCISES),
    );
    files
        .into_iter()
        .map(|(path, text)| (format!("{folder}/{path}"), text))
        .collect()
}

/// Reads each file of tests once, however many of its tests fail.
pub struct TestFiles<'a> {
    exercise: &'a Exercise,
    course_files: &'a CourseFiles,
    sources: &'a Tree,
    /// A file and its modules, by that file's path.
    read: BTreeMap<String, Vec<ModuleFile<'a>>>,
}

impl<'a> TestFiles<'a> {
    pub fn new(exercise: &'a Exercise, course_files: &'a CourseFiles, sources: &'a Tree) -> Self {
        TestFiles {
            exercise,
            course_files,
            sources,
            read: BTreeMap::new(),
        }
    }

    /// Takes out of `failure` what the runner has noted for this.
    pub fn read(&mut self, rule: &RuleVerdict, case: &str, failure: &mut Failure) -> Test {
        let announced = std::mem::take(&mut failure.trace.announced);
        let failed = failure.trace.failed_check.take().map(|mut place| {
            place
                .path
                .truncate(place.path.find(MARK).unwrap_or(place.path.len()));
            place
        });
        let (None, Some(place)) = (&failure.call, &rule.place) else {
            let calls = announced.iter().flat_map(|it| notation::calls_in(it));
            return Test {
                calls: calls.collect(),
                excerpts: Vec::new(),
            };
        };
        let path = place.path.replacen(
            SOLUTIONS,
            EXERCISES,
            usize::from(place.path.starts_with(SOLUTIONS)),
        );
        let mut test = self.of_program(&path).unwrap_or_else(|| {
            let sources = self.sources;
            let files = (self.read.entry(path.clone()))
                .or_insert_with(|| module_files::of_crate(sources, &path));
            let mut reader = Reader {
                files,
                failed,
                test: Test::default(),
                quoted: Vec::new(),
            };
            reader.read(rule, case, place.line);
            reader.test
        });
        test.excerpts.retain(|it| {
            !rule.hidden && !failure.is_unwritten() && !is_hidden(self.in_crate(&it.path))
        });
        if let [only] = &mut test.excerpts[..]
            && !case.is_empty()
            && is_spelled_out(failure, only, &test.calls)
        {
            only.lines.clear();
        }
        test
    }

    fn in_crate<'p>(&self, path: &'p str) -> &'p str {
        let folder = self.exercise.crate_in(EXERCISES) + "/";
        path.strip_prefix(&folder).unwrap_or(path)
    }

    /// `None` unless `path` is a case's file of output or of status.
    fn of_program(&self, path: &str) -> Option<Test> {
        let package = self.course_files.packages.get(&self.exercise.name)?;
        let case = Some(self.in_crate(path)).filter(|_| !self.sources.contains_key(path))?;
        let parts = [
            (Quoted::Arguments, package.arguments_file_of(case)),
            (Quoted::Input, package.input_file_of(case)),
        ];
        let mut excerpts = vec![excerpt(Quoted::Test, path, "", [], None)];
        for (kind, file) in parts {
            let Some(file) = file else { continue };
            let (path, text) = (
                path.replace(case, &file),
                text::decode(&package.files[&file]),
            );
            excerpts.push(excerpt(kind, &path, &text, [1..=usize::MAX], None));
        }
        Some(Test {
            calls: vec![(Receiver::Nothing, "main".into())],
            excerpts,
        })
    }
}

/// Whether the message of a case's check has all its calls with their values, as `double(4)` does.
fn is_spelled_out(failure: &Failure, test: &Excerpt, calls: &[(Receiver, String)]) -> bool {
    let Cause::Mismatch { question, .. } = &failure.cause else {
        return false;
    };
    let is_source = test.lines.iter().any(|(_, line)| line.contains(question));
    !is_source && !calls.is_empty() && calls.iter().all(|(_, name)| question.contains(name))
}

/// Reads one test, and what it uses of the other test code.
struct Reader<'a> {
    /// The test is in the first.
    files: &'a [ModuleFile<'a>],
    failed: Option<Location>,
    test: Test,
    /// The path and the first token of each item that has an excerpt.
    quoted: Vec<(&'a str, usize)>,
}

impl<'a> Reader<'a> {
    /// `line` has the test's name or its opening fence. For a test that a macro wrote, it is 1.
    fn read(&mut self, rule: &RuleVerdict, case: &str, line: usize) {
        let Some(file) = self.files.first() else {
            return;
        };
        let (outline, name) = (&file.outline, rule.name.rsplit("::").next().unwrap_or(""));
        let written = outline
            .item_at(line)
            .filter(|it| it.is_test && it.name == name);
        let by_macro = || {
            let mut mentions = outline.tokens.iter().filter(|it| it.text == name);
            mentions.find_map(|it| outline.item_at(it.line).filter(|it| it.keyword != "use"))
        };
        if rule.name.contains("doc::") && written.is_none() {
            self.read_example(file, line);
        } else if let Some(item) = written.or_else(by_macro) {
            self.read_item(Quoted::Test, file, item, case);
        }
        // The check may be in code that the test reaches in a way which tokens do not show.
        let failed = self.failed.clone();
        let around = failed.and_then(|place| {
            let file = self.files.iter().find(|it| it.path == place.path)?;
            Some((
                file,
                file.outline
                    .item_at(place.line)
                    .filter(|it| is_test_code(file, it))?,
            ))
        });
        if let Some((file, item)) = around {
            self.read_item(Quoted::Helper, file, item, "");
        }
    }

    /// An example in the docs, whose opening fence is on the line `fence`.
    fn read_example(&mut self, file: &ModuleFile, fence: usize) {
        let source = file.outline.source;
        let code = source
            .lines()
            .skip(fence)
            .take_while(|it| !it.contains("```"));
        let failed = self
            .failed
            .take()
            .filter(|it| it.path == file.path)
            .map(|it| it.line);
        let lines = fence + 1..=failed.unwrap_or(fence + code.count());
        let excerpt = excerpt(Quoted::Test, file.path, source, [lines], failed);
        (self.test.calls).extend(
            excerpt
                .lines
                .iter()
                .flat_map(|(_, it)| notation::calls_in(it)),
        );
        self.test.excerpts.push(excerpt);
    }

    /// Reads `item` up to the check that failed, or else all of it.
    fn read_item(&mut self, kind: Quoted, file: &'a ModuleFile, item: &Item, case: &str) {
        let (outline, key) = (&file.outline, (file.path, item.tokens.start));
        if self.quoted.contains(&key) {
            return;
        }
        self.quoted.push(key);
        let lines = outline.lines_of(item);
        let failed = self
            .failed
            .as_ref()
            .filter(|it| it.path == file.path && lines.contains(&it.line));
        let failed = failed.map(|it| it.line);
        let last = failed.map_or(*lines.end(), |line| end_of_statement(outline, item, line));
        let tokens = item.head
            ..item
                .tokens
                .clone()
                .find(|&at| outline.tokens[at].line > last)
                .unwrap_or(item.tokens.end);
        if failed.is_some() || self.test.excerpts.len() <= MOST_HELPERS {
            let shown = attributes(outline, item, case).chain([*lines.start()..=last]);
            self.test
                .excerpts
                .push(excerpt(kind, file.path, outline.source, shown, failed));
        }
        let macros = tokens.clone().filter(|&at| outline.text(at + 1) == "!");
        let macros = Vec::from_iter(macros.map(|at| outline.text(at)));
        let mut calls = functions::calls_in(outline, tokens, &[]);
        // In `parse(tokens(text))`, the inner call runs first.
        calls.sort_by_key(|call| call.end);
        for call in calls {
            if !(call.receiver == Receiver::Nothing && self.read_helper(&call.name)) {
                self.test.calls.push((call.receiver, call.name));
            }
        }
        for name in BTreeSet::from_iter(macros) {
            self.read_helper(name);
        }
    }

    /// Returns whether the test code has a helper of this name.
    fn read_helper(&mut self, name: &str) -> bool {
        let is_helper = |file: &ModuleFile, item: &Item| {
            let is_usable = ["fn", "const", "static", "macro_rules"].contains(&&*item.keyword);
            item.name == name && is_usable && !item.is_test && is_test_code(file, item)
        };
        let found = self.files.iter().find_map(|file| {
            Some((
                file,
                file.outline.items.iter().find(|it| is_helper(file, it))?,
            ))
        });
        found
            .inspect(|(file, item)| self.read_item(Quoted::Helper, file, item, ""))
            .is_some()
    }
}

fn is_test_code(file: &ModuleFile, item: &Item) -> bool {
    !file.path.contains("/src/") || file.is_for_tests || file.outline.is_in_tests(item)
}

/// The last line of what opens on `line`, such as an `assert_eq!` with an argument on each line.
fn end_of_statement(outline: &Outline, item: &Item, line: usize) -> usize {
    let on_line = item
        .tokens
        .clone()
        .filter(|&at| outline.tokens[at].line == line);
    on_line
        .map(|at| outline.tokens[outline.closer_of(at)].line)
        .max()
        .unwrap_or(line)
}

/// The lines of the attributes that say what a test does. Of rstest's cases, only that named `case`.
fn attributes(
    outline: &Outline,
    item: &Item,
    case: &str,
) -> impl Iterator<Item = RangeInclusive<usize>> {
    let number = case
        .split('_')
        .nth(1)
        .and_then(|it| it.split(':').next()?.parse::<usize>().ok());
    let mut cases_seen = 0;
    let openers = outline
        .outermost(item.tokens.start..item.head)
        .filter(move |&at| {
            let name = outline.text(at + 1);
            cases_seen += usize::from(name == "case");
            let is_another_case = name == "case" && number.is_some_and(|it| it != cases_seen);
            outline.text(at) == "["
                && !is_another_case
                && !["test", "rstest", "ignore"].contains(&name)
        });
    openers.map(|at| outline.tokens[at].line..=outline.tokens[outline.closer_of(at)].line)
}

fn excerpt(
    of: Quoted,
    path: &str,
    source: &str,
    wanted: impl IntoIterator<Item = RangeInclusive<usize>>,
    failed: Option<usize>,
) -> Excerpt {
    let mut lines = BTreeMap::new();
    for range in wanted {
        let numbered = range.clone().zip(source.lines().skip(range.start() - 1));
        lines.extend(
            numbered.map(|(number, line)| {
                (number, text::excerpt(line, 1).trim_end_matches('\n').into())
            }),
        );
    }
    let mut lines = Vec::from_iter(lines);
    if lines.len() > MOST_LINES {
        lines.drain(MOST_LINES / 2..lines.len() - MOST_LINES / 2);
    }
    Excerpt {
        of,
        path: path.into(),
        lines,
        failed,
    }
}
