//! Showing how two texts differ.

use std::time::Duration;

use similar::{ChangeTag, DiffOp, TextDiff};

use super::{Lines, Tone};
use crate::text;

const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

/// Every line of both texts, with a `-` if only the first has it, and a `+` if only the second does.
pub fn expected_and_actual(expected: &str, actual: &str) -> Lines {
    let (diff, mut lines) = (line_diff(expected, actual), Lines::default());
    add_changes(&mut lines, &diff, diff.ops(), [Tone::Good, Tone::Bad]);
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

/// `text` made printable, with `·` for each space at the end of a line. Such spaces are a common mistake, and
/// invisible.
pub fn reveal_spaces(text: &str) -> String {
    let reveal = |line: &str| {
        let kept = line.trim_end_matches(' ');
        format!("{kept}{}", "·".repeat(line.len() - kept.len()))
    };
    let lines: Vec<String> = text::printable(text).split('\n').map(reveal).collect();
    lines.join("\n")
}
