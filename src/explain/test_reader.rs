//! Reading one plain test: its lines up to the check that failed, its helpers, and the calls in them.
//!
//! A test is *plain* if it does not announce its calls while it runs, so only its source tells what it did.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::notation::{self, TestCall};
use crate::course::Location;
use crate::runner::{Excerpt, Quoted, RuleVerdict};
use crate::source::functions::{self, Receiver};
use crate::source::module_files::ModuleFile;
use crate::source::outline::{Item, Keyword, Outline};
use crate::text;

/// An excerpt with more lines than this has its middle left out.
const MOST_LINES: usize = 30;
const MOST_HELPERS: usize = 3;
const MOST_CALLS: usize = 200;

/// What one failed test did.
#[derive(Default)]
pub struct Test {
    /// In the order in which they ran, as far as that can be told.
    pub calls: Vec<TestCall>,
    /// Whether the last of `calls` is known to be the last that ran. If not, the test may have stopped at any of
    /// them.
    pub ends_with_its_calls: bool,
    pub excerpts: Vec<Excerpt>,
}

impl Test {
    /// Reads the test of `rule`, which is in the first of `files`. `failed` is the line of its failed check, if that
    /// is known.
    pub fn read(
        files: &[ModuleFile],
        rule: &RuleVerdict,
        case: &str,
        failed: Option<Location>,
    ) -> Test {
        let ends_with_its_calls = failed.is_some();
        let mut reader = Reader {
            files,
            failed,
            excerpts: Vec::new(),
            calls_of: BTreeMap::new(),
        };
        let calls = files
            .first()
            .map_or(Vec::new(), |file| reader.read_test(file, rule, case));
        reader.read_failed_helper();
        Test {
            calls,
            ends_with_its_calls,
            excerpts: reader.excerpts,
        }
    }

    /// Cuts the test off after the last call for which `may_fail` is true. If all such calls are on one line, that
    /// line is marked as the one that failed.
    ///
    /// This is for a failure inside the student's code, which names no line of the test.
    pub fn stop_at_last(&mut self, may_fail: impl Fn(&TestCall) -> bool) {
        let lines = BTreeSet::from_iter(
            self.calls
                .iter()
                .filter(|it| may_fail(it))
                .map(|it| it.line),
        );
        let (Some(&last @ 1..), Some(test)) = (lines.last(), self.excerpts.first_mut()) else {
            return;
        };
        // A closure or an inner function runs later than it is written, so in a test with one the order of the lines
        // proves nothing. The test's own `fn` line is the one match that is allowed.
        let is_deferred = |line: &str| {
            ["= |", "= move |", "fn "]
                .iter()
                .any(|sign| line.contains(sign))
        };
        if test
            .lines
            .iter()
            .filter(|(_, line)| is_deferred(line))
            .count()
            > 1
        {
            return;
        }
        self.calls.retain(|it| it.line <= last);
        let ends_statement =
            |(number, line): &(usize, String)| *number >= last && line.ends_with([';', '{', '}']);
        let end = test.lines.iter().position(ends_statement);
        test.lines.truncate(end.map_or(usize::MAX, |it| it + 1));
        test.failed = test.failed.or((lines.len() == 1).then_some(last));
    }
}

struct Reader<'a> {
    files: &'a [ModuleFile<'a>],
    /// The line of the check that failed, if that is known.
    failed: Option<Location>,
    excerpts: Vec<Excerpt>,
    /// The calls of each item that has been read, by the item's file and the index of its first token.
    calls_of: BTreeMap<(&'a str, usize), Vec<TestCall>>,
}

impl<'a> Reader<'a> {
    /// Finds and reads the test of `rule`: a test function, an example in the docs, or the call of a macro that makes
    /// the test.
    fn read_test(&mut self, file: &'a ModuleFile, rule: &RuleVerdict, case: &str) -> Vec<TestCall> {
        let (outline, name) = (&file.outline, rule.name.rsplit("::").next().unwrap_or(""));
        let line = rule.place.as_ref().map_or(1, |it| it.line);
        if let Some(item) = outline
            .item_at(line)
            .filter(|it| it.is_test && it.name == name)
        {
            return self.read_item(Quoted::Test, file, item, case);
        } else if rule.name.contains("doc::") {
            return self.read_example(file, line);
        }
        let mut mentions = outline.tokens.iter().filter(|it| it.text == name);
        let Some((line, call)) =
            mentions.find_map(|it| Some((it.line, macro_call_at(outline, it.line)?)))
        else {
            return Vec::new();
        };
        // A check inside a macro is reported at the start of the macro's call, which may make many tests. So mark the
        // line that names this test.
        if self
            .failed
            .iter()
            .all(|it| outline.lines_of(call).contains(&it.line))
        {
            self.failed = Some(Location {
                path: file.path.into(),
                line,
            });
        }
        self.read_item(Quoted::Test, file, call, case)
    }

