//! The rules of the warm-up `lifetimes`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::lifetimes::{Entry, before, entries, longer};

/// `longer` gives the longer name, or the first of two that are equally long.
#[rstest]
#[case::the_first("Grace", "Ada", "Grace")]
#[case::the_second("Zoe", "Edsger", "Edsger")]
#[case::equally_long("Ada", "Tim", "Ada")]
fn the_longer_name_wins(#[case] first: &str, #[case] second: &str, #[case] expected: &str) {
    let answer = longer(first, second);
    assert_eq!(answer, expected, "longer({first:?}, {second:?})");
}

/// `before` cuts at the first separator, and borrows only from the line.
#[rstest]
#[case::one_separator("Ada:52", ":", "Ada")]
#[case::two_separators("Tim - 3 - 7", " - ", "Tim")]
#[case::none("Grace", ":", "Grace")]
fn a_line_is_cut(#[case] line: &str, #[case] separator: &str, #[case] expected: &str) {
    let short_lived = String::from(separator);
    let answer = before(line, &short_lived);
    drop(short_lived); // The answer must not borrow from the separator.
    assert_eq!(answer, expected, "before({line:?}, {separator:?})");
}

/// `entries` reads each line that has a colon.
#[rstest]
#[case::two_lines("Ada:52\nTim:7\n", &[("Ada", "52"), ("Tim", "7")])]
#[case::a_heading("Monday\nGrace:3\n", &[("Grace", "3")])]
#[case::nothing("", &[])]
fn a_sheet_is_read(#[case] sheet: &str, #[case] lines: &[(&str, &str)]) {
    let expected = lines.iter().map(|&(player, score)| Entry { player, score });
    let expected: Vec<Entry> = expected.collect();
    assert_eq!(entries(sheet), expected, "entries({sheet:?})");
}
