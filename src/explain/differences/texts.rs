//! How a wrong text differs from the right one.

use super::boards;
use super::lists::{self, Noun};
use super::parts::{self, words};
use crate::explain::notation::read_grid;

/// In a text of up to this many bytes, a reader sees what is missing or extra without being told.
const SHORT_TEXT: usize = 12;

/// Says so if the code printed the expected text, where it should have returned it or written it to a formatter.
/// `call` is the test's call, and `printed` is the code's output.
pub fn only_printed(call: &str, printed: &str, expected: &str, actual: &str) -> Option<String> {
    let [printed, wanted, given] = [printed, expected, actual].map(without_space);
    let lost = wanted.strip_prefix(&given).or(wanted.strip_suffix(&given));
    let is_printed = lost.is_some_and(|it| !it.is_empty() && printed.contains(it));
    if call.contains("to_string") && !printed.is_empty() && (is_printed || given.is_empty()) {
        return Some(
            "the text was printed, not written to the formatter as `write!(f, …)` does".into(),
        );
    }
    (is_printed && given.is_empty()).then(|| "the text was printed, not returned".into())
}

/// Says how two texts differ, such as only in spacing, capitals, numbers or punctuation.
pub fn compare(expected: &str, actual: &str) -> Option<String> {
    let is_short = expected.len().max(actual.len()) <= SHORT_TEXT;
    let is_mark = |word: &&str| words(word).is_empty();
    let marks = |text: &str| text.split_whitespace().filter(is_mark).count();
    let has_same_words = words(expected) == words(actual) && words(expected).len() > 1;
    if actual.is_empty() || expected.is_empty() {
        None
    } else if without_space(expected) == without_space(actual) {
        Some(spacing(expected, actual))
    } else if expected.to_lowercase() == actual.to_lowercase() {
        Some("only capital and small letters differ".into())
    } else if actual.replace('"', "") == expected {
        Some("only quotation marks are extra, such as `{:?}` puts round a string".into())
    } else if let (Some(wanted), Some(given)) = (read_grid(expected), read_grid(actual)) {
        boards::compare(&wanted, &given).or_else(|| {
            let [wanted_rows, given_rows] = [expected, actual].map(|it| Vec::from_iter(it.lines()));
            lists::compare(Noun::Row, &wanted_rows, &given_rows)
                .filter(|_| wanted[0].len() == given[0].len())
        })
    } else if let Some(clause) = parts::of_numbers(expected, actual) {
        Some(clause)
    } else if has_same_words && !is_short && marks(expected) == marks(actual) {
        Some("the words and numbers are right, and only the marks around them differ".into())
    } else {
        lists::of_texts(expected, actual).or_else(|| {
            let mut ends = surplus_at_an_end(expected, actual).filter(|_| !is_short);
            ends.find_map(|(part, how)| Some(format!("only {} {how}", lists::quoted(&[part])?)))
        })
    }
}

fn without_space(text: &str) -> String {
    text.split_whitespace().collect()
}

/// What one text has beyond the other, with words such as "at the end is missing".
fn surplus_at_an_end<'a>(
    expected: &'a str,
    actual: &'a str,
) -> impl Iterator<Item = (&'a str, &'static str)> {
    let ends = [
        (expected.strip_prefix(actual), "at the end is missing"),
        (expected.strip_suffix(actual), "at the start is missing"),
        (actual.strip_prefix(expected), "at the end is extra"),
        (actual.strip_suffix(expected), "at the start is extra"),
    ];
    ends.into_iter()
        .filter_map(|(part, how)| Some((part?, how)))
}

/// Says how the white space differs. The texts must be the same apart from that.
fn spacing(expected: &str, actual: &str) -> String {
    for (part, how) in surplus_at_an_end(expected, actual) {
        match part {
            " " => return format!("only a space {how}"),
            "\n" => return format!("only a newline {how}"),
            _ => {}
        }
    }
    for (longer, shorter, fault) in [(expected, actual, "missing"), (actual, expected, "extra")] {
        let trimmed = longer.split('\n').map(|it| it.trim_end_matches(' '));
        if trimmed.eq(shorter.split('\n')) {
            return format!("only spaces at the end of a line are {fault}");
        }
        for (mark, name) in [('\n', "newlines"), (' ', "spaces")] {
            let mut rest = longer.chars();
            let is_within = shorter.chars().all(|wanted| rest.any(|it| it == wanted));
            if is_within && longer.replace(mark, "") == shorter.replace(mark, "") {
                return format!("only {name} are {fault}");
            }
        }
    }
    String::from("only the spaces and newlines differ")
}
