//! Reading the panics of the standard library's `assert_eq!` and of insta.

use std::cmp::Ordering;
use std::ops::Range;

use super::mismatch::mismatch;
use super::panics::task_in;
use crate::runner::Cause;
use crate::source::outline::Outline;
use crate::source::tokens::Kind;
use crate::text;

/// Parts of the names that tests give to the right answer.
const EXPECTED: [&str; 4] = ["expect", "want", "correct", "answer"];
/// An `assert_eq!` with more closing brackets is shown as Rust has worded its failure.
const MOST_BRACKETS: usize = 500;

/// A more telling cause for a panic with `message`, if there is one. If the panic was in a file of tests, `source` is
/// that file's text and the line. For a failed snapshot, insta's advice is removed from `output`.
pub fn better_cause(
    message: &str,
    source: Option<(&String, usize)>,
    output: &mut String,
) -> Option<Cause> {
    if let Some(task) = task_in(message) {
        let task = text::excerpt(task, 40);
        return Some(Cause::NotWritten { task });
    }
    if message.starts_with("snapshot assertion for") {
        *output = snapshot_difference(output);
        let message = text::excerpt(message, 1);
        return Some(Cause::Assertion { message });
    }
    let (source, line) = source?;
    let message = without_colours(message);
    let (question, [left, right], is_ordered) =
        match message.strip_prefix("assertion `left == right` failed") {
            Some(rest) => {
                let (question, values) = rest.rsplit_once("\n  left: ")?;
                let (left, right) = values.split_once("\n right: ")?;
                (question, [left, right].map(String::from), false)
            }
            // The message of pretty_assertions, with which tests put the right answer second.
            None => {
                let rest = message.strip_prefix("assertion failed: `(left == right)`")?;
                let (question, diff) = rest.rsplit_once("\n\nDiff < left / right > :\n")?;
                (question, ['<', '>'].map(|side| side_of(diff, side)), true)
            }
        };
    let [(left_code, left_score), (right_code, right_score)] = arguments(source, line)?;
    let (code, expected, actual) = match left_score.cmp(&right_score) {
        Ordering::Greater => (right_code, &left, &right),
        Ordering::Equal if !is_ordered => return unordered(question, &left, &right),
        _ => (left_code, &right, &left),
    };
    let question = question.strip_prefix(": ").unwrap_or(&code);
    Some(mismatch(question, expected, actual))
}

/// The failure of an `assert_eq!` in which either value may be the right one, with their long common start cut off.
/// Returns `None` if that start is short enough for Rust's own message to show the difference.
fn unordered(question: &str, left: &str, right: &str) -> Option<Cause> {
    const CHARACTERS_BEFORE: usize = 40;
    let same = text::common_start(left, right);
    same.chars()
        .nth(text::LONGEST_QUOTED_LINE - CHARACTERS_BEFORE)?;
    let (start, _) = same.char_indices().nth_back(CHARACTERS_BEFORE)?;
    let (left, right) = (&left[start..], &right[start..]);
    let message =
        format!("assertion `left == right` failed{question}\n  left: …{left}\n right: …{right}");
    Some(Cause::Assertion {
        message: text::excerpt(&message, 40),
    })
}

pub fn without_colours(message: &str) -> String {
    let mut parts = message.split("\u{1b}[");
    let first = parts.next().unwrap_or_default();
    parts
        .map(|part| part.split_once('m').map_or(part, |(_, text)| text))
        .fold(first.into(), |all: String, text| all + text)
}

/// One of the two values that `diff` was drawn from. `side` is the `<` or `>` that marks its lines.
fn side_of(diff: &str, side: char) -> String {
    Vec::from_iter(
        diff.lines()
            .filter_map(|line| line.strip_prefix([' ', side])),
    )
    .join("\n")
}

/// The code of the two arguments of the `assert_eq!` on `line`, each with a score for how much it looks like the right
/// answer, as tests put that on either side. A plain value scores 2, a variable with a name such as `expected` scores
/// 1, and anything else 0.
fn arguments(source: &str, line: usize) -> Option<[(String, u8); 2]> {
    let lines_before = source.split_inclusive('\n').take(line.saturating_sub(1));
    let rest = &source[lines_before.map(str::len).sum()..];
    // If the line has two, the panic does not say which has failed.
    let starts = Vec::from_iter(rest.lines().next()?.match_indices("assert_eq"));
    let [(start, _)] = starts[..] else {
        return None;
    };
    let rest = &rest[start..];
    // Only the macro's call is read, as a file may have a thousand tests that fail.
    let calls = rest
        .match_indices([')', ']', '}'])
        .take(MOST_BRACKETS)
        .map(|(end, _)| &rest[..=end]);
    let outline = calls.map(Outline::of).find(|it| !it.tokens.is_empty())?;
    let describe = |range: &Range<usize>| {
        let is_variable = |&at: &usize| {
            let (word, after) = (outline.text(at), outline.text(at + 1));
            let is_part = outline.text(at - 1) == "." || ["!", ":"].contains(&after);
            outline.tokens[at].kind == Kind::Word
                && word.starts_with(char::is_lowercase)
                && !is_part
                && !["true", "false", "as", "from", "new"].contains(&word)
        };
        let mut variables = range.clone().filter(is_variable).peekable();
        let is_expected = |at| EXPECTED.iter().any(|part| outline.text(at).contains(part));
        // `Stack::new(1).len()` has no variable, but is no plain value. A conversion such as `to_string` does not count
        // as a method.
        let has_method = range.clone().any(|at| {
            outline.text(at) == "."
                && !["to_", "into"]
                    .iter()
                    .any(|start| outline.text(at + 1).starts_with(start))
        });
        let score = match variables.peek().copied() {
            None if has_method => 0,
            None => 2,
            Some(first) => u8::from(is_expected(first) && outline.text(first + 1) != "("),
        };
        let code = &rest[outline.bytes(range.start, range.end - 1)];
        (code.split_whitespace().collect::<Vec<_>>().join(" "), score)
    };
    Some(
        outline
            .arguments(2)
            .first_chunk::<2>()?
            .each_ref()
            .map(describe),
    )
}

/// What insta printed, without its advice to accept the wrong snapshot.
pub fn snapshot_difference(output: &str) -> String {
    let is_advice = |line: &&str| line.contains("cargo insta") || line.contains("INSTA_");
    let lines = output.split_inclusive('\n');
    lines.filter(|line| !is_advice(line)).collect()
}