    /// Quotes the item that has the failed check, if it has not been read yet. A test may reach it in a way that
    /// tokens do not show.
    fn read_failed_helper(&mut self) {
        if let Some(place) = &self.failed
            && let Some(file) = self.files.iter().find(|it| it.path == place.path)
            && let Some(item) =
                macro_call_at(&file.outline, place.line).or(file.outline.item_at(place.line))
            && is_test_code(file, item)
        {
            self.read_item(Quoted::Helper, file, item, "");
        }
    }

    /// Quotes an example in the docs, whose opening fence is on the line `fence`, and returns its calls.
    fn read_example(&mut self, file: &ModuleFile, fence: usize) -> Vec<TestCall> {
        let source = file.outline.source;
        let is_code = |line: &&str| {
            !line.contains("```") && (line.contains("//") || file.path.ends_with(".md"))
        };
        let length = source.lines().skip(fence).take_while(is_code).count();
        let failed = self
            .failed
            .take()
            .filter(|it| it.path == file.path)
            .map(|it| it.line);
        let lines = fence + 1..=failed.unwrap_or(fence + length);
        let excerpt = quote_lines(Quoted::Test, file.path, source, [lines], failed);
        let calls = excerpt
            .lines
            .iter()
            .flat_map(|(_, it)| notation::calls_in(it))
            .collect();
        self.excerpts.push(excerpt);
        calls
    }

    /// Quotes `item` up to the check that failed, or else all of it, and returns the calls that it leads to.
    fn read_item(
        &mut self,
        kind: Quoted,
        file: &'a ModuleFile,
        item: &Item,
        case: &str,
    ) -> Vec<TestCall> {
        let (outline, key) = (&file.outline, (file.path, item.tokens.start));
        if let Some(calls) = self.calls_of.get(&key) {
            return calls.clone();
        }
        // The empty entry ends the recursion if a helper calls itself.
        self.calls_of.insert(key, Vec::new());
        let lines = outline.lines_of(item);
        let failed = self.failed.as_ref().filter(|it| it.path == file.path);
        let failed = failed.map(|it| it.line).filter(|it| lines.contains(it));
        let last = failed.map_or(*lines.end(), |line| end_of_statement(outline, item, line));
        if failed.is_some() || self.excerpts.len() <= MOST_HELPERS {
            let shown = attributes(outline, item, case).chain([*lines.start()..=last]);
            self.excerpts
                .push(quote_lines(kind, file.path, outline.source, shown, failed));
        }
        let end = outline.tokens.partition_point(|it| it.line <= last);
        let mut sites = functions::calls_in(outline, item.head..end.min(item.tokens.end), &[]);
        // In `parse(tokens(text))`, the inner call runs first.
        sites.sort_by_key(|site| site.end);
        let mut calls = Vec::new();
        for site in sites {
            let (receiver, name, line) = (site.receiver, site.name, site.line);
            let is_free = matches!(receiver, Receiver::Nothing | Receiver::Macro);
            match is_free.then(|| self.read_helper(&name)).flatten() {
                Some(inner) => calls.extend(inner.into_iter().map(|it| TestCall { line, ..it })),
                None if receiver == Receiver::Macro => {}
                None => calls.push(TestCall {
                    receiver,
                    name,
                    line,
                }),
            }
        }
        calls.drain(..calls.len().saturating_sub(MOST_CALLS));
        self.calls_of.insert(key, calls.clone());
        calls
    }

    /// Reads the helper called `name`, and returns its calls. `None` if the test code has no such helper.
    fn read_helper(&mut self, name: &str) -> Option<Vec<TestCall>> {
        let is_helper = |file: &ModuleFile, item: &Item| {
            item.name == name
                && (item.keyword.is_constant()
                    || matches!(item.keyword, Keyword::Fn | Keyword::MacroRules))
                && !item.is_test
                && is_test_code(file, item)
        };
        let in_file = |file: &'a ModuleFile| {
            Some((
                file,
                file.outline.items.iter().find(|it| is_helper(file, it))?,
            ))
        };
        let (file, item) = self.files.iter().find_map(in_file)?;
        Some(self.read_item(Quoted::Helper, file, item, ""))
    }
}

fn macro_call_at<'a>(outline: &'a Outline, line: usize) -> Option<&'a Item> {
    outline
        .items
        .iter()
        .find(|it| it.keyword == Keyword::Call && outline.lines_of(it).contains(&line))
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

/// The lines of the attributes of `item` that are worth quoting. Of rstest's `#[case]`s, only the one named `case` is
/// kept.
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

/// An excerpt with the `wanted` lines of `source`, which count from 1. `failed` is the line to mark.
pub fn quote_lines(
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
