//! How one wrong value differs from the right one.

use super::trials::Trial;
use super::{boards, quoted, sequences};
use crate::runner::Check;
use crate::runner::notation::{read_list, read_variant};
use crate::source::syntax;

/// In a value of up to this many characters, a reader sees what is missing or extra.
const SHORT_VALUE: usize = 12;

/// Something that is true of one failed check.
pub struct Claim {
    /// A clause that starts with a small ASCII letter.
    pub text: String,
    /// Whether the two values show it at a glance. It is then news only if other checks share it.
    pub is_plain: bool,
}

/// The most telling claim comes first.
#[derive(Default)]
pub struct Claims(Vec<Claim>);

impl Claims {
    pub fn add(&mut self, text: impl Into<String>) {
        self.add_plain_if(false, text);
    }

    pub fn add_plain_if(&mut self, is_plain: bool, text: impl Into<String>) {
        let text = text.into();
        self.0.push(Claim { text, is_plain });
    }

    pub fn into_texts(self) -> Vec<String> {
        self.0.into_iter().map(|claim| claim.text).collect()
    }
}

/// Whether a value was shortened. Nothing can be said of the part that is gone.
pub fn is_cut_short(check: &Check) -> bool {
    check.expected.contains('…') || check.actual.contains('…')
}

pub fn of(trial: &Trial, check: &Check) -> Vec<Claim> {
    let mut claims = Claims::default();
    if is_cut_short(check) || check.expected == check.actual {
        return claims.0;
    }
    let (mut expected, mut actual) = (&*check.expected, &*check.actual);
    if let (Some(("Err", wanted)), Some(("Err", given))) =
        (read_variant(expected), read_variant(actual))
    {
        of_errors(&mut claims, trial, wanted, given);
        return claims.0;
    }
    while let (Some((one @ ("Ok" | "Some"), wanted)), Some((other, given))) =
        (read_variant(expected), read_variant(actual))
        && one == other
    {
        (expected, actual) = (wanted, given);
    }
    let texts = match expected.contains('\n') || actual.contains('\n') {
        true => Some((expected.into(), actual.into())),
        false => syntax::string_value(expected).zip(syntax::string_value(actual)),
    };
    let (expected, actual) = texts
        .as_ref()
        .map_or((expected, actual), |it| (&it.0, &it.1));
    if !check.question.is_empty() {
        boards::of_change(&mut claims, trial, &check.question, expected, actual);
    }
    if let (Ok(wanted), Ok(given)) = (expected.parse(), actual.parse())
        && texts.is_none()
    {
        let what = if check.question.is_empty() {
            "the answer"
        } else {
            "the value"
        };
        of_numbers(&mut claims, what, wanted, given);
    } else if let (Some(wanted), Some(given)) = (read_list(expected), read_list(actual)) {
        boards::of_nested_lists(&mut claims, &wanted, &given);
        sequences::compare(&mut claims, "item", &wanted, &given);
    } else if texts.is_some() || !expected.contains(['(', '{']) && expected.contains(' ') {
        of_texts(&mut claims, trial, expected, actual);
    } else {
        of_numbers_in(&mut claims, expected, actual);
        of_parts(&mut claims, expected, actual);
    }
    if check.question.is_empty() {
        of_ends(&mut claims, trial, expected, actual);
    }
    claims.0
}

/// For an answer that is taken from the wrong end of a list in the call or in the state.
fn of_ends(claims: &mut Claims, trial: &Trial, expected: &str, actual: &str) {
    let state = trial.state().find('[').map(|start| &trial.state()[start..]);
    for list in state.iter().chain(trial.arguments()) {
        let items = read_list(list).unwrap_or_default();
        let ends = match items[..] {
            [first, .., last] if [first, last] == [actual, expected] => ["first", "last"],
            [first, .., last] if [first, last] == [expected, actual] => ["last", "first"],
            _ => continue,
        };
        claims.add(format!(
            "yours is the {} item of the list, and the {} is expected",
            ends[0], ends[1]
        ));
    }
}

fn of_errors(claims: &mut Claims, trial: &Trial, expected: &str, actual: &str) {
    of_parts(claims, expected, actual);
    if let Some((wanted, given)) = only_other_number(expected, actual) {
        let is_argument = |number: i64| {
            let mut numbers = trial
                .arguments()
                .iter()
                .flat_map(|it| split_at_numbers(it).1);
            trial.arguments().len() > 1 && numbers.any(|it| it == number)
        };
        if is_argument(wanted) && is_argument(given) {
            claims.add("the error is the right one, but holds the number of another argument");
        }
        of_numbers(
            claims,
            "the error is the right one, but its number",
            wanted,
            given,
        );
    }
    match (read_variant(expected), read_variant(actual)) {
        (Some((wanted, _)), Some((given, _))) if wanted == given => {
            let is_plain = expected.len() <= 2 * SHORT_VALUE;
            claims.add_plain_if(
                is_plain,
                "the error is the right one, but what it holds is not",
            );
        }
        _ => {}
    }
}

/// For a struct, a tuple or a variant with several fields.
pub fn of_parts(claims: &mut Claims, expected: &str, actual: &str) {
    let sorted = |text| {
        let mut words = words(text);
        words.sort_unstable();
        words
    };
    if words(expected) != words(actual) && sorted(expected) == sorted(actual) {
        claims.add("the right values are there, but in each other's places");
    }
}

