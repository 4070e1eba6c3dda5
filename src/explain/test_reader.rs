//! Reading one silent test: its lines up to the check that failed, its helpers, and the calls in them.
//!
//! A test is *silent* if it does not announce its calls while it runs, so only its source tells what it did.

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
        let calls = reader.read_test(rule, case).unwrap_or_default();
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
        let suspects = self.calls.iter().filter(|it| may_fail(it));
        let lines = BTreeSet::from_iter(suspects.map(|it| it.line));
        let (Some(&last @ 1..), Some(test)) = (lines.last(), self.excerpts.first_mut()) else {
            return;
        };
        // A closure or an inner function runs later than it is written, so in a test with one the order of the lines
        // proves nothing. The test's own `fn` line is the one match that is allowed.
        const DEFERRED: [&str; 3] = ["= |", "= move |", "fn "];
        let is_deferred =
            |(_, line): &&(usize, String)| DEFERRED.iter().any(|it| line.contains(it));
        if test.lines.iter().filter(is_deferred).count() > 1 {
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
    fn read_test(&mut self, rule: &RuleVerdict, case: &str) -> Option<Vec<TestCall>> {
        let file = self.files.first()?;
        let (outline, name) = (&file.outline, rule.name.rsplit("::").next()?);
        let line = rule.place.as_ref().map_or(1, |it| it.line);
        let is_the_test = |item: &&Item| item.is_test && item.name == name;
        if let Some(item) = outline.item_at(line).filter(is_the_test) {
            return Some(self.read_item(Quoted::Test, file, item, case));
        } else if rule.name.contains("doc::") {
            return Some(self.read_example(file, line));
        }
        let mut mentions = outline.tokens.iter().filter(|it| it.text == name);
        let (line, call) =
            mentions.find_map(|it| Some((it.line, macro_call_at(outline, it.line)?)))?;
        // A check inside a macro is reported at the start of the macro's call, which may make many tests. So mark the
        // line that names this test.
        let (path, lines) = (file.path.into(), outline.lines_of(call));
        if self.failed.iter().all(|it| lines.contains(&it.line)) {
            self.failed = Some(Location { path, line });
        }
        Some(self.read_item(Quoted::Test, file, call, case))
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
        let failed = self.failed.take().filter(|it| it.path == file.path);
        let failed = failed.map(|it| it.line);
        let lines = fence + 1..=failed.unwrap_or(fence + length);
        let excerpt = quote_lines(Quoted::Test, file.path, source, [lines], failed);
        let lines = excerpt.lines.iter();
        let calls = lines.flat_map(|(_, it)| notation::calls_in(it)).collect();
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
            let mut shown = attributes(outline, item, case);
            shown.push(*lines.start()..=last);
            let excerpt = quote_lines(kind, file.path, outline.source, shown, failed);
            self.excerpts.push(excerpt);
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
        let (file, item) = self.files.iter().find_map(|file| {
            let item = file.outline.items.iter().find(|it| is_helper(file, it))?;
            Some((file, item))
        })?;
        Some(self.read_item(Quoted::Helper, file, item, ""))
    }
}

fn macro_call_at<'a>(outline: &'a Outline, line: usize) -> Option<&'a Item> {
    let mut calls = outline
        .items
        .iter()
        .filter(|it| it.keyword == Keyword::Call);
    calls.find(|it| outline.lines_of(it).contains(&line))
}

fn is_test_code(file: &ModuleFile, item: &Item) -> bool {
    !file.path.contains("/src/") || file.is_for_tests || file.outline.is_in_tests(item)
}

/// The last line of what opens on `line`, such as an `assert_eq!` with an argument on each line.
fn end_of_statement(outline: &Outline, item: &Item, line: usize) -> usize {
    let line_of = |at: usize| outline.tokens[at].line;
    let on_line = item.tokens.clone().filter(|&at| line_of(at) == line);
    let ends = on_line.map(|at| line_of(outline.closer_of(at)));
    ends.max().unwrap_or(line)
}

/// The lines of the attributes of `item` that are worth quoting. Of rstest's `#[case]`s, only the one named `case` is
/// kept.
fn attributes(outline: &Outline, item: &Item, case: &str) -> Vec<RangeInclusive<usize>> {
    let number = case.split('_').nth(1);
    let number = number.and_then(|it| it.split(':').next()?.parse::<usize>().ok());
    let (mut lines, mut cases_seen) = (Vec::new(), 0);
    for at in outline.outermost(item.tokens.start..item.head) {
        let name = outline.text(at + 1);
        cases_seen += usize::from(name == "case");
        let is_another_case = name == "case" && number.is_some_and(|it| it != cases_seen);
        let says_nothing = ["test", "rstest", "ignore"].contains(&name);
        if outline.text(at) == "[" && !is_another_case && !says_nothing {
            lines.push(outline.tokens[at].line..=outline.tokens[outline.closer_of(at)].line);
        }
    }
    lines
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
        for (number, line) in range.clone().zip(source.lines().skip(range.start() - 1)) {
            lines.insert(number, text::excerpt(line, 1).trim_end_matches('\n').into());
        }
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
