//! Showing how two texts differ.

use std::time::Duration;

use similar::{ChangeTag, DiffOp, TextDiff};
use unicode_width::UnicodeWidthStr;

use super::{Lines, Tone};
use crate::text;

const WIDEST_COLUMN: usize = 36;
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

/// Two printouts beside each other with the differing lines marked, or a diff if they are too wide.
pub fn side_by_side(expected: &str, actual: &str) -> Lines {
    let (expected, actual) = (reveal_spaces(expected), reveal_spaces(actual));
    let widest = |text: &str| text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0);
    let mut lines = Lines::default();
    if widest(&expected).max(widest(&actual)) > WIDEST_COLUMN {
        lines.faint("  Lines with - are expected; lines with + are yours.");
        let diff = line_diff(&expected, &actual);
        add_changes(&mut lines, &diff, diff.ops(), [Tone::Good, Tone::Bad]);
    } else {
        let width = widest(&expected).max("Expected".len());
        lines.faint(format!("  {:width$}   Yours", "Expected"));
        let (mut left, mut right) = (expected.lines(), actual.lines());
        while let row @ ((Some(_), _) | (_, Some(_))) = (left.next(), right.next()) {
            let (tone, mark) = if row.0 == row.1 {
                (Tone::Plain, ' ')
            } else {
                (Tone::Bad, '≠')
            };
            let (wanted, got) = (row.0.unwrap_or(""), row.1.unwrap_or(""));
            let row = format!("  {wanted:width$} {mark} {got}");
            lines.add(tone, format!("{}\n", row.trim_end()));
        }
    }
    match (expected.ends_with('\n'), actual.ends_with('\n')) {
        (true, false) => lines.bad("  Your text lacks the newline at its end."),
        (false, true) => lines.bad("  Your text should not end in a newline."),
        _ => {}
    }
    lines
}

/// The changed parts of a long text, each under its line numbers.
pub fn unified_diff(old_name: &str, old: &str, new_name: &str, new: &str) -> Lines {
    let mut lines = Lines::new(Tone::Heading, format!("--- {old_name}\n+++ {new_name}"));
    let (old, new) = (reveal_spaces(old), reveal_spaces(new));
    let diff = line_diff(&old, &new);
    for group in diff.grouped_ops(3) {
        lines.faint(similar::udiff::UnifiedHunkHeader::new(&group).to_string());
        add_changes(&mut lines, &diff, &group, [Tone::Bad, Tone::Good]);
    }
    lines
}

fn line_diff<'a>(old: &'a str, new: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure()
        .timeout(DIFF_TIMEOUT)
        .diff_lines(old, new)
}

fn add_changes(lines: &mut Lines, diff: &TextDiff<str>, ops: &[DiffOp], [old, new]: [Tone; 2]) {
    for change in ops.iter().flat_map(|op| diff.iter_changes(op)) {
        let (tone, sign) = match change.tag() {
            ChangeTag::Equal => (Tone::Plain, "  "),
            ChangeTag::Delete => (old, "- "),
            ChangeTag::Insert => (new, "+ "),
        };
        lines.add_indented(tone, sign, change.value());
    }
}

/// Spaces at the end of a line are a common mistake, and invisible, so they are shown as `·`.
fn reveal_spaces(text: &str) -> String {
    let reveal = |line: &str| {
        let kept = line.trim_end_matches(' ');
        format!("{kept}{}", "·".repeat(line.len() - kept.len()))
    };
    let lines: Vec<String> = text::printable(text).split('\n').map(reveal).collect();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;

    #[test]
    fn texts_stand_side_by_side_with_trailing_spaces_shown() {
        let shown = side_by_side("RG\n..\n", "RG\n.. ").to_string();
        let expected = "  Expected   Yours\n  RG         RG\n  ..       ≠ ..·\n  Your text lacks the newline at its end.\n";
        assert_eq!(shown, expected);
    }
}
