//! Two values that differ, cut down to what a person would read. The first difference always stays.

use super::output::without_thread_ids;
use crate::runner::Cause;
use crate::source::syntax;
use crate::text;

const MOST_LINES: usize = 60;
/// The longest value of one line that is shown. Such a value may be a whole list.
const MOST_CHARACTERS: usize = 1000;
/// What is kept in front of a difference that comes late.
const LINES_BEFORE: usize = 3;
const CHARACTERS_BEFORE: usize = 40;

/// The cause for two values that differ, which are given in `Debug` form.
pub fn mismatch(question: &str, expected: &str, actual: &str) -> Cause {
    // Texts of several lines, such as boards, are easier to read without quotes and escapes.
    let has_lines = expected.contains("\\n") || actual.contains("\\n");
    let texts = syntax::string_value(expected).zip(syntax::string_value(actual));
    let texts = texts.filter(|_| has_lines);
    let (expected, actual) = texts.unwrap_or_else(|| (expected.into(), actual.into()));
    let values = [expected, without_thread_ids(&actual)];

    let same = text::common_start(&values[0], &values[1]);
    let lines = Vec::from_iter(same.split('\n'));
    let (row, start_of_row) = (lines.len() - 1, lines[lines.len() - 1]);
    let skipped_lines = if row < MOST_LINES {
        0
    } else {
        row - LINES_BEFORE
    };
    let widest = match values.iter().any(|it| it.contains('\n')) {
        true => text::LONGEST_QUOTED_LINE,
        false => MOST_CHARACTERS,
    };
    let column = start_of_row.chars().count();
    let mut start = lines[skipped_lines..row].to_vec();
    let end_of_row = String::from_iter(
        start_of_row
            .chars()
            .skip(column.saturating_sub(CHARACTERS_BEFORE)),
    );
    let shortened = format!("…{end_of_row}");
    start.push(if column < widest {
        start_of_row
    } else {
        &shortened
    });
    let [expected, actual] = values
        .each_ref()
        .map(|value| readable(&(start.join("\n") + &value[same.len()..])));
    Cause::Mismatch {
        question: text::excerpt(&without_thread_ids(question), 40),
        expected,
        actual,
        skipped_lines,
    }
}

/// `value`, cut at its end if it is too long to read.
fn readable(value: &str) -> String {
    match value.char_indices().nth(MOST_CHARACTERS) {
        _ if value.contains('\n') => text::excerpt(value, MOST_LINES),
        Some((cut, _)) => format!("{}…", &value[..cut]),
        None => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;
    use rstest::rstest;

    fn values(expected: &str, actual: &str) -> ([String; 2], usize) {
        match mismatch("", expected, actual) {
            Cause::Mismatch {
                expected,
                actual,
                skipped_lines,
                ..
            } => ([expected, actual], skipped_lines),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn only_texts_of_several_lines_lose_their_quotes() {
        assert_eq!(values(r#""R\n""#, r#""R""#).0, ["R\n", "R"]);
        assert_eq!(values(r#""R ""#, r#""R""#).0, [r#""R ""#, r#""R""#]);
        assert_eq!(values(r#"["R\n"]"#, "[]").0, [r#"["R\n"]"#, "[]"]);
    }

    #[rstest]
    fn the_first_difference_is_kept_wherever_it_is(
        #[values(0, 59, 60, 5000)] row: usize,
        #[values(0, 199, 200, 998, 999, 5000)] column: usize,
        #[values("", "\nmore")] rest: &str,
    ) {
        let text = |mark| {
            format!(
                "{:?}",
                format!(
                    "{}{}{mark}{}",
                    "a\n".repeat(row),
                    "é".repeat(column),
                    rest.repeat(99)
                )
            )
        };
        let ([expected, actual], skipped) = values(&text('@'), &text('#'));
        assert!(expected.lines().nth(row - skipped).unwrap().contains('@'));
        assert!(actual.lines().nth(row - skipped).unwrap().contains('#'));
        assert!(actual.len() < 2100);
    }
}