pub fn of_numbers(claims: &mut Claims, what: &str, expected: i64, actual: i64) {
    let (expected, actual) = (i128::from(expected), i128::from(actual));
    let mut add = |text: String| claims.add_plain_if(true, format!("{what} {text}"));
    let way = if actual > expected { "high" } else { "low" };
    add(format!("is {} too {way}", (actual - expected).abs()));
    if actual == -expected {
        add(String::from("has the wrong sign"));
    } else if expected != 0 && actual % expected == 0 && actual / expected > 1 {
        add(format!("is {} times what it should be", actual / expected));
    } else if actual != 0 && expected % actual == 0 && expected / actual > 1 {
        add(format!("is 1/{} of what it should be", expected / actual));
    }
    add(format!("is too {way}"));
}

/// For values that are the same apart from their numbers.
fn of_numbers_in(claims: &mut Claims, expected: &str, actual: &str) {
    let ((frame, wanted), (other_frame, given)) =
        (split_at_numbers(expected), split_at_numbers(actual));
    let offsets = wanted
        .iter()
        .zip(&given)
        .map(|(&a, &b)| i128::from(b) - i128::from(a));
    let offsets = Vec::from_iter(offsets.filter(|&offset| offset != 0));
    if frame == other_frame && !offsets.is_empty() && offsets.iter().all(|&it| it == offsets[0]) {
        let way = if offsets[0] > 0 { "high" } else { "low" };
        let what = match offsets.len() {
            1 => "only one number differs, and it is",
            _ => "only numbers differ, and each of those is",
        };
        let is_plain = offsets.len() == 1 && expected.len() <= 2 * SHORT_VALUE;
        claims.add_plain_if(is_plain, format!("{what} {} too {way}", offsets[0].abs()));
    }
}

fn of_texts(claims: &mut Claims, trial: &Trial, expected: &str, actual: &str) {
    let without_space = |text: &str| String::from_iter(text.split_whitespace());
    let (wanted, given) = (without_space(expected), without_space(actual));
    let printed = without_space(trial.failure.map_or("", |it| &it.output));
    let lost = wanted.strip_prefix(&given).or(wanted.strip_suffix(&given));
    let is_printed = lost.is_some_and(|it| !it.is_empty() && printed.contains(it));
    if trial.code.contains("to_string") && !printed.is_empty() && (is_printed || given.is_empty()) {
        claims.add("the text was printed, not written to the formatter as `write!(f, …)` does");
    } else if is_printed && given.is_empty() {
        claims.add("the text was printed, not returned");
    }
    if actual.is_empty() || expected.is_empty() {
        return;
    }
    if wanted == given {
        return claims.add(spacing(expected, actual));
    }
    if expected.to_lowercase() == actual.to_lowercase() {
        return claims.add("only capital and small letters differ");
    }
    if actual.replace('"', "") == expected {
        return claims.add("only quotation marks are extra, such as `{:?}` puts round a string");
    }
    let is_board = boards::of_texts(claims, expected, actual);
    if is_board {
        return;
    }
    of_numbers_in(claims, expected, actual);
    let marks = |text: &str| {
        text.split_whitespace()
            .filter(|it| words(it).is_empty())
            .count()
    };
    let is_short = expected.len().max(actual.len()) <= SHORT_VALUE;
    if words(expected) == words(actual)
        && words(expected).len() > 1
        && marks(expected) == marks(actual)
    {
        claims.add_plain_if(
            is_short,
            "the words and numbers are right, and only the marks around them differ",
        );
    }
    let (noun, wanted, given) = sequences::split(expected, actual);
    sequences::compare(claims, noun, &wanted, &given);
    for (longer, shorter, fault) in [(expected, actual, "missing"), (actual, expected, "extra")] {
        let ends = [
            (longer.strip_prefix(shorter), "end"),
            (longer.strip_suffix(shorter), "start"),
        ];
        for (part, end) in ends
            .into_iter()
            .filter_map(|(it, end)| Some((quoted(it?)?, end)))
        {
            claims.add_plain_if(is_short, format!("only {part} at the {end} is {fault}"));
        }
    }
}

/// For texts that are the same apart from their white space.
fn spacing(expected: &str, actual: &str) -> String {
    for (longer, shorter, fault) in [(expected, actual, "missing"), (actual, expected, "extra")] {
        let ends = [
            (longer.strip_prefix(shorter), "end"),
            (longer.strip_suffix(shorter), "start"),
        ];
        for (part, end) in ends {
            match part {
                Some(" ") => return format!("only a space at the {end} is {fault}"),
                Some("\n") => return format!("only a newline at the {end} is {fault}"),
                _ => {}
            }
        }
        if longer
            .split('\n')
            .map(|it| it.trim_end_matches(' '))
            .eq(shorter.split('\n'))
        {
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

fn words(text: &str) -> Vec<&str> {
    let pieces = text.split(|it: char| !it.is_alphanumeric() && it != '-');
    pieces
        .filter(|it| it.contains(char::is_alphanumeric))
        .collect()
}

fn only_other_number(expected: &str, actual: &str) -> Option<(i64, i64)> {
    let ((frame, wanted), (other_frame, given)) =
        (split_at_numbers(expected), split_at_numbers(actual));
    let mut pairs = wanted.into_iter().zip(given).filter(|(a, b)| a != b);
    pairs
        .next()
        .filter(|_| frame == other_frame && pairs.next().is_none())
}

/// `text` with a mark in place of each whole number, and those numbers.
pub fn split_at_numbers(text: &str) -> (String, Vec<i64>) {
    let (mut frame, mut numbers) = (String::new(), Vec::new());
    let is_part = |it: char| it.is_alphanumeric() || ['-', '.', '_'].contains(&it);
    for piece in text.split_inclusive(|it| !is_part(it)) {
        let word = piece.trim_end_matches(|it| !is_part(it));
        match word.parse::<i64>() {
            Ok(number) if number.to_string() == word => {
                numbers.push(number);
                frame.extend(["\0", &piece[word.len()..]]);
            }
            _ => frame.push_str(piece),
        }
    }
    (frame, numbers)
}
